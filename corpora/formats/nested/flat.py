"""Nested values that are really a flat table: objects with the same fields, or lists as rows."""

from collections import Counter
from itertools import chain, zip_longest
from typing import Any

from corpora.columns import QUESTION, distinct_names
from corpora.errors import CorpusError
from corpora.formats.grid import grid_of, table_of_grid
from corpora.formats.nested.values import (
    MAX_FIELDS,
    Object,
    first_texts,
    is_flat,
    rows_of_columns,
)
from corpora.meaning.header import SAMPLE_ROWS
from corpora.meaning.kinds import asks
from corpora.meaning.roles import question_columns
from corpora.meaning.settling import settle
from corpora.options import ReadOptions
from corpora.table import Table


def question_field(items: list[Any]) -> str | None:
    """The field in which a list's objects have their questions, if they agree on one."""
    objects = [item for item in items[:SAMPLE_ROWS] if isinstance(item, dict)]
    counts = Counter(key for item in objects for key in item)
    shared = [key for key, count in counts.items() if count > max(1, len(objects) / 2)]
    shared = [key for key in shared if is_flat(item.get(key) for item in objects)]
    if not any(map(QUESTION.is_name, shared)):
        are_alike = set(counts.values()) == {len(objects)}
        if not (are_alike and len(shared) == len(counts) > 1):
            return None
    found = question_columns(
        shared, [first_texts([item.get(key) for item in objects]) for key in shared]
    )
    return shared[found[0]] if len(found) == 1 else None


def table_of_lists(items: list[Any], options: ReadOptions) -> Table | None:
    """Lists such as [question, category] as a table; None if they are just lists of questions."""
    if not (items and all(isinstance(item, list) for item in items)):
        return None
    width = max(map(len, items))
    if width < 2 or not all(map(_is_cell, chain.from_iterable(items))):
        return None
    table = table_of_grid(grid_of([item[:MAX_FIELDS] for item in items]), options)
    is_named = table.layout.header_row and QUESTION.matches(table.header, options.question_column)
    asking = sum(any(map(asks, first_texts(cells))) for cells in zip_longest(*items[:SAMPLE_ROWS]))
    is_rows = (
        asking < 2 and (len(items) > 1 or width == 2) and (asking or not table.layout.header_row)
    )
    if not (is_named or options.question_column or is_rows):
        return None
    if width > MAX_FIELDS:
        raise CorpusError(f"a row has over {MAX_FIELDS:,} fields.")
    return table


def records_of(value: Any, options: ReadOptions) -> list[Object] | None:
    """A table that is written by columns, or with lists for rows, as an object for each row."""
    if isinstance(value, dict):
        return rows_of_columns(value, options.question_column)
    if (table := table_of_lists(value, options)) is None:
        return None
    table = settle(table)
    if len(table.guessed[QUESTION.noun]) != 1:
        return None
    names = distinct_names(table.header)
    return [dict(zip(names, row, strict=True)) for row in zip(*table.columns, strict=True)]


def _is_cell(value: Any) -> bool:
    """A list of labels is one too."""
    if isinstance(value, list):
        return is_flat(value) and not any(map(asks, first_texts(value)))
    return not isinstance(value, dict)
