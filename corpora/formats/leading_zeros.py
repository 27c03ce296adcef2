"""Ids that a workbook holds as numbers, and shows with leading zeros: 123 in the format 00000."""

import io
import re
import warnings
from collections.abc import Iterator

# A format's pieces: a digit's place, or a mark that stands for itself.
_PIECE = re.compile(r'(0)|"([^"]*)"|\\(.)|([-()+ :])')


def padded_numbers(
    data: bytes, extents: dict[str, tuple[int, int]]
) -> Iterator[tuple[str, int, int, str]]:
    """Sheet, row, column (both from 1) and text of each, within each sheet's (rows, columns).

    Calamine sees no formats and openpyxl is slow, so ask only if there is such a format.
    """
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of parts of the file that it passes over
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for name, (height, width) in extents.items():
            for row in book[name].iter_rows(max_row=height, max_col=width):
                for cell in row:
                    is_whole = type(cell.value) in (int, float) and cell.value % 1 == 0
                    if is_whole and (text := _shown(int(cell.value), cell.number_format)):
                        yield name, cell.row, cell.column, text


def _shown(number: int, number_format: str) -> str | None:
    """None unless the format is of digits and marks alone, as 00000-0000 is."""
    pieces = _PIECE.findall(code := number_format.partition(";")[0])
    places = sum(bool(digit) for digit, *_ in pieces)
    if places < 2 or number < 0 or _PIECE.sub("", code):
        return None
    digits = str(number).zfill(places)
    spare = len(digits) - places
    fillings = iter([digits[: spare + 1], *digits[spare + 1 :]])
    return "".join(next(fillings) if digit else "".join(marks) for digit, *marks in pieces)
