"""Give tables from several files or sheets the same columns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from corpora.columns import distinct_names
from corpora.table import Column, Table, values_of
from corpora.writer.spool import spooled

# A column is known by its name, and by how many of that name come before it. The questions are
# one column, whatever each file calls it.
Key = tuple[str, int]
_QUESTIONS: Key = ("", -1)


def lined_up(tables: Iterable[Table]) -> Iterator[Table]:
    """Each table with the columns of all, after `source` and `sheet` where those differ."""
    with spooled(tables) as spool:
        names: dict[Key, str] = {}
        types: dict[Key, set[Any]] = {}
        places, shapes = set(), set()
        for table in spool:
            places.add((table.source, table.sheet))
            shapes.add((*table.header, *map(_type_of, table.columns)))
        if len(places) <= 1 and len(shapes) <= 1:
            yield from spool
            return

        for table in spool:
            for key, name, column in zip(_keys(table), table.header, table.columns, strict=True):
                names.setdefault(key, name)
                types.setdefault(key, set()).add(_type_of(column))
        origins = origin_columns(places)
        header = [*distinct_names(origins, list(names.values())), *names.values()]
        question = len(origins) + list(names).index(_QUESTIONS) + 1
        for number, table in enumerate(spool):
            own, size = dict(zip(_keys(table), table.columns, strict=True)), len(table.rows)
            columns = [pa.repeat(pa.scalar(getattr(table, o), pa.string()), size) for o in origins]
            columns += [_conformed(own.get(key), types[key], size) for key in names]
            yield replace(
                table,
                header=header,
                columns=columns,
                options=replace(table.options, question_column=str(question)),
                continues=number > 0,
                layout=replace(table.layout, workbook=None),
            )


def origin_columns(places: Iterable[tuple[str, str | None]]) -> list[str]:
    """Which of "source" and "sheet" it takes to say where rows from these places came from."""
    distinct = set(places)
    several_files = len({source for source, _ in distinct}) > 1
    several_sheets = len(distinct) > 1 and any(sheet for _, sheet in distinct)
    return ["source"] * several_files + ["sheet"] * several_sheets


def _keys(table: Table) -> list[Key]:
    question, seen = table.question_position(), dict.fromkeys(table.header, 0)
    keys = []
    for position, name in enumerate(table.header):
        keys.append(_QUESTIONS if position == question else (name, seen[name]))
        seen[name] += position != question
    return keys


def _type_of(column: Column) -> Any:
    return None if isinstance(column, list) else column.type


def _conformed(column: Column | None, types: set[Any], size: int) -> Column:
    """An Arrow array if every table has the same type here, or else cells of their own types."""
    if len(types) == 1 and None not in types:
        return pa.nulls(size, *types) if column is None else column
    return [None] * size if column is None else values_of(column)
