"""Long numbers, e-mail addresses and links become placeholders, which a model file may hold."""

import re

from featurizers.text import normalise

NUMBER, ADDRESS, LINK = "longnumber", "emailaddress", "weblink"

LEAST_DIGITS = 6  # in a row; a number typed in groups needs one more

# An address ends at a space, a quote or an angle bracket, or where a script without spaces resumes.
_STOPS = r'\s"<>\u0e00-\u0eff\u3000-\u9fff'
_PART = rf"[^{_STOPS}@,;:()\[\]]"
_ADDRESS = rf"(?<!{_PART}){_PART}++(?:@{_PART}+(?<![.?!']))+"
_LINK_START = r"(?<![\w.+-])(?:[\w.+-]+://|(?i:www)\.|(?:[\w-]++\.)++(?!js/)[a-z]{2,}[/?](?=\w))"
_LINK = rf"(?a:{_LINK_START})[^{_STOPS}]*[^{_STOPS}.,;:?!)\]']"
# Groups that hold a digit. Capitals between two of them, as in an IBAN, belong to the number.
_GROUP, _GAP = r"[A-Za-z]*+\d[A-Za-z\d]*+", r"[./_]|[ -][A-Z]{4}[ -]|[ ()\u2010-\u2015-]{1,3}"
_IBAN_START = r"[a-z]{2}\d\d [a-z]{4} "
_NUMBER = rf"\+?(?<![A-Za-z])(?:{_IBAN_START})?{_GROUP}(?:(?:{_GAP}){_GROUP})*"
_YEAR = r"(?:1\d|20)\d\d"


def with_placeholders(question: str) -> str:
    """The question itself if it holds nothing private; or else its plain form, with placeholders.

    Years and small numbers stay.
    """
    text = plain = " ".join(normalise(question).split())
    if "@" in text or "/" in text or "." in text:
        text = re.sub(_ADDRESS, ADDRESS, re.sub(_LINK, LINK, text))
    if _count_digits(text) >= LEAST_DIGITS:
        text = re.sub(_NUMBER, _number_or_placeholder, text)
    return question if text == plain else text


def suspicion(chunk: str) -> int:
    """A question needs no placeholder unless its chunks' suspicions add up to `LEAST_DIGITS`."""
    text = normalise(chunk)
    if "@" in text or (("/" in text or "." in text) and _has_link_start(text)):
        return LEAST_DIGITS
    return min(_count_digits(text), LEAST_DIGITS)


_has_link_start = re.compile(_LINK_START, re.ASCII).search


def _count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))


def _number_or_placeholder(found: re.Match[str]) -> str:
    runs = re.findall(r"\d+", found[0])
    if len(runs) <= 3 and all(re.fullmatch(_YEAR, run) for run in runs):
        return found[0]
    is_long = sum(map(len, runs)) > LEAST_DIGITS or max(map(len, runs)) == LEAST_DIGITS
    return NUMBER if is_long else found[0]
