"""The one way in for every file of questions."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from corpora.datasets import named
from corpora.errors import CorpusError
from corpora.formats import format_of
from corpora.options import ReadOptions
from corpora.source import STANDARD_INPUT, Source, read_bytes
from corpora.table import Table, naming

if TYPE_CHECKING:
    from corpora.blocks import Document


def read_parts(
    source: str | os.PathLike[str], options: ReadOptions
) -> Iterator["Table | Document"]:
    """The tables and documents of a file, a folder, a named corpus or standard input ("-")."""
    name = os.fspath(source)
    shown = "standard input" if name == STANDARD_INPUT else name
    with naming(shown):
        if named.is_named(source):
            yield replace(named.read_named(name, options.split), source=name)
            return
        if options.split is not None:
            raise CorpusError(f"only named corpora have splits: {', '.join(named.NAMES)}.")
        data = read_bytes(name)
    yield from parse_parts(data, shown, options)


def parse_parts(data: bytes, name: str, options: ReadOptions) -> Iterator["Table | Document"]:
    """The tables and documents of a file that is already in memory."""
    with naming(name):
        source = Source(data, name, options)
        for part in format_of(source).read(source):
            if not isinstance(part, Table):
                yield part
            elif len(part.rows) or data.startswith(b"PAR1"):
                yield replace(part, source=name, options=options)
            else:
                raise CorpusError("it is empty of questions.")


def read_corpus(
    source: str | os.PathLike[str],
    *,
    question_column: str | None = None,
    category_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
) -> pd.DataFrame:
    """Question, category and the other columns of a file or a named corpus, all as text.

    A missing question or category is an empty string.
    """
    options = ReadOptions(
        question_column=question_column,
        category_column=category_column,
        sheet=sheet,
        encoding=encoding,
        split=split,
    )
    return read_table(source, options).to_corpus()


def read_table(source: str | os.PathLike[str], options: ReadOptions) -> Table:
    return _only_table(read_parts(source, options))


def parse_table(data: bytes, name: str, options: ReadOptions) -> Table:
    return _only_table(parse_parts(data, name, options))


def _only_table(parts: Iterator["Table | Document"]) -> Table:
    (table,) = parts
    if not isinstance(table, Table):
        raise CorpusError("It is a document, not a table.")
    return table
