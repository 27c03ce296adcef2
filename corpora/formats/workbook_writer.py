"""Write a table as an Excel workbook, with each cell of the type that it came with."""

import datetime
import math
from decimal import Decimal
from typing import Any, BinaryIO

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


def write_workbook(table: Table, file: BinaryIO) -> None:
    import xlsxwriter

    if len(table.rows) >= _SHEET_ROWS or len(table.header) > _SHEET_COLUMNS:
        raise CorpusError("The table is too large for an Excel sheet. Write .csv or .parquet.")
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    sheet, bold = book.add_worksheet("questions"), book.add_format({"bold": True})
    dates = {kind: book.add_format({"num_format": code}) for kind, code in _DATE_FORMATS.items()}
    for position, (name, column) in enumerate(zip(table.header, table.columns, strict=True)):
        cells = values_of(column)
        widest = max(len(cell_text(cell)) for cell in [name, *cells[:500]])
        sheet.set_column(position, position, min(widest + 4, 80))
        sheet.write_string(0, position, name, bold)
        for row, cell in enumerate(cells, start=1):
            if _fits_number_cell(cell):
                sheet.write_number(row, position, cell)
            elif isinstance(cell, bool):
                sheet.write_boolean(row, position, cell)
            elif _fits_date_cell(cell):
                sheet.write_datetime(row, position, cell, dates[type(cell)])
            elif text := cell_text(cell):
                if len(text) > _CELL_LENGTH:
                    raise CorpusError(
                        f"Row {table.rows[row - 1]} has a cell too long for Excel. Write .csv."
                    )
                _write_text(sheet, row, position, text)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table.rows), len(table.header) - 1)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from error  # the OSError inside


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _fits_number_cell(cell: object) -> bool:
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
