"""Long numbers, e-mail addresses and links become placeholders, which a model file may hold."""

import re

from featurizers.text import normalise

NUMBER, ADDRESS, LINK = "longnumber", "emailaddress", "weblink"

LEAST_DIGITS = 6  # in a row; a number typed in groups needs one more

# An address ends at a space, a quote or an angle bracket, or where a script without spaces resumes.
_STOPS = r'\s"<>\u0e00-\u0eff\u3000-\u9fff'
_PART = rf"[^{_STOPS}@,;:()\[\]]"
_ADDRESS = rf"(?<!{_PART}){_PART}++(?:@{_PART}+(?<![.?!']))+"
_HOST_AND_PATH = r"(?:[\w-]++\.)++(?!js/)[a-z]{2,}[/?]\w"
_LINK_START = rf"(?a:(?<![\w.+-])(?=[\w.+-]++://|(?:www|Www|WWW)\.\w|{_HOST_AND_PATH}))"
LINK_WORDS = ("www", "Www", "WWW", "js")  # all that the pattern names
_LINK = rf"{_LINK_START}[^{_STOPS}]*[^{_STOPS}.,;:?!)\]']"
# Groups that hold a digit. Capitals between two of them, as in an IBAN, belong to the number.
_GROUP, _GAP = r"[A-Za-z]*+\d[A-Za-z\d]*+", r"[./_]|[ -][A-Z]{4}[ -]|[ ()\u2010-\u2015-]{1,3}"
_IBAN_START = r"[a-z]{2}\d\d [a-z]{4} "
_NUMBER = rf"\+?(?<![A-Za-z])(?:{_IBAN_START})?{_GROUP}(?:(?:{_GAP}){_GROUP})*"
_YEAR, _DIGIT = re.compile(r"(?:1\d|20)\d\d"), re.compile(r"\d")
# These are far quicker to rule out than a link or a number itself.
_HOST_AND_QUERY = re.compile(r"\?\w")
_DIGITS_CLOSE_TOGETHER = re.compile(
    rf"\d(?:[A-Za-z]*+(?:{_GAP}| [a-z]{{4}} )?[A-Za-z]*+\d){{{LEAST_DIGITS - 1}}}"
)


def with_placeholders(question: str) -> str:
    """The question itself if it holds nothing private; or else its plain form, with placeholders.

    Years and small numbers stay.
    """
    text = plain = " ".join(normalise(question).split())
    if _has_link(text):
        text = re.sub(_LINK, LINK, text)
    if "@" in text:
        text = re.sub(_ADDRESS, ADDRESS, text)
    if _DIGITS_CLOSE_TOGETHER.search(text):
        text = re.sub(_NUMBER, _number_or_placeholder, text)
    return question if text == plain else text


def suspicion(chunk: str) -> int:
    """A question needs no placeholder unless its chunks' suspicions add up to `LEAST_DIGITS`."""
    if chunk.isalpha() and chunk.isascii():
        return 0
    text = normalise(chunk)
    if "@" in text or _has_link(text):
        return LEAST_DIGITS
    return min(len(_DIGIT.findall(text)), LEAST_DIGITS)


def _has_link(text: str) -> bool:
    is_possible = "/" in text or "w." in text or "W." in text or _HOST_AND_QUERY.search(text)
    return bool(is_possible and re.search(_LINK_START, text))


def _number_or_placeholder(found: re.Match[str]) -> str:
    runs = re.findall(r"\d+", found[0])
    if len(runs) <= 3 and all(map(_YEAR.fullmatch, runs)):
        return found[0]
    is_long = sum(map(len, runs)) > LEAST_DIGITS or max(map(len, runs)) == LEAST_DIGITS
    return NUMBER if is_long else found[0]
