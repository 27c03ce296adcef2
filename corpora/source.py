"""A file's or standard input's bytes, and their text."""

import gzip
import io
import math
import sys
import zlib
from functools import cached_property
from pathlib import Path

import charset_normalizer

from corpora.errors import CorpusError
from corpora.options import ReadOptions

STANDARD_INPUT = "-"

_MAX_RATIO = 100
_ALWAYS_ALLOWED = 32 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]


class Source:
    """What a format reads: a file's bytes, unpacked if they were gzipped, and their text."""

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self.name, self.options = name, options
        self.suffix = Path(name.lower().removesuffix(".gz")).suffix
        self.data = gunzip(data)
        self.head = self.data[: 1 << 20]

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.options.encoding)

    @property
    def opening(self) -> str:
        return self.text[: 1 << 20]


def read_bytes(source: str) -> bytes:
    if source == STANDARD_INPUT:
        return sys.stdin.buffer.read()
    try:
        return Path(source).read_bytes()
    except FileNotFoundError as error:
        raise CorpusError("there is no such file.") from error
    except (OSError, ValueError) as error:
        raise CorpusError(f"cannot read it: {getattr(error, 'strerror', error)}.") from error


def unpacked_limit(packed_size: int) -> int:
    return max(_ALWAYS_ALLOWED, _MAX_RATIO * packed_size)


def out_of_proportion() -> CorpusError:
    return CorpusError(
        f"it unpacks to over {_MAX_RATIO} times its size, which questions do not. If you trust it, "
        "save it as plain CSV."
    )


def gunzip(data: bytes) -> bytes:
    """Data that is not gzipped comes back as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    limit = unpacked_limit(len(data))
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise CorpusError(f"its gzip data is damaged ({error}).") from error
    if len(unpacked) > limit:
        raise out_of_proportion()
    return unpacked


def decode(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            # Through UTF-8, which refuses the half characters that some codecs let by.
            return data.decode(encoding).encode().decode("utf-8-sig")
        except (LookupError, ValueError) as error:
            raise CorpusError(f"cannot read it as {encoding}: {error}. See --encoding.") from error
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Valid UTF-8 is never an accident, however untidy its emoji look to the ranking.
    text = str(max(matches, key=lambda match: match.encoding == "utf_8", default="\0"))
    if text.count("\0") > len(text) / 4:
        raise CorpusError("it is not text in a known encoding. If it is text, set --encoding.")
    return text
