"""Several tables as one: a file's batches, a workbook's sheets, or the tables of several files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from corpora.columns import CATEGORY, QUESTION, Role, distinct_names
from corpora.errors import CorpusError
from corpora.table import Column, Table, values_of

_ORIGINS = ("source", "sheet")
_Key = Role | str  # the questions and the categories are one column each, whatever they are called


def join(tables: Iterable[Table]) -> Table:
    """All the rows in one table, with the columns that `Alignment` gives them."""
    parts = list(tables)
    if len(parts) == 1:
        return parts[0]
    if not all(part.continues and part.header == parts[0].header for part in parts[1:]):
        parts = list(map(Alignment(parts).fit, parts))
    return replace(
        parts[0],
        columns=list(map(_stacked, zip(*(part.columns for part in parts), strict=True))),
        rows=np.concatenate([np.asarray(part.rows, np.int64) for part in parts]).data,
        source=", ".join(dict.fromkeys(part.source for part in parts)),
        sheet=parts[0].sheet if len({part.sheet for part in parts}) == 1 else None,
        guess="; ".join(part.guess for part in parts if part.guess),
        passed_over=[item for part in parts for item in part.passed_over],
        groups=_per_row(parts, "groups"),
        asked_by=_per_row(parts, "asked_by"),
    )


class Alignment:
    """The columns of several tables, after `source` and `sheet` where those differ.

    It looks at each table once and keeps none, so they may be more than fit in memory.
    """

    def __init__(self, tables: Iterable[Table]) -> None:
        self._names: dict[_Key, str] = {}
        self._types: dict[_Key, set[Any]] = {}
        self._doubtful: set[_Key] = set()  # columns that could each hold the category
        places = set()
        for table in tables:
            places.add((table.source, table.sheet))
            keys = _keys(table)
            self._doubtful |= {keys[i] for i in _rival_categories(table)}
            for key, name, column in zip(keys, table.header, table.columns, strict=True):
                self._names.setdefault(key, name)
                kind = None if name in table.layout.label_names else getattr(column, "type", None)
                self._types.setdefault(key, set()).add(kind)
        self._origins = origin_columns(places)

    def fit(self, table: Table) -> Table:
        """One of the tables, with the columns and types of all."""
        size, own = len(table.rows), {key: i for i, key in enumerate(_keys(table))}
        columns = [pa.repeat(_as_scalar(getattr(table, name)), size) for name in self._origins]
        for key, kinds in self._types.items():
            if len(kinds) == 1 and None not in kinds:
                columns.append(table.columns[own[key]] if key in own else pa.nulls(size, *kinds))
            else:
                columns.append(table.named_cells(own[key]) if key in own else [None] * size)
        names = list(self._names.values())
        positions = {key: i for i, key in enumerate(self._names, start=len(self._origins))}
        categories = [i for key, i in positions.items() if key is CATEGORY or key in self._doubtful]
        category_column = None if categories else table.options.category_column
        return replace(
            table,
            header=[*distinct_names(self._origins, names), *names],
            columns=columns,
            options=replace(table.options, question_column=None, category_column=category_column),
            guessed={QUESTION.noun: [positions[QUESTION]], CATEGORY.noun: categories},
            layout=replace(table.layout, workbook=None, positions=(), label_names={}),
        )


def origin_columns(places: Iterable[tuple[str, str | None]]) -> list[str]:
    """Which of "source" and "sheet" it takes to say where rows from these places came from."""
    distinct = set(places)
    several_files = len({source for source, _ in distinct}) > 1
    several_sheets = len(distinct) > 1 and any(sheet for _, sheet in distinct)
    return ["source"] * several_files + ["sheet"] * several_sheets


def _as_scalar(name: str | None) -> pa.Scalar:
    """A file's name need not be Unicode."""
    return pa.scalar(name and name.encode(errors="replace").decode(), pa.string())


def _keys(table: Table) -> list[_Key]:
    roles = {table.question_position(): QUESTION}
    try:
        if not _rival_categories(table) and (category := table.category_position()) is not None:
            roles.setdefault(category, CATEGORY)
    except CorpusError:
        if table.options.category_column not in _ORIGINS:  # which only the joined table has
            raise
    others = iter(distinct_names([name for i, name in enumerate(table.header) if i not in roles]))
    return [roles.get(position) or next(others) for position in range(len(table.header))]


def _rival_categories(table: Table) -> Sequence[int]:
    """Two such columns are an error only for those who ask for the categories."""
    found = table.guessed.get(CATEGORY.noun, CATEGORY.matches(table.header, None))
    return found if len(found) > 1 and table.options.category_column is None else ()


def _stacked(columns: Sequence[Column]) -> Column:
    if any(isinstance(column, list) for column in columns):
        return [cell for column in columns for cell in values_of(column)]
    return pa.chunked_array([chunk for c in columns for chunk in getattr(c, "chunks", [c])])


def _per_row(parts: list[Table], name: str) -> list[Any] | None:
    if all(getattr(part, name) is None for part in parts):
        return None
    return [value for part in parts for value in getattr(part, name) or [None] * len(part.rows)]
