"""The lines of a PDF's text layer, each with its position and font."""

import re
import threading
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, create_string_buffer
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from corpora.blocks import check_length
from corpora.errors import CorpusError
from corpora.formats.documents.markers import split_marker

MAX_PAGES = 2000

_PDFIUM = threading.Lock()  # the library is not thread-safe
# PDFium joins a word that was hyphenated over two lines, and leaves this mark in it.
HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"\S+")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_LONGEST_MARKER = 5  # characters
_WIDEST_MARKER = 3  # times its height
_LEAST_GAP = 7.0  # points between the cells of a table


class Line(NamedTuple):
    """A line of a paragraph or of a table's cell. Lengths are in points, from the lower left."""

    text: str
    page: int
    left: float
    right: float
    base: float
    size: float
    font: bytes  # of its first word
    bold: int  # how many characters at its start are bold


def read_pages(data: bytes) -> list[list[Line]]:
    """Each page's lines, in the order in which they were written."""
    pages: list[list[Line]] = []
    n_lines = 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise CorpusError(f"it has over {MAX_PAGES:,} pages. Split it.")
            for number, page in enumerate(document, start=1):
                with closing(page):
                    pages.append(list(_Page(page.get_textpage(), number).lines()))
                n_lines += len(pages[-1])
                check_length(n_lines, "lines")
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise CorpusError("it is locked with a password. Save a copy without one.") from error
        raise CorpusError("it is damaged, or not a PDF.") from error
    return pages


class _Page:
    """Asks about a few characters of each line: asking about all takes ten times as long."""

    def __init__(self, text_page: Any, number: int) -> None:
        self._page, self._handle, self._number = text_page, text_page.raw, number
        self._matrix, self._name = raw.FS_MATRIX(), create_string_buffer(128)
        self._box = c_double(), c_double(), c_double(), c_double()

    def lines(self) -> Iterator[Line]:
        text, count = self._page.get_text_range(), self._page.count_chars()
        if len(text) != count:  # some characters were dropped or paired, so positions are off
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(chr(min(code, 0x10FFFF) or 32) for code in codes).replace("\2", HYPHEN)
        for match in _LINE.finditer(text):
            start, line = match.start(), match[0].rstrip()
            edges = self._edges(start, len(line))
            if len(edges) == 1:
                yield self._line(line, start, *edges[0])
                continue
            for cut, (left, right) in zip(self._cuts(line, start, edges), edges, strict=False):
                if part := line[cut].strip():
                    yield self._line(part, start + cut.start, left, right)

    def _edges(self, start: int, length: int) -> list[list[float]]:
        """The left and right of each part of a line. It has several if it crosses a table."""
        left, top, right, bottom = self._box
        edges: list[list[float]] = []
        height = _LEAST_GAP
        for index in range(raw.FPDFText_CountRects(self._handle, start, length)):
            raw.FPDFText_GetRect(self._handle, index, left, top, right, bottom)
            height = max(height, top.value - bottom.value)
            if not edges or left.value - edges[-1][1] > height:
                edges.append([left.value, right.value])
            edges[-1][1] = right.value
        if edges[1:] and edges[0][1] - edges[0][0] < _WIDEST_MARKER * height:
            edges[:2] = [[edges[0][0], edges[1][1]]] if self._is_marked(start) else edges[:2]
        return edges

    def _is_marked(self, start: int) -> bool:
        return bool(split_marker(self._page.get_text_range(start, 8))[0])

    def _cuts(self, line: str, start: int, edges: list[list[float]]) -> list[slice]:
        words = [word.start() for word in _WORD.finditer(line)] + [len(line)]
        firsts = (
            bisect_left(words, left, hi=len(words) - 1, key=lambda n: self._right(start + n))
            for left, _ in edges[1:]
        )
        return [slice(*pair) for pair in pairwise([0, *(words[n] for n in firsts), len(line)])]

    def _line(self, text: str, start: int, left: float, right: float) -> Line:
        # A list's marker may have a font of its own.
        first = start + text.find(" ", 0, _LONGEST_MARKER) + 1
        raw.FPDFText_GetMatrix(self._handle, first, self._matrix)
        size = raw.FPDFText_GetFontSize(self._handle, first) * abs(self._matrix.d)
        font, bold = self._font(first), 0
        if _is_bold(font):
            ends_bold = _is_bold(self._font(start + len(text) - 1))
            bold = len(text) if ends_bold else self._bold_end(text, start, first)
        if not text.isascii():  # pair the halves of rare characters
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Line(text, self._number, left, right, self._matrix.f, size, font, bold)

    def _bold_end(self, text: str, start: int, first: int) -> int:
        ends = [word.end() for word in _WORD.finditer(text, first - start)]
        plain = bisect_left(ends, True, key=lambda end: not _is_bold(self._font(start + end - 1)))
        return ends[plain - 1] if plain else 0

    def _right(self, index: int) -> float:
        raw.FPDFText_GetCharBox(self._handle, index, *self._box)
        return self._box[1].value

    def _font(self, index: int) -> bytes:
        raw.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), None)
        return self._name.value


@lru_cache
def _is_bold(font: bytes) -> bool:
    return _BOLD_FONT.search(font) is not None
