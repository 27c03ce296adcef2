"""Excel and OpenDocument workbooks."""

import io
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import python_calamine

from corpora.cells import cell_text
from corpora.errors import CorpusError
from corpora.formats.leading_zeros import padded_numbers
from corpora.formats.workbook_limits import check_proportions
from corpora.header import SAMPLE_ROWS, find_header, named_header, without_empty_columns
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Table

Grid = list[tuple[int, list[Any]]]  # each row's number and cells


def read_workbook(data: bytes, options: ReadOptions) -> Table:
    sheets, hidden = _load(data)
    if options.sheets:
        return table_of_grid(sheets[choose(options.sheets[0], list(sheets), "sheet")], options)
    shown = {name: grid for name, grid in sheets.items() if grid and name not in hidden}
    ranks = {name: _rank(grid, options) for name, grid in shown.items()}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        names = " and ".join(map(repr, best))
        raise CorpusError(f"the sheets {names} could each hold the questions. Choose with --sheet.")
    return table_of_grid(shown[best[0]] if best else [], options)


def choose(wanted: str, names: list[str], noun: str) -> str:
    for name in [wanted] * (wanted in names) + names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise CorpusError(f"it has no {noun} {wanted!r}. It has: {', '.join(map(repr, names))}.")


def grid_of(rows: Sequence[list[Any]], first_row: int = 1) -> Grid:
    numbered = enumerate(rows, start=first_row)
    return [(n, row) for n, row in numbered if any(cell_text(cell).strip() for cell in row)]


def table_of_grid(grid: Grid, options: ReadOptions) -> Table:
    if not grid:
        return Table.of_questions([])
    header, skipped = find_header(_sample(grid), options)
    header += [""] * (max(len(row) for _, row in grid) - len(header))
    body = grid[skipped:]
    columns = [[_cell(row, i) for _, row in body] for i in range(len(header))]
    is_empty = [not any(cell_text(cell).strip() for cell in column) for column in columns]
    kept = without_empty_columns(header, is_empty)
    return Table([header[i] for i in kept], [columns[i] for i in kept], [n for n, _ in body])


def _cell(row: Sequence[Any], position: int) -> Any:
    cell = row[position] if position < len(row) else ""
    if isinstance(cell, python_calamine.CellError):
        return cell.value
    whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15
    return int(cell) if whole else cell  # a sheet holds every number as a float


def _load(data: bytes) -> tuple[dict[str, Grid], set[str]]:
    try:
        check_proportions(data)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, merges, hidden = {}, {}, set()
        has_merges = b"content.xml" not in data  # calamine cannot see OpenDocument's
        for about in book.sheets_metadata:
            if about.typ == python_calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                sheets[about.name] = grid_of(
                    sheet.to_python(skip_empty_area=False, preserve_errors=True)
                )
                if has_merges:
                    merges[about.name] = sheet.merged_cell_ranges
            if about.visible != python_calamine.SheetVisibleEnum.Visible:
                hidden.add(about.name)
        _restore_zeros(sheets, data)
        for name, ranges in merges.items():
            _fill_merged(sheets[name], ranges)
    except (CorpusError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise CorpusError(f"it is damaged, locked or not a workbook ({error}).") from error
    return sheets, hidden


def _restore_zeros(sheets: dict[str, Grid], data: bytes) -> None:
    extents = {name: (grid[-1][0], len(grid[0][1])) for name, grid in sheets.items() if grid}
    rows = {name: dict(grid) for name, grid in sheets.items()}
    for name, row, column, text in padded_numbers(data, extents):
        rows[name][row][column - 1] = text


def _fill_merged(grid: Grid, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A category in a cell merged down over several questions belongs to each of them."""
    numbers = [number - 1 for number, _ in grid]
    for (top, column), (bottom, _) in ranges:
        first = bisect_left(numbers, top)
        for position in range(first + 1, bisect_right(numbers, bottom)):
            cells = grid[position][1]
            if numbers[first] != top or cells[column : column + 1] != [""]:
                break
            cells[column] = grid[first][1][column]


def _sample(grid: Grid) -> list[list[str]]:
    return [list(map(cell_text, row)) for _, row in grid[:SAMPLE_ROWS]]


def _rank(grid: Grid, options: ReadOptions) -> int:
    """2 if a sheet clearly holds questions, 1 if it might. A cover page ranks lower."""
    sample = _sample(grid)
    number = named_header(sample, options)
    asking = sum(any(cell.rstrip().endswith("?") for cell in row) for row in sample)
    if number is None or number == len(sample) - 1:
        return 2 * (asking > len(sample) / 2)
    beside = [cell for cell in sample[number] if cell.strip()]
    # "Interview questions" alone may be a title, and "Questions | 120" a summary.
    return 2 if asking or (len(beside) > 1 and not any(map(str.isdigit, beside))) else 1


def read(source: Source) -> Iterator[Table]:
    yield read_workbook(source.data, source.options)
