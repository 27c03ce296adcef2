"""Write a table as CSV, TSV, Excel, JSON, JSON Lines or Parquet."""

import codecs
import datetime
import gzip
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from corpora.atomic import replacing
from corpora.cells import cell_text
from corpora.columns import distinct_names
from corpora.errors import CorpusError
from corpora.formats.formulas import guard
from corpora.formats.workbook_writer import write_workbook
from corpora.table import Column, Table, texts_of, values_of

_BATCH = 65_536
_C1_CONTROL = re.compile(b"\xc2[\x80-\x9f]")
_JSON = msgspec.json.Encoder(enc_hook=cell_text, decimal_format="number")

Writer = Callable[[Table, BinaryIO], None]


def write_table(table: Table, path: Path) -> None:
    write = writer_for(path)
    with replacing(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                write(table, cast(BinaryIO, packed))
        else:
            write(table, file)


def writer_for(path: Path) -> Writer:
    writers: dict[str, Writer] = {
        ".csv": partial(write_delimited, delimiter=",", for_excel=True),
        ".tsv": partial(write_delimited, delimiter="\t", for_excel=True),
        ".xlsx": write_workbook,
        ".json": _write_json,
        ".jsonl": write_json_lines,
        ".parquet": _write_parquet,
    }
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in writers:
        raise CorpusError(f"Cannot tell the format of {path}. End it in: {', '.join(writers)}.")
    return writers[suffix]


def write_delimited(table: Table, file: BinaryIO, *, delimiter: str, for_excel: bool) -> None:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    file.write(codecs.BOM_UTF8 * for_excel)
    marks = ('"', "", delimiter, "\r\n" if for_excel else "\n")
    quote, nothing, between, ending = (pa.scalar(mark, pa.large_string()) for mark in marks)

    # Arrow's own writer quotes every text cell, and Python's takes four times as long.
    def cells(column: Column) -> Column:
        if not isinstance(column, list) and pa.types.is_floating(column.type):
            return column.cast(pa.large_string()).fill_null("")
        texts = guard(texts_of(column))
        awkward = pc.match_substring_regex(texts, f'["\r\n;{delimiter}\t]')
        if not pc.any(awkward).as_py():
            return texts
        doubled = pc.replace_substring(texts, '"', '""')
        return pc.if_else(
            awkward, pc.binary_join_element_wise(quote, doubled, quote, nothing), texts
        )

    for columns in [[[name] for name in table.header], *_batches(table)]:
        lines = pc.binary_join_element_wise(*map(cells, columns), between)
        block = pa.LargeListArray.from_arrays(
            [0, len(lines)], pa.chunked_array(lines).combine_chunks()
        )
        file.writelines([pc.binary_join(block, ending)[0].as_buffer(), ending.as_buffer()])


def write_json_lines(table: Table, file: BinaryIO) -> None:
    for records in _records(table):
        # JSON allows these control characters unescaped, but a terminal would obey them.
        lines = _JSON.encode_lines(records)
        file.write(_C1_CONTROL.sub(lambda found: b"\\u%04x" % found[0][1], lines))


def _write_json(table: Table, file: BinaryIO) -> None:
    lines = (_JSON.encode(record) for records in _records(table) for record in records)
    file.write(b"[\n" + b",\n".join(lines) + b"\n]\n")


def _write_parquet(table: Table, file: BinaryIO) -> None:
    import pyarrow.parquet

    def typed(column: Column) -> Column:
        if not isinstance(column, list):
            return column
        kinds = set(map(type, column)) - {type(None)}
        plain = len(kinds) == 1 and kinds <= {str, bool, float, datetime.date, datetime.datetime}
        whole = kinds == {int} and all(abs(cell or 0) < 2**63 for cell in column)
        return pa.array(column) if plain or whole else texts_of(column)

    columns = list(map(typed, table.columns))
    pyarrow.parquet.write_table(pa.table(columns, distinct_names(table.header)), file)


def _batches(table: Table) -> Iterator[list[Column]]:
    for start in range(0, len(table.rows), _BATCH):
        yield [column[start : start + _BATCH] for column in table.columns]


def _records(table: Table) -> Iterator[list[dict[str, Any]]]:
    names = distinct_names(table.header)
    for columns in _batches(table):
        yield [
            dict(zip(names, row, strict=True)) for row in zip(*map(values_of, columns), strict=True)
        ]
