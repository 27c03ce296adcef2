"""Give tables from several files or sheets the same columns, without holding them all."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpora.joining import Alignment
from corpora.table import Table
from corpora.writer.spool import spooled


def lined_up(tables: Iterable[Table]) -> Iterator[Table]:
    """The tables as batches of one, after `source` and `sheet` columns where those differ."""
    with spooled(tables) as spool:
        if len(set(map(_shape, spool))) <= 1:
            yield from spool
            return
        alignment = Alignment(spool)
        for number, table in enumerate(spool):
            yield replace(alignment.fit(table), continues=number > 0)


def _shape(table: Table) -> tuple[object, ...]:
    types = (getattr(column, "type", None) for column in table.columns)
    return table.source, table.sheet, *table.header, *types
