"""A new Excel workbook, with each cell of the type that it came with."""

import datetime
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import xlsxwriter

from corpora.cells import cell_text
from corpora.errors import CorpusError
from corpora.table import Table, values_of

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767  # Excel's limits
_DATE_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def new_workbook(sheets: Mapping[str, Sequence[Table]]) -> bytes:
    """A sheet for each name, that holds tables which share their columns."""
    data = io.BytesIO()
    allowed = [re.sub(r"[][:*?/\\']", " ", name)[:31].strip() or "questions" for name in sheets]
    if len({name.lower() for name in allowed}) < len(allowed):
        allowed = [f"{number} {name}"[:31] for number, name in enumerate(allowed, start=1)]
    with _workbook(data) as (book, dates):
        bold = book.add_format({"bold": True})
        for name, tables in zip(allowed, sheets.values(), strict=True):
            _fill(book.add_worksheet(name), tables, bold, dates)
    return data.getvalue()


def copy_of_values(workbook: bytes) -> bytes:
    """Every sheet of a workbook in another format, such as .ods, as an .xlsx without formats."""
    import python_calamine as calamine

    old, data = calamine.CalamineWorkbook.from_filelike(io.BytesIO(workbook)), io.BytesIO()
    with _workbook(data) as (book, dates):
        for about in old.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.add_worksheet(about.name)
            found = old.get_sheet_by_name(about.name, load_merged_cells=False)
            for row, cells in enumerate(found.to_python(skip_empty_area=False)):
                for position, cell in enumerate(cells):
                    _write(sheet, row, position, cell, dates, row + 1)
            if about.visible == calamine.SheetVisibleEnum.Visible:
                sheet.activate()
            else:
                sheet.hide()
    return data.getvalue()


def check_size(rows: int, columns: int) -> None:
    """Refuse more than a sheet holds."""
    if rows > _SHEET_ROWS or columns > _SHEET_COLUMNS:
        raise CorpusError("The table is too large for an Excel sheet. Write .csv or .parquet.")


def checked_text(cell: object, row: int) -> str:
    """The cell's text, if a sheet can hold it."""
    if len(text := cell_text(cell)) > _CELL_LENGTH:
        raise CorpusError(f"Row {row} has a cell too long for Excel. Write .csv.")
    return text


def width_for(cells: Sequence[object]) -> int:
    """A column's width, in characters."""
    return min(max(len(cell_text(cell)) for cell in cells) + 4, 80)


@contextmanager
def _workbook(data: io.BytesIO) -> Iterator[tuple[Any, dict[Any, Any]]]:
    book = xlsxwriter.Workbook(data, {"in_memory": True})
    yield book, {kind: book.add_format({"num_format": c}) for kind, c in _DATE_FORMATS.items()}
    book.close()


def _fill(sheet: Any, tables: Sequence[Table], bold: Any, dates: dict[Any, Any]) -> None:
    header, top = tables[0].header, 1
    check_size(top + sum(len(table.rows) for table in tables), len(header))
    for position, (name, column) in enumerate(zip(header, tables[0].columns, strict=True)):
        sheet.set_column(position, position, width_for([name, *values_of(column[:500])]))
        sheet.write_string(0, position, name, bold)
    for table in tables:
        for position, column in enumerate(table.columns):
            for row, cell in enumerate(values_of(column)):
                _write(sheet, top + row, position, cell, dates, table.rows[row])
        top += len(table.rows)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, top - 1, len(header) - 1)


def _write(sheet: Any, row: int, column: int, cell: Any, dates: dict[Any, Any], was: int) -> None:
    if fits_number_cell(cell):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif _fits_date_cell(cell):
        sheet.write_datetime(row, column, cell, dates[type(cell)])
    elif text := checked_text(cell, was):
        _write_text(sheet, row, column, text)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def fits_number_cell(cell: object) -> bool:
    """Whether the cell is a number of which Excel keeps every digit."""
    if isinstance(cell, float):
        return math.isfinite(cell)
    return (
        type(cell) in (int, Decimal)
        and sum(map(str.isdigit, str(cell))) <= 15
        and ("E" not in str(cell))
    )


def _fits_date_cell(cell: object) -> bool:
    naive = getattr(cell, "tzinfo", None) is None
    return type(cell) in _DATE_FORMATS and naive and getattr(cell, "year", 1900) >= 1900
