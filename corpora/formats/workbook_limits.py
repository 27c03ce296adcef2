"""Refuse a small workbook that would fill the memory, before calamine opens it.

Calamine lays a sheet out as a full rectangle, so two cells far apart are enough.
"""

import io
import re
import zipfile
from xml.parsers import expat

from corpora.errors import CorpusError
from corpora.source import out_of_proportion, unpacked_limit

_ALWAYS_ALLOWED = 5_000_000  # cells
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")


def check_proportions(data: bytes) -> None:
    if not data.startswith(b"PK"):
        return  # an .xls file is not compressed, and its sheets are small
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > unpacked_limit(len(data)):
            raise out_of_proportion()
        cells = 0
        for member in archive.infolist():
            with archive.open(member) as file:
                xml = file.read(member.file_size + 1)  # fails if the size was understated
            cells += _ods_cells(xml) if member.filename == "content.xml" else _xlsx_cells(xml)
    if cells > max(_ALWAYS_ALLOWED, size):
        raise CorpusError(
            f"its sheets span {cells:,} cells, out of all proportion to its content. Look for a "
            "stray cell far from the rest, or save the sheet as CSV."
        )


def _xlsx_cells(xml: bytes) -> int:
    places = _FILLED_CELL.findall(xml)
    height = max((int(row) for _, row in places), default=0)
    last = max({column.upper() for column, _ in places}, key=lambda c: (len(c), c), default=b"")
    return height * sum((letter - 64) * 26**power for power, letter in enumerate(last[::-1][:8]))


def _ods_cells(xml: bytes) -> int:
    extents: list[list[int]] = [[0, 0]]  # each sheet's last filled row and column
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag == "table:table":
            row = 0
            extents.append([0, 0])
        elif tag == "table:table-row":
            row, column = row + abs(int(attributes.get("table:number-rows-repeated", 1))), 0
        elif tag.endswith("table-cell"):
            column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any("value" in name or "formula" in name for name in attributes):
                extents[-1] = [row, max(column, extents[-1][1])]

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return sum(height * width for height, width in extents)
