"""Excel and OpenDocument workbooks: every sheet that has questions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corpora.cells import cell_text
from corpora.columns import QUESTION, choose, is_position
from corpora.errors import CorpusError
from corpora.formats.grid import Grid, table_of_grid
from corpora.formats.workbook import load_sheets
from corpora.meaning.kinds import asks, is_phrase, is_remark_name, share
from corpora.meaning.roles import question_columns
from corpora.meaning.settling import sample_of
from corpora.options import ReadOptions
from corpora.source import Source
from corpora.table import Table

_FRONT_MATTER = re.compile(
    r"\b(cover|read ?me|instructions?|how to|notes?|legend|key|contents|rubric|summary|log)\b",
    re.IGNORECASE,
)
_NO, _PERHAPS, _YES = range(3)


def read(source: Source) -> Iterator[Table]:
    """A table for each chosen sheet; without a choice, for each that has questions."""
    options = source.options
    grids, hidden = load_sheets(source.data, options)
    names = list(dict.fromkeys(choose(name, list(grids), "sheet") for name in options.sheets))
    shown = names or [name for name, grid in grids.items() if grid and name not in hidden]
    tables = {name: table_of_grid(grids[name], options) for name in shown}
    names = names or _with_questions(tables, options)
    passed = [
        (f"{'hidden ' * (name in hidden)}sheet {name!r}", _first_words(grid))
        for name, grid in grids.items()
        if grid and name not in names and not options.sheets
    ]
    for name in names:
        table = tables[name]
        layout = replace(table.layout, workbook=source.data, sheets=list(grids))
        yield replace(table, sheet=name, layout=layout, passed_over=[*table.passed_over, *passed])
        passed = []


def _with_questions(tables: dict[str, Table], options: ReadOptions) -> list[str]:
    ranks = {
        name: _rank(table, name, not position, options)
        for position, (name, table) in enumerate(tables.items())
        if len(table.rows)
    }
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1 and ranks[best[0]] != _YES:
        names = " and ".join(map(repr, best))
        raise CorpusError(f"the sheets {names} could each hold the questions. Choose with `sheet`.")
    return best


def _rank(table: Table, name: str, is_first: bool, options: ReadOptions) -> int:
    """Whether a sheet holds questions. A cover page or a legend may have sentences too."""
    chosen = options.question_column
    if chosen is not None and not is_position(chosen):
        return _YES if QUESTION.matches(table.header, chosen) else _NO
    sample = sample_of(table)
    ranks = [_NO]
    for position in question_columns(table.header, sample):
        cells, heading = sample[position], table.header[position]
        is_named, asking = QUESTION.is_name(heading), share(asks, cells)
        if _FRONT_MATTER.search(name) or is_remark_name(heading):
            is_sure = asking > 0.6 or (is_named and asking > 0)
        else:
            # "Interview questions" alone may be a cover's title, and a cover comes first.
            is_prose = share(lambda cell: is_phrase(cell, 3), cells) > 0.6
            is_listed = (is_named or is_prose) and not is_first
            is_sure = asking > 0.3 or is_listed or (is_named and (asking > 0 or len(sample) > 1))
        ranks.append(_YES if is_sure and any(map(is_phrase, cells)) | (asking > 0) else _PERHAPS)
    return max(ranks)


def _first_words(grid: Grid) -> str:
    return " ".join(map(cell_text, grid[0][1])).strip()
