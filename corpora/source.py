"""A file's or standard input's bytes and text, whole or a piece at a time."""

import gzip
import io
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import IO

from corpora.decoding import Decoder, encoding_of
from corpora.errors import CorpusError
from corpora.options import ReadOptions

STANDARD_INPUT = "-"
PIECE = 2 << 20  # bytes; what a format that streams makes one batch of

_MAX_RATIO = 100
_ALWAYS_ALLOWED = 32 << 20
_CELLS_A_LINE = 3  # in the work that it takes
_GZIP = b"\x1f\x8b"


class Source:
    """What a format reads. It may look at `head` and `opening`, and then read through once."""

    def __init__(self, file: IO[bytes], name: str, options: ReadOptions) -> None:
        self.name, self.options, self.encoding = name, options, options.encoding
        self.suffix = suffix_of(name)
        self._file = file
        self._is_plain = file.seekable() and file.tell() == 0
        self._pieces = _pieces_of(file)
        self.head = next(self._pieces, b"")
        if self.head.startswith(_GZIP):
            self._is_plain, self._pieces = False, _gunzip(_Packed(self.head, file))
            self.head = next(self._pieces, b"")
        self._pieces = chain([self.head], self._pieces)

    @cached_property
    def data(self) -> bytes:
        """All the bytes, unpacked if they were gzipped."""
        data = b"".join(self._pieces)
        self._pieces = iter([data])  # for the text
        return data

    @cached_property
    def text(self) -> str:
        """All the text."""
        return "".join(self.texts())

    @cached_property
    def opening(self) -> str:
        """The text's first piece, from which its layout can be told."""
        return next(self._texts, "")

    def texts(self) -> Iterator[str]:
        """The text in pieces, each of whole lines."""
        yield self.opening
        yield from self._texts

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes as a file to jump about in. A pipe's go to a temporary one."""
        if self._is_plain:
            yield self._file
            return
        with tempfile.SpooledTemporaryFile(PIECE) as copy:
            for piece in self._pieces:
                copy.write(piece)
            yield copy

    @cached_property
    def _texts(self) -> Iterator[str]:
        decoder, lines, unfinished = None, 0, list[str]()
        for piece, following in pairwise(chain(filter(None, self._pieces), [b""])):
            # ASCII reads the same in every encoding, so the choice waits for something else.
            if decoder is None and (self.encoding or not piece.isascii() or b"\0" in piece):
                self.encoding = self.encoding or encoding_of(piece + following)
                decoder = Decoder(self.encoding)
            text = (
                decoder.decode(piece, lines, is_last=not following) if decoder else piece.decode()
            )
            text = text if unfinished else text.removeprefix("\ufeff")
            lines += text.count("\n") or text.count("\r")
            self.options.check_cells(lines * _CELLS_A_LINE)
            # A carriage return at the very end may be the first half of a line break.
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1 if following else len(text)
            if end or not following:
                yield "".join([*unfinished, text[:end]])
                unfinished = []
            unfinished.append(text[end:])


def suffix_of(name: str) -> str:
    """In lower case, and before any ".gz"."""
    return Path(name.lower().removesuffix(".gz")).suffix


def unpacked_limit(packed_size: int) -> int:
    """The most that a compressed file of this size may unpack to."""
    return max(_ALWAYS_ALLOWED, _MAX_RATIO * packed_size)


def out_of_proportion() -> CorpusError:
    """The refusal of a file that unpacks to more."""
    return CorpusError(
        f"it unpacks to over {_MAX_RATIO} times its size, which questions do not. If you trust it, "
        "save it as plain CSV."
    )


def _pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    is_more = True
    while is_more:  # a terminal that is asked again would wait for a second end of input
        try:
            piece = file.read(PIECE)
        except OSError as error:
            raise CorpusError(f"cannot read it: {error.strerror}.") from error
        yield piece
        is_more = len(piece) == PIECE


class _Packed(io.RawIOBase):
    """A file whose start has been read already, and a count of the bytes taken from it."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest, self.taken = io.BytesIO(start), rest, 0

    def read(self, size: int = -1) -> bytes:
        data = self._start.read(size) or self._rest.read(size)
        self.taken += len(data)
        return data


def _gunzip(packed: _Packed) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=packed, mode="rb") as file:
        try:
            while piece := file.read(PIECE):
                if file.tell() > unpacked_limit(packed.taken):
                    raise out_of_proportion()
                yield piece
        except (OSError, EOFError, zlib.error) as error:
            raise CorpusError(f"its gzip data is damaged ({error}).") from error
