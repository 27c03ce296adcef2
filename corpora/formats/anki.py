"""Anki's text export, whose first lines say what its columns are."""

import html
import re
from collections.abc import Iterator

from corpora.columns import CATEGORY, QUESTION
from corpora.formats.csv_records import Records
from corpora.formats.delimiter import find_delimiter
from corpora.meaning.header import columns_of
from corpora.source import Source
from corpora.table import Layout, Table, texts_of

_SETTING = re.compile(r"#([a-z ]+):([^\r\n]*)(?:\r\n?|\n|\Z)")
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_CLOZE = re.compile(r"\{\{c\d+::([^{}]*?)(?:::[^{}]*)?\}\}")
_BREAK = re.compile(r"</?(?:br|div|p|li|tr|td|h\d)\b[^<>]*>|\[sound:[^\[\]]*\]", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read(source: Source) -> Iterator[Table]:
    """A card's front is the question, its back the answer, and its deck or tags the category."""
    text, settings, start, line = source.text, {}, 0, 1
    while setting := _SETTING.match(text, start):
        settings[setting[1]], start, line = setting[2], setting.end(), line + 1
    declared = settings.get("separator", "")
    delimiter = _SEPARATORS.get(declared.strip().lower()) or declared[:1].strip('"')
    delimiter = delimiter or find_delimiter(text[start:], source.options) or "\t"
    records = []
    for record in Records(iter(()), delimiter, line).of(text[start:].encode()):
        records.append(record)
        source.options.check_rows(len(records))
    if not records:
        return
    columns = [list(cells) for cells in columns_of([cells for _, cells in records])]
    own = {value.strip(): key[:-7] for key, value in settings.items() if key.endswith(" column")}
    fields = [i for i in range(len(columns)) if str(i + 1) not in own]
    names = dict(zip(fields, ("question", "answer"), strict=False))
    header = [own.get(str(i + 1), names.get(i, f"field {i + 1}")) for i in range(len(columns))]
    for i in fields:
        columns[i] = [
            _plain(cell, settings.get("html", "").strip() == "true") for cell in columns[i]
        ]
    # One deck for the whole file says nothing; Anki separates a card's tags by spaces.
    sorters = [header.index(name) for name in ("deck", "tags") if name in header]
    category = [i for i in sorters if len(set(columns[i])) > 1][:1]
    cells = list(map(texts_of, columns))
    if [header[i] for i in category] == ["tags"]:
        cells[category[0]] = [tags.split() or None for tags in columns[category[0]]]
    yield Table(
        header,
        cells,
        [number for number, _ in records],
        layout=Layout(positions=range(1, len(header) + 1)),
        guessed={QUESTION.noun: fields[:1], CATEGORY.noun: category},
    )


def _plain(field: str, is_html: bool) -> str:
    field = _CLOZE.sub(r"\1", field)
    return (
        " ".join(html.unescape(_TAG.sub("", _BREAK.sub(" ", field))).split()) if is_html else field
    )
