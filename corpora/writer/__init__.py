"""Write tables as CSV, TSV, Excel, JSON, JSON Lines or Parquet, a batch at a time."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from corpora.atomic import replacing
from corpora.errors import CorpusError
from corpora.table import Table
from corpora.writer.lining_up import lined_up
from corpora.writer.text import write_delimited, write_json, write_json_lines

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")


def write_table(table: Table, path: Path) -> None:
    """Write one table, as `write_file` does."""
    write_file([table], path)


def write_file(tables: Iterable[Table], path: Path) -> None:
    """Write in the format that the path ends in. The file appears whole or not at all."""
    with replacing(path) as file:
        write_tables(tables, file, path.name)


def write_tables(tables: Iterable[Table], file: BinaryIO, name: str) -> None:
    """Write any tables as one file, in the format that the name ends in.

    In a workbook the sheets of one source stay apart, in a copy of the workbook that they came
    from if there is one. Any other tables are lined up as one.
    """
    write_batches(tables if suffix_of(name) == ".xlsx" else lined_up(tables), file, name)


def write_batches(tables: Iterable[Table], file: BinaryIO, name: str) -> None:
    """As `write_tables`, without the wait, for tables that are known to be lined up."""
    suffix, rest = suffix_of(name), iter(tables)
    first = next(rest, None) or Table.of_questions([])
    tables = chain([first], rest)
    with _packing(file, name) as packed:
        if suffix == ".xlsx":
            from corpora.writer.workbook import write_workbook

            write_workbook(tables, packed)
        elif suffix == ".parquet":
            from corpora.writer.parquet import write_parquet

            write_parquet(tables, packed)
        elif suffix == ".json":
            write_json(tables, packed)
        elif suffix == ".jsonl":
            write_json_lines(tables, packed)
        else:
            separator = "\t" if suffix == ".tsv" else _separator_of(first)
            write_delimited(tables, packed, separator=separator, for_excel=True)


def can_write(name: str) -> bool:
    """Whether the name ends in one of `SUFFIXES`, before any .gz."""
    return _suffix(name) in SUFFIXES


def suffix_of(name: str) -> str:
    """Which of `SUFFIXES` the name ends in, before any .gz."""
    if (suffix := _suffix(name)) not in SUFFIXES:
        raise CorpusError(f"Cannot tell the format of {name}. End it in: {', '.join(SUFFIXES)}.")
    return suffix


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _separator_of(table: Table) -> str:
    """The input's, unless it was a tab in a file that did not call itself CSV."""
    separator = table.layout.separator or ","
    return "," if separator == "\t" and _suffix(table.source) != ".csv" else separator


@contextmanager
def _packing(file: BinaryIO, name: str) -> Iterator[BinaryIO]:
    if name.lower().endswith(".gz"):
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            yield cast(BinaryIO, packed)
    else:
        yield file
