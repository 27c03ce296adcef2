"""One plain form for the many ways of typing the same text."""

import re
import unicodedata

MAX_QUESTION_LENGTH = 10_000

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_APOSTROPHE = re.compile("[\u2018\u2019\u201a\u201b\u02bc\xb4]")
_QUOTE = re.compile("[\u201c-\u201f]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LONG_RUN = re.compile(r"([\W_])\1{3,}")

# spaCy takes quadratic time over a chunk full of punctuation.
MAX_CHUNK_LENGTH = 48
_CHUNK = re.compile(rf"\S{{1,{MAX_CHUNK_LENGTH}}}")


def normalise(text: str) -> str:
    """Straighten quotes, unify character widths and spaces, and drop invisible marks."""
    if not text.isascii():
        text = _QUOTE.sub('"', _APOSTROPHE.sub("'", _INVISIBLE.sub("", text)))
        text = unicodedata.normalize("NFKC", text)
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def plain_form(text: str) -> str:
    """The normalised text with single spaces, and no mark more than three times in a row."""
    return " ".join(_shortened(text).split())


def chunks_of(text: str) -> list[str]:
    """The plain form, cut at spaces into pieces of a bounded length."""
    return cut_up(_shortened(text))


def cut_up(text: str) -> list[str]:
    return _CHUNK.findall(text)


def _shortened(text: str) -> str:
    return _LONG_RUN.sub(lambda run: run[1] * 3, normalise(text))


def has_words(text: str) -> bool:
    return _LETTER_OR_DIGIT.search(normalise(text)) is not None
