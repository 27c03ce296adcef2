"""Change and add cells in a worksheet's XML, leaving the rest of it as it is."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_range

from corpora.columns import distinct_names
from corpora.writer.new_workbook import check_size, checked_text, fits_number_cell, width_for

Element = Any

# What XML cannot hold is spelt _x0007_, so the underscore of such a spelling is spelt out too.
_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN = {
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "phoneticPr"),
    *("printOptions", "pageMargins", "pageSetup", "headerFooter"),
}
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class CannotAmend(Exception):
    """The tables no longer fit into the workbook that they came from."""


class Sheet:
    """A worksheet, and the lists that Excel calls its tables. Rows and columns count from 1."""

    def __init__(self, root: Element, lists: Sequence[Element]) -> None:
        self._root, self._lists = root, lists
        self._prefix = root.tag.removesuffix("worksheet")  # the namespace
        self._rows, number = {}, 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            self._rows[number] = row
        self._merged = [_bounds(merge) for merge in root.iterfind("{*}mergeCells/{*}mergeCell")]

    def change(self, row: int, column: int, value: object) -> None:
        """Give one cell another value."""
        merged = any(a <= row <= c and b <= column <= d for a, b, c, d in self._merged)
        cell = self._cell(row, column)
        if merged or cell.find("{*}f") is not None:  # other cells depend on it
            raise CannotAmend
        self._fill(cell, value, row)

    def is_plain(self) -> bool:
        """Whether it holds only cells, and nothing that refers to them by their addresses."""
        return {etree.QName(part).localname for part in self._root.iterchildren("{*}*")} <= _PLAIN

    def insert_first_row(self) -> None:
        """Move the cells of a plain sheet down by one."""
        check_size(max(self._rows) + 1, 1)
        self._rows = {number + 1: row for number, row in self._rows.items()}
        for number, row in self._rows.items():
            row.set("r", str(number))
            for column, cell in _from_the_right(row):
                cell.set("r", f"{xl_col_to_name(column - 1)}{number}")
        for extent in self._root.findall("{*}dimension"):  # a hint, now out of date
            self._root.remove(extent)

    def append(
        self, columns: Mapping[str, Sequence[Any]], rows: Sequence[int], header_row: int | None
    ) -> None:
        """Add columns to the right of all that these rows hold."""
        if not (columns and len(rows)):
            return
        top, bottom = header_row or rows[0], rows[-1]
        edge = max(
            [self._width(row) for number, row in self._rows.items() if top <= number <= bottom]
            + [right for first, _, last, right in self._merged if first <= bottom and last >= top]
        )
        check_size(bottom, edge + len(columns))
        names = self._widen_ranges(edge, list(columns), top, bottom)
        for column, (name, cells) in enumerate(zip(names, columns.values(), strict=True), edge + 1):
            self._set_width(column, width_for([name, *cells[:500]]))
            if header_row:
                heading = self._cell(header_row, column)
                self._fill(heading, name, header_row)
                if style := self._cell(header_row, edge).get("s"):
                    heading.set("s", style)
            for row, value in zip(rows, cells, strict=True):
                if value is not None:
                    self._fill(self._cell(row, column), value, row)

    def _widen_ranges(self, edge: int, names: list[str], top: int, bottom: int) -> list[str]:
        """Or sorting by a filter would part the rows from their results. Gives the names to use."""
        ranges = [*self._root.iterfind("{*}autoFilter"), *self._root.iterfind("{*}dimension")]
        for listed in self._lists:
            first, _, last, right = _bounds(listed)
            if right == edge and first <= bottom and last >= top:
                ranges += [listed, *listed.iterfind("{*}autoFilter")]
                fields = listed.find("{*}tableColumns")
                names = distinct_names(names, [field.get("name").lower() for field in fields])
                for name in names:
                    number = max(int(field.get("id")) for field in fields) + 1
                    self._add(fields, "tableColumn", id=str(number), name=name)
                fields.set("count", str(len(fields)))
        for element in ranges:
            first, left, last, right = _bounds(element)
            right = max(right, edge + len(names))
            element.set("ref", xl_range(first - 1, left - 1, last - 1, right - 1))
        return names

    def _set_width(self, column: int, width: int) -> None:
        if (spans := self._root.find("{*}cols")) is None:
            spans = self._add(self._root, "cols")
            self._root.find("{*}sheetData").addprevious(spans)
        for span in list(spans):  # one may hide every unused column
            low, high = int(span.get("min")), int(span.get("max"))
            if low <= column <= high:
                spans.remove(span)
                for start, end in ((low, column - 1), (column + 1, high)):
                    if start <= end:
                        spans.append(part := copy.copy(span))
                        part.attrib.update({"min": str(start), "max": str(end)})
        self._add(spans, "col", min=str(column), max=str(column), width=str(width), customWidth="1")
        spans[:] = sorted(spans, key=lambda span: int(span.get("min")))

    def _cell(self, number: int, column: int) -> Element:
        if (row := self._rows.get(number)) is None:
            if (below := self._rows.get(number + 1)) is None:
                raise CannotAmend
            below.set("r", str(number + 1))
            row = self._rows[number] = self._add(below.getparent(), "row", r=str(number))
            below.addprevious(row)
        following = None
        for position, cell in _from_the_right(row):
            if position == column:
                return cell
            if position < column:
                break
            following = cell
        cell = self._add(row, "c", r=f"{xl_col_to_name(column - 1)}{number}")
        if following is not None:
            following.addprevious(cell)
        row.attrib.pop("spans", None)  # a hint, now out of date
        return cell

    def _fill(self, cell: Element, value: object, row: int) -> None:
        cell[:] = []
        cell.attrib.pop("t", None)
        if fits_number_cell(value):
            self._add(cell, "v").text = str(value)
        elif text := checked_text(value, row):
            cell.set("t", "inlineStr")
            escaped = _UNFIT.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            self._add(self._add(cell, "is"), "t", **_KEEP_SPACES).text = escaped

    def _add(self, parent: Element, tag: str, **attributes: str) -> Element:
        return etree.SubElement(parent, self._prefix + tag, attributes)

    @staticmethod
    def _width(row: Element) -> int:
        return next((position for position, cell in _from_the_right(row) if len(cell)), 0)


def _from_the_right(row: Element) -> Iterator[tuple[int, Element]]:
    for cell in row.iterchildren("{*}c", reversed=True):
        yield _column_of(cell), cell


def _column_of(cell: Element) -> int:
    """A cell without an address follows the one before it."""
    steps = 0
    while cell is not None and cell.get("r") is None:
        cell, steps = cell.getprevious(), steps + 1
    return steps + (0 if cell is None else int(xl_cell_to_rowcol(cell.get("r"))[1]) + 1)


def _bounds(element: Element) -> tuple[int, int, int, int]:
    """The first row and column of an element's range, and the last."""
    if not (found := re.fullmatch(r"([A-Z]{1,3}\d+)(?::([A-Z]{1,3}\d+))?", element.get("ref", ""))):
        raise CannotAmend
    (top, left), (bottom, right) = map(xl_cell_to_rowcol, found.groups(found[1]))
    return top + 1, left + 1, bottom + 1, right + 1
