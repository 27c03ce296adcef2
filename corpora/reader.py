"""The one way in for every file of questions."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from corpora.datasets import named
from corpora.errors import CorpusError
from corpora.formats import lines
from corpora.formats.delimited import NO_DELIMITER, find_delimiter, read_delimited
from corpora.formats.records import read_json, read_parquet
from corpora.formats.sheets import read_workbook
from corpora.options import ReadOptions
from corpora.source import STANDARD_INPUT, decode, gunzip, read_bytes
from corpora.table import Table, naming

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_START = b"PAR1"
_OTHER_STARTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x7fELF", b"{\\rtf", b"SQLite format")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[\["{])')
_RASA_START = re.compile(r"^nlu:\s*$", re.MULTILINE)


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
    name = os.fspath(source)
    shown = "standard input" if name == STANDARD_INPUT else name
    with naming(shown):
        if named.is_named(source):
            return replace(named.read_named(name, options.split), source=name)
        if options.split is not None:
            raise CorpusError(f"only named corpora have splits: {', '.join(named.NAMES)}.")
        data = read_bytes(name)
    return parse_table(data, shown, options)


def parse_table(data: bytes, name: str, options: ReadOptions) -> Table:
    """The format follows from the content, and where that cannot tell, from the name."""
    with naming(name):
        table = _parse(gunzip(data), Path(name.lower().removesuffix(".gz")).suffix, options)
        may_be_empty = data.startswith(_PARQUET_START)  # as one part of a data set
        if not (len(table.rows) or may_be_empty):
            raise CorpusError("it is empty of questions.")
    return replace(table, source=name, options=options)


def _parse(data: bytes, suffix: str, options: ReadOptions) -> Table:
    if data.startswith(_WORKBOOK_STARTS):
        return read_workbook(data, options)
    if data.startswith(_PARQUET_START):
        return read_parquet(data)
    if data.startswith(_OTHER_STARTS) or (data and suffix in (".xlsx", ".ods", ".parquet")):
        raise CorpusError("it is damaged, or not a kind of file that holds a list of questions.")
    text = decode(data, options.encoding)
    if suffix in (".md", ".markdown"):
        from corpora.formats.markdown import read_markdown

        return read_markdown(text, options)
    if suffix in (".yml", ".yaml") or (not suffix and _RASA_START.search(text[:2000])):
        from corpora.formats.yaml import read_yaml

        return read_yaml(text, options)
    is_csv = suffix in (".csv", ".tsv")
    if suffix in (".json", ".jsonl", ".ndjson") or (not is_csv and _JSON_START.match(text)):
        return read_json(text, options)
    first = [line for _, line in lines.numbered_lines(text[:4000])[:3]]
    if not is_csv and any(map(lines.FASTTEXT_LABEL.search, first)):
        return lines.read_fasttext(text)
    if not is_csv and first and all(map(lines.TREC_LINE.fullmatch, first[:2])):
        return lines.read_trec(text)
    is_list = not is_csv and any(map(lines.MARKER.match, first))
    delimiter = None if is_list else find_delimiter(text, options)
    if delimiter or is_csv:
        return read_delimited(text, delimiter or NO_DELIMITER, options)
    return lines.read_list(text)
