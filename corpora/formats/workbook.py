"""A workbook's cells as its author sees them."""

import io
import zipfile
from bisect import bisect_left, bisect_right
from typing import Any

import python_calamine

from corpora.errors import CorpusError
from corpora.formats.grid import Grid, grid_of
from corpora.formats.leading_zeros import padded_numbers
from corpora.formats.workbook_survey import Range, Survey, survey
from corpora.options import ReadOptions


def load_sheets(data: bytes, options: ReadOptions) -> tuple[dict[str, Grid], set[str]]:
    """Each sheet's rows that are not empty, and the names of the hidden sheets."""
    try:
        found = Survey()  # an .xls file is not compressed, and its sheets are small
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                found = survey(archive, len(data), options)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, hidden = {}, set()
        for about in book.sheets_metadata:
            if about.typ == python_calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=not found.is_ods)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                sheets[about.name] = grid_of([list(map(_value, row)) for row in rows])
                if not found.is_ods:
                    found.merges[about.name] = sheet.merged_cell_ranges
            if about.visible != python_calamine.SheetVisibleEnum.Visible:
                hidden.add(about.name)
        _restore_zeros(sheets, data, found)
        for name, ranges in found.merges.items():
            _fill_merged(sheets[name], ranges)
    except (CorpusError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise CorpusError(f"it is damaged, locked or not a workbook ({error}).") from error
    return sheets, hidden


def _value(cell: Any) -> Any:
    if type(cell) is str:
        return cell or None
    if type(cell) is float:  # a sheet holds every number as one
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    return cell.value if isinstance(cell, python_calamine.CellError) else cell


def _restore_zeros(sheets: dict[str, Grid], data: bytes, found: Survey) -> None:
    extents = {name: (grid[-1][0], len(grid[0][1])) for name, grid in sheets.items() if grid}
    rows = {name: dict(grid) for name, grid in sheets.items()}
    for name, row, column, text in padded_numbers(data, extents) if found.pads else found.padded:
        rows[name][row][column - 1] = text


def _fill_merged(grid: Grid, ranges: list[Range]) -> None:
    """A category in a cell merged down over several questions belongs to each of them."""
    numbers = [number - 1 for number, _ in grid]
    for (top, column), (bottom, _) in ranges:
        first = bisect_left(numbers, top)
        for position in range(first + 1, bisect_right(numbers, bottom)):
            cells = grid[position][1]
            if numbers[first] != top or cells[column : column + 1] != [None]:
                break
            cells[column] = grid[first][1][column]
