"""A file that names the categories, and perhaps says what each is about."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from corpora.errors import CorpusError, naming
from corpora.labels import label_key
from corpora.options import NO_COLUMN, ReadOptions
from corpora.source import Source, suffix_of
from corpora.table import texts_of
from interview_qa.interviews.reading import read_tables
from interview_qa.storage.container import Location

_LINE = re.compile(r"\s*(?:[-*\u2022]|\d+[.)])?\s*(.*?)(?:(?::|\t| [-\u2013\u2014=] )(.*))?")
_NAME = re.compile(r"(name|categor|label|intent|competenc)(y|ies|s)?")
_SENTENCE = re.compile(r"(description|definition)s?")
_TEXT, _NESTED = ("", ".txt", ".md"), (".json", ".yml", ".yaml")


def read_descriptions(source: Location) -> dict[str, str]:
    """From lines of "name: sentence", a mapping or list in JSON or YAML, or a table's columns."""
    suffix = suffix_of(str(source))
    if suffix in _TEXT + _NESTED:
        with naming(str(source)):
            rows = list((_lines if suffix in _TEXT else _entries)(_text_of(source)))
    else:
        rows = list(_cells(source))
    rows = [row for row in rows if any(map(str.strip, row))]
    header = list(map(label_key, rows[0])) if rows else []
    names, sentences = (
        [i for i, cell in enumerate(header) if p.fullmatch(cell)] for p in (_NAME, _SENTENCE)
    )
    descriptions: dict[str, list[str]] = {}
    for row in rows[1:] if names or sentences else rows:
        name = row[first := names[0] if names else 0].strip()
        said = [row[i] for i in sentences or range(len(row)) if i != first]
        descriptions.setdefault(name, []).extend(filter(None, map(str.strip, said)))
    if not descriptions:
        raise CorpusError(f"{source}: it names no category.")
    return {name: " ".join(texts) for name, texts in descriptions.items()}


def _text_of(source: Location) -> str:
    try:
        with Path(source).open("rb") as file:
            return Source(file, str(source), ReadOptions()).text
    except OSError as error:
        raise CorpusError(f"cannot read it: {error.strerror}.") from error


def _lines(text: str) -> Iterator[list[str]]:
    for line in text.splitlines():
        if not line.startswith("#") and (found := _LINE.fullmatch(line.replace("**", ""))):
            yield list(found.groups(""))


def _entries(text: str) -> Iterator[list[str]]:
    """JSON is YAML too. Every value is read as text, so that "no" stays a name."""
    try:
        data = yaml.load(text.expandtabs(), yaml.BaseLoader) or []
    except (yaml.YAMLError, RecursionError) as error:
        raise CorpusError(f"cannot read it: {' '.join(str(error).split())}.") from error
    if isinstance(data, dict) and list(map(type, data.values())) in ([list], [dict]):
        (data,) = data.values()  # a wrapper, such as "categories"
    rows: list[Any] = list(data.items()) if isinstance(data, dict) else [[name] for name in data]
    if rows and all(isinstance(entry, dict) for entry in data):
        rows = [list(data[0]), *([entry.get(key, "") for key in data[0]] for entry in data)]
    for row in rows:
        if isinstance(data, str) or not all(isinstance(cell, str) for cell in row):
            raise CorpusError("expected each category's name, and a sentence for it.")
        yield ["" if cell == "null" else cell for cell in row]


def _cells(source: Location) -> Iterator[list[str]]:
    options = ReadOptions(question_column="1", category_column=NO_COLUMN)
    for table in read_tables([source], options):
        if table.layout.header_row and not table.continues:
            yield list(table.header)
        yield from map(list, zip(*(texts_of(c).to_pylist() for c in table.columns), strict=True))
