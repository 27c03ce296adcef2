"""A look at a workbook's XML before calamine opens it, for what calamine cannot tell.

It lays a sheet out as a full rectangle, so two cells far apart are enough to fill the memory. And
it sees no number formats, nor OpenDocument's merged cells.
"""

import re
import zipfile
from dataclasses import dataclass, field
from xml.parsers import expat

from corpora.errors import CorpusError
from corpora.meaning.header import MAX_TITLE_ROWS
from corpora.options import ReadOptions
from corpora.source import out_of_proportion, unpacked_limit

Range = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0

_ALWAYS_ALLOWED = 5_000_000  # cells
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_PADDING_FORMAT = re.compile(rb"""formatCode=["'](?:&quot;[^&]*+&quot;|[^"'#0.;])*+0[^"'#.;0]*+0""")
_PADDED = re.compile(r"[^\d.,]*0[^\d.,]*\d[^.,%]*")


@dataclass
class Survey:
    """What was found. Sheets are known by their names."""

    is_ods: bool = False
    pads: bool = False  # an Excel file has a format that may show leading zeros
    padded: list[tuple[str, int, int, str]] = field(default_factory=list)  # as `padded_numbers`
    merges: dict[str, list[Range]] = field(default_factory=dict)


def survey(archive: zipfile.ZipFile, packed_size: int, options: ReadOptions) -> Survey:
    """Refuses a workbook that is out of proportion, or has too many rows."""
    size = sum(member.file_size for member in archive.infolist())
    if size > unpacked_limit(packed_size):
        raise out_of_proportion()
    found, cells = Survey(), 0
    for member in archive.infolist():
        with archive.open(member) as file:
            xml = file.read(member.file_size + 1)  # fails if the size was understated
        if member.filename == "content.xml":
            cells += _OpenDocument(found, options).cells_in(xml)
        elif member.filename == "xl/styles.xml":
            found.pads = _PADDING_FORMAT.search(xml) is not None
        else:
            options.check_rows(xml.count(b"</c></row>") - MAX_TITLE_ROWS)
            cells += _xlsx_cells(xml)
    if cells > max(_ALWAYS_ALLOWED, size):
        raise CorpusError(
            f"its sheets span {cells:,} cells, out of all proportion to its content. Look for a "
            "stray cell far from the rest, or save the sheet as CSV."
        )
    return found


def _xlsx_cells(xml: bytes) -> int:
    places = _FILLED_CELL.findall(xml)
    height = max((int(row) for _, row in places), default=0)
    last = max({column.upper() for column, _ in places}, key=lambda c: (len(c), c), default=b"")
    return height * sum((letter - 64) * 26**power for power, letter in enumerate(last[::-1][:8]))


class _OpenDocument:
    def __init__(self, found: Survey, options: ReadOptions) -> None:
        self._found, self._options, self._parser = found, options, expat.ParserCreate()
        self._extents: dict[str, tuple[int, int]] = {}  # each sheet's last filled row and column
        self._sheet, self._row, self._column, self._filled_rows = "", 0, 0, 0
        self._repeats, self._is_number = 1, False
        found.is_ods = True

    def cells_in(self, xml: bytes) -> int:
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.CharacterDataHandler = self._text
        self._parser.Parse(xml, True)
        return sum(height * width for height, width in self._extents.values())

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return abs(int(attributes.get(f"table:number-{name}", 1)))

        if tag == "table:table":
            self._sheet, self._row, self._filled_rows = attributes.get("table:name", ""), 0, 0
        elif tag == "table:table-row":
            self._repeats = count("rows-repeated")
            self._row, self._column = self._row + self._repeats, 0
        elif tag.endswith("table-cell"):
            self._column += count("columns-repeated")
            self._is_number = attributes.get("office:value-type") == "float"
            if any("value" in name or "formula" in name for name in attributes):
                self._note_filled(count("rows-spanned"))

    def _note_filled(self, spanned: int) -> None:
        height, width = self._extents.get(self._sheet, (0, 0))
        self._extents[self._sheet] = max(height, self._row), max(width, self._column)
        self._filled_rows += self._repeats * (height != self._row)
        self._options.check_rows(self._filled_rows - MAX_TITLE_ROWS)
        if spanned > 1:
            top, left = self._row - 1, self._column - 1
            merges = self._found.merges.setdefault(self._sheet, [])
            merges.append(((top, left), (top + spanned - 1, left)))

    def _text(self, text: str) -> None:
        if self._is_number and _PADDED.fullmatch(text):
            self._found.padded.append((self._sheet, self._row, self._column, text))
        self._is_number = self._is_number and not text.strip()
