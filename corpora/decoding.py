"""Bytes to text."""

import codecs

from corpora.errors import CorpusError

# With these on offer, or DOS's code pages, chardet misreads a lone "é" or "®" in English text.
_RARE = ("mac_turkish", "mac_iceland", *(f"iso8859_{part}" for part in (3, 4, 10, 14, 16)))


def encoding_of(data: bytes) -> str:
    """What is mostly UTF-8 is UTF-8, so that a stray byte is an error. chardet names the rest."""
    text = data.decode(errors="replace")
    strays, others = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    if strays <= others / 2 and text.count("\0") <= len(text) / 4:
        return "utf-8"

    import chardet

    era = chardet.EncodingEra
    eras = era.MODERN_WEB | era.LEGACY_ISO | era.LEGACY_MAC
    found = chardet.detect(
        data, encoding_era=eras, max_bytes=len(data), exclude_encodings=_RARE, prefer_superset=True
    )
    if not found["encoding"]:
        raise CorpusError("it is not text in a known encoding. If it is text, set `encoding`.")
    return found["encoding"]


class Decoder:
    """Decodes a file piece by piece, and names the line of a byte that does not fit."""

    def __init__(self, encoding: str) -> None:
        try:
            "".encode(encoding)  # refuses codecs that are not for text, such as zlib
            self._encoding, self._codec = encoding, codecs.getincrementaldecoder(encoding)()
        except (LookupError, ValueError) as error:
            raise CorpusError(f"the `encoding` {encoding!r} is not known.") from error

    def decode(self, piece: bytes, lines_before: int, *, is_last: bool) -> str:
        """The text of the next piece."""
        try:
            text = self._codec.decode(piece, is_last)
            text.encode()  # refuses the half characters that some codecs let by
        except UnicodeDecodeError as error:
            line = lines_before + len((error.object[: error.start] + b".").splitlines())
            message = f"line {line} is not {self._encoding} text. Mend it, or set `encoding`."
            raise CorpusError(message) from error
        except ValueError as error:
            raise CorpusError(f"it is not text in that `encoding`: {error}.") from error
        return text
