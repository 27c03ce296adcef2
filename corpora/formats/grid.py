"""Rows of cells, as a sheet or a document's table has them, as a table with a header."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from corpora.cells import cell_text
from corpora.meaning.header import SAMPLE_ROWS, count_titles, find_header
from corpora.meaning.roles import unnamed
from corpora.options import ReadOptions
from corpora.table import Layout, Table

Grid = list[tuple[int, list[Any]]]  # each row's number and cells


def grid_of(rows: Sequence[list[Any]], first_row: int = 1) -> Grid:
    """The rows that are not empty, numbered."""
    return [(n, row) for n, row in enumerate(rows, start=first_row) if _has_content(row)]


def heading_of(grid: Grid, options: ReadOptions) -> tuple[Table, int]:
    """A table with only the grid's header and title, and the number of rows that those take."""
    sample = [list(map(cell_text, row)) for _, row in grid[:SAMPLE_ROWS]]
    number = find_header(sample, options)
    n_titles = count_titles(sample) if number is None else number
    titles = [(f"row {grid[n][0]}", " ".join(sample[n]).strip()) for n in range(n_titles)]
    if number is None:
        names = list(map(unnamed, range(max(map(len, sample)))))
        return Table(names, [], [], passed_over=titles), n_titles
    layout = Layout(header_row=grid[number][0])
    return Table(sample[number], [], [], layout=layout, passed_over=titles), number + 1


def table_of_grid(grid: Grid, options: ReadOptions) -> Table:
    """The rows below the header, without the columns that have neither a name nor any content."""
    if not grid:
        return Table.of_questions([])
    table, skipped = heading_of(grid, options)
    body, width = grid[skipped:], max(len(row) for _, row in grid)
    options.check_cells(len(body) * width)
    header = table.header + [""] * (width - len(table.header))
    columns = [[row[i] if i < len(row) else None for _, row in body] for i in range(width)]
    named = [bool(table.layout.header_row and name.strip()) for name in header]
    kept = [i for i in range(width) if named[i] or _has_content(columns[i])]
    return replace(
        table,
        header=[header[i] for i in kept],
        columns=[columns[i] for i in kept],
        rows=[number for number, _ in body],
        layout=replace(table.layout, positions=[i + 1 for i in kept]),
    )


def _has_content(cells: Sequence[Any]) -> bool:
    return any(cell_text(cell).strip() for cell in cells)
