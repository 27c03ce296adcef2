"""Parquet."""

from collections.abc import Iterator

from corpora.formats.records import read_parquet
from corpora.source import Source
from corpora.table import Table


def read(source: Source) -> Iterator[Table]:
    yield read_parquet(source.data)
