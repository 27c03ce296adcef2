"""Ids that a workbook holds as numbers, and shows with leading zeros: 123 in the format 00000."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator

_STYLES = "xl/styles.xml"
_PADDING = re.compile("0{2,}")


def padded_numbers(
    data: bytes, extents: dict[str, tuple[int, int]]
) -> Iterator[tuple[str, int, int, str]]:
    """Sheet, row, column (both from 1) and text of each, within each sheet's (rows, columns).

    Calamine sees no formats and openpyxl is slow, so it is asked only if there is such a format.
    """
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _STYLES not in archive.namelist() or b'formatCode="00' not in archive.read(_STYLES):
            return

    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of parts of the file that it passes over
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for name, (height, width) in extents.items():
            for row in book[name].iter_rows(max_row=height, max_col=width):
                for cell in row:
                    if type(cell.value) is int and _PADDING.fullmatch(cell.number_format):
                        text = str(cell.value).zfill(len(cell.number_format))
                        yield name, cell.row, cell.column, text
