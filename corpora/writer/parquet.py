"""Parquet, where a column has one type, which is declared before its first row."""

import datetime
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from corpora.columns import distinct_names
from corpora.table import Column, Table, texts_of
from corpora.writer.spool import spooled

_MOMENT = pa.timestamp("us")
_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)


def write_parquet(tables: Iterable[Table], file: BinaryIO) -> None:
    """Cells from a sheet or JSON get the type that holds them all, or else are written as text."""
    with _with_schema(iter(tables)) as (batches, schema), pq.ParquetWriter(file, schema) as writer:
        for table in batches:
            columns = list(map(_array, table.columns, schema.types))
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))


@contextmanager
def _with_schema(tables: Iterator[Table]) -> Iterator[tuple[Iterable[Table], pa.Schema]]:
    first = next(tables)

    def schema(types: Iterable[pa.DataType]) -> pa.Schema:
        fields = zip(distinct_names(first.header), types, strict=True)
        return pa.schema(fields, dict(first.layout.metadata) or None)

    if not any(isinstance(column, list) for column in first.columns):
        yield chain([first], tables), schema(column.type for column in first.columns)
        return
    with spooled(chain([first], tables)) as spool:
        types = [pa.null()] * len(first.header)
        for table in spool:
            types = list(map(_widened, table.columns, types))
        for table in spool:
            types = list(map(_checked, table.columns, types))
        yield spool, schema(types)


def _widened(column: Column, kind: pa.DataType) -> pa.DataType:
    if not isinstance(column, list):
        return column.type
    with suppress(*_MISFITS):
        kinds = {kind, pa.infer_type(_plain(column) or [None])}
        if _MOMENT in kinds or datetime.datetime in map(type, column):  # some days have a time
            kinds = {_MOMENT if each == pa.date32() else each for each in kinds}
        schemas = [pa.schema([("", each)]) for each in kinds]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    return pa.string()


def _checked(column: Column, kind: pa.DataType) -> pa.DataType:
    """The type, if Parquet has it and gives these cells back. Arrow would make true into 1.0."""
    if not isinstance(column, list) or kind == pa.string():
        return kind
    with suppress(*_MISFITS):
        pq.write_table(pa.schema([("", kind)]).empty_table(), pa.MockOutputStream())
        if _same(_plain(column), _array(column, kind).to_pylist()):
            return kind
    return pa.string()


def _array(column: Column, kind: pa.DataType) -> Column:
    if not isinstance(column, list):
        return column
    if kind == pa.string():
        return pa.array(texts_of(column).to_pylist(), kind, mask=[cell is None for cell in column])
    return pa.array(map(_moment, column) if kind == _MOMENT else _plain(column), kind)


def _plain(cell: Any) -> Any:
    """Numbers as the types that Arrow expects, where no digit is lost."""
    if isinstance(cell, list):
        return list(map(_plain, cell))
    if isinstance(cell, dict):
        return {key: _plain(value) for key, value in cell.items()}
    if isinstance(cell, Decimal) and Decimal(repr(float(cell))) == cell:
        return float(cell)
    return Decimal(cell) if type(cell) is int and abs(cell) >= 2**63 else cell


def _moment(cell: Any) -> Any:
    return datetime.datetime.combine(cell, datetime.time()) if type(cell) is datetime.date else cell


def _same(given: Any, back: Any) -> bool:
    if isinstance(given, dict) and isinstance(back, dict):  # Arrow fills in absent keys
        return all(_same(given.get(key), back.get(key)) for key in given | back)
    if isinstance(given, list) and isinstance(back, list):
        return len(given) == len(back) and all(map(_same, given, back))
    equal = _moment(given) == _moment(back) or (given != given and back != back)
    return bool(equal) and isinstance(given, bool) == isinstance(back, bool)
