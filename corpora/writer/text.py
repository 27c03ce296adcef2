"""CSV, TSV, JSON and JSON Lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from corpora.cells import cell_text
from corpora.columns import distinct_names
from corpora.formats.formulas import guard
from corpora.table import Column, Table, texts_of, values_of

_BATCH = 65_536
_C1_CONTROL = re.compile(b"\xc2[\x80-\x9f]")
_JSON = msgspec.json.Encoder(enc_hook=cell_text, decimal_format="number")


def write_delimited(
    tables: Iterable[Table], file: BinaryIO, *, separator: str, for_excel: bool
) -> None:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    marks = ('"', "", separator, "\r\n" if for_excel else "\n")
    quote, nothing, between, ending = (pa.scalar(mark, pa.large_string()) for mark in marks)
    needs_quotes = rf'["\r\n;\t\x{{{ord(separator):x}}}]'

    # Arrow's own writer quotes every text cell, and Python's takes three times as long.
    def cells(column: Column) -> Column:
        if not isinstance(column, list) and _is_number(column.type):
            return column.cast(pa.large_string()).fill_null("")
        texts = guard(texts_of(column))
        awkward = pc.match_substring_regex(texts, needs_quotes)
        if not pc.any(awkward).as_py():
            return texts
        doubled = pc.replace_substring(texts, '"', '""')
        return pc.if_else(
            awkward, pc.binary_join_element_wise(quote, doubled, quote, nothing), texts
        )

    def write(columns: list[Column]) -> None:
        lines = pc.binary_join_element_wise(*map(cells, columns), between)
        block = pa.LargeListArray.from_arrays(
            [0, len(lines)], pa.chunked_array(lines).combine_chunks()
        )
        file.writelines([pc.binary_join(block, ending)[0].as_buffer(), ending.as_buffer()])

    for number, table in enumerate(tables):
        if number == 0:
            file.write(codecs.BOM_UTF8 * for_excel)
            write([[name] for name in table.header])
        for columns in _batches(table):
            write(columns)


def write_json_lines(tables: Iterable[Table], file: BinaryIO) -> None:
    """An object a line. The tables need not share their columns."""
    for records in _records(tables):
        # JSON allows these control characters unescaped, but a terminal would obey them.
        lines = _JSON.encode_lines(records)
        file.write(_C1_CONTROL.sub(lambda found: b"\\u%04x" % found[0][1], lines))


def write_json(tables: Iterable[Table], file: BinaryIO) -> None:
    """A list of objects, one to a line."""
    file.write(b"[")
    for number, records in enumerate(_records(tables)):
        file.write((b",\n" if number else b"\n") + b",\n".join(map(_JSON.encode, records)))
    file.write(b"\n]\n")


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _json_values(column: Column) -> list[Any]:
    """Some tools store text in Parquet as bytes, which JSON would spell in Base64."""
    if isinstance(column, list) or column.type not in (pa.binary(), pa.large_binary()):
        return values_of(column)
    return [None if cell is None else cell_text(cell) for cell in values_of(column)]


def _batches(table: Table) -> Iterator[list[Column]]:
    for start in range(0, len(table.rows), _BATCH):
        yield [column[start : start + _BATCH] for column in table.columns]


def _records(tables: Iterable[Table]) -> Iterator[list[dict[str, Any]]]:
    for table in tables:
        names = distinct_names(table.header)
        for columns in _batches(table):
            rows = zip(*map(_json_values, columns), strict=True)
            yield [dict(zip(names, row, strict=True)) for row in rows]
