"""JSON and JSON Lines."""

from collections.abc import Iterator

from corpora.formats.records import read_json
from corpora.source import Source
from corpora.table import Table


def read(source: Source) -> Iterator[Table]:
    yield read_json(source.text, source.options)
