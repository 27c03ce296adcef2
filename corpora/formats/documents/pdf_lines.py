"""The lines of a PDF's text layer, each with its position and font."""

import re
import threading
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, create_string_buffer
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from corpora.blocks import check_length
from corpora.errors import CorpusError

MAX_PAGES = 2000

_PDFIUM = threading.Lock()  # the library is not thread-safe
# PDFium joins a word that was hyphenated over two lines, and leaves this mark in it.
HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*[^\s{HYPHEN}])?{HYPHEN}?")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_LONGEST_MARKER = 4  # characters


class Line(NamedTuple):
    """A line of a paragraph or of a table's cell. Lengths are in points, from the lower left."""

    text: str
    page: int
    left: float
    right: float
    base: float
    size: float
    font: bytes  # of its last word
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
        self._box, self._name = raw.FS_RECTF(), create_string_buffer(128)
        self._doubles = c_double(), c_double(), c_double(), c_double()
        self._bold_fonts: dict[bytes, bool] = {}

    def lines(self) -> Iterator[Line]:
        text, count = self._page.get_text_range(), self._page.count_chars()
        if len(text) != count:  # some characters were dropped or paired, so positions are off
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(
                HYPHEN if code == 2 else chr(min(code, 0x10FFFF) or 32) for code in codes
            )
        for match in _LINE.finditer(text):
            start, end = match.span()
            for cut in self._gaps(text, start, end):
                yield self._line(text[start:cut].rstrip(), start)
                start = cut
            yield self._line(text[start:end], start)

    def _gaps(self, text: str, start: int, end: int) -> list[int]:
        """Where the line jumps to the next cell of a table."""
        count = raw.FPDFText_CountRects(self._handle, start, end - start)
        left, top, right, bottom = self._doubles
        cuts, edge, height = [], 0.0, 0.0
        for index in range(count if count > 1 else 0):
            raw.FPDFText_GetRect(self._handle, index, left, top, right, bottom)
            height = max(height, top.value - bottom.value, 6)
            if index and left.value - edge > 0.9 * height:
                cut = start + bisect_left(range(start, end), left.value + 0.1, key=self._right)
                cut += len(text[cut:end]) - len(text[cut:end].lstrip())
                if max([start + _LONGEST_MARKER, *cuts]) < cut < end:
                    cuts.append(cut)
            edge = right.value
        return cuts

    def _line(self, text: str, start: int) -> Line:
        box, last = self._box, start + len(text) - 1
        raw.FPDFText_GetLooseCharBox(self._handle, start, box)
        left = box.left
        right, font = self._right(last), self._font(last)
        base, size = box.bottom, box.top - box.bottom
        first = min(start + _LONGEST_MARKER + text.startswith(" ", _LONGEST_MARKER), last)
        bold = 0
        if self._is_bold(self._font(first)):
            bold = len(text) if self._is_bold(font) else self._bold_end(text, start, first)
        if not text.isprintable():  # also pairs the halves of a rare character
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Line(text, self._number, left, right, base, size, font, bold)

    def _bold_end(self, text: str, start: int, first: int) -> int:
        ends = [word.end() for word in re.finditer(r"\S+", text) if start + word.end() > first]
        plain = bisect_left(ends, True, key=lambda n: not self._is_bold(self._font(start + n - 1)))
        return ends[plain - 1] if plain else 0

    def _right(self, index: int) -> float:
        raw.FPDFText_GetLooseCharBox(self._handle, index, self._box)
        return float(self._box.right)

    def _font(self, index: int) -> bytes:
        raw.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), None)
        return self._name.value

    def _is_bold(self, font: bytes) -> bool:
        if font not in self._bold_fonts:
            self._bold_fonts[font] = _BOLD_FONT.search(font) is not None
        return self._bold_fonts[font]
