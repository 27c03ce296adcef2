"""A file under review: its rows as the page shows them, and how it was read."""

import threading
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corpora.columns import distinct_names
from corpora.labels import unify_spellings
from corpora.options import NO_COLUMN, ReadOptions
from corpora.table import Table, texts_of
from interview_qa.errors import NOTICES
from interview_qa.interviews.reading import parse_tables
from interview_qa.labelling.store import Decision

READING_OPTIONS = (
    "sheet",
    "question_column",
    "category_column",
    "label_separator",
    "encoding",
    "interviewer",
)
LABELLED_BY = "labelled_by"
REVIEWER, FILE, MODEL = "reviewer", "file", "model"

_MOST_PASSED_OVER = 200  # pieces listed
_PIECE_LENGTH = 200

_lock = threading.Lock()  # Python's warning filters are shared by all threads


@dataclass(frozen=True)
class ReviewedFile:
    """Each list has an item for every row of the tables, in order."""

    name: str
    tables: list[Table]
    header: list[str]  # of the other columns
    questions: list[str]
    labels: list[Decision]  # the file's own
    cells: list[list[str]]
    notes: list[str]
    reading: dict[str, Any]

    def describe(self) -> dict[str, Any]:
        """As JSON data for the page."""
        numbers = (int(number) for table in self.tables for number in table.rows)
        rows = zip(numbers, self.questions, self.labels, self.cells, strict=True)
        passed = [piece for table in self.tables for piece in table.passed_over]
        return {
            "name": self.name,
            "header": self.header,
            "rows": [
                {
                    "row": number,
                    "question": question,
                    "category": labels[0] if labels else "",
                    "categories": labels,
                    "cells": cells,
                }
                for number, question, labels, cells in rows
            ],
            "guess": "; ".join(dict.fromkeys(filter(None, (t.guess for t in self.tables)))),
            "notes": self.notes,
            "n_passed_over": len(passed),
            "passed_over": [(at, text[:_PIECE_LENGTH]) for at, text in passed[:_MOST_PASSED_OVER]],
            "reading": self.reading,
        }


def context_of(files: Sequence[ReviewedFile]) -> dict[str, Any]:
    """Each row's `asked_by` and `groups`, which documents and transcripts have."""
    tables = [table for file in files for table in file.tables]
    roles = [role for table in tables for role in table.asked_by or [None] * len(table.rows)]
    groups = [
        group and f"{number} {group}"
        for number, table in enumerate(tables)
        for group in table.groups or [""] * len(table.rows)
    ]
    return {"asked_by": roles if any(roles) else None, "groups": groups if any(groups) else None}


def options_of(chosen: Mapping[str, Any], max_rows: int | None = None) -> ReadOptions:
    """The reading options among a request's parameters, or among those that a store kept."""
    given = {name: chosen.get(name) or None for name in READING_OPTIONS}
    return ReadOptions(**given, max_rows=max_rows)


def chosen_in(options: ReadOptions) -> dict[str, Any]:
    """The reading options that are set."""
    return {name: value for name in READING_OPTIONS if (value := getattr(options, name))}


def read_file(data: bytes, name: str, options: ReadOptions) -> ReviewedFile:
    """Notices go to the page and not to a log, since they can quote the file."""
    with _lock, warnings.catch_warnings(record=True) as notices:
        for kind in NOTICES:
            warnings.simplefilter("always", kind)
        tables = list(parse_tables(data, name, options))
        questions = [question for table in tables for question in table.questions().tolist()]
        labels = unified([label for table in tables for label in _labels_of(table)])
    others = list(map(_other_columns, tables))
    if len({table.sheet for table in tables}) > 1:
        for table, columns in zip(tables, others, strict=True):
            columns.setdefault("sheet", [table.sheet or ""] * len(table.rows))
    header = list(dict.fromkeys(name for columns in others for name in columns))
    cells = [
        [columns[name][row] if name in columns else "" for name in header]
        for table, columns in zip(tables, others, strict=True)
        for row in range(len(table.rows))
    ]
    notes = list(dict.fromkeys(str(n.message) for n in notices if issubclass(n.category, NOTICES)))
    return ReviewedFile(
        name, tables, header, questions, labels, cells, notes, _reading(tables, data)
    )


def unified(labels: Sequence[Decision]) -> list[Decision]:
    """The labels, with one spelling for each category."""
    names = iter(unify_spellings([name for label in labels for name in label or ()]))
    return [label and tuple(dict.fromkeys(next(names) for _ in label)) for label in labels]


def _labels_of(table: Table) -> list[Decision]:
    """A table's own labels. A row that an earlier review left out is still left out."""
    found = table.categories().tolist() if table.has_categories() else [""] * len(table.rows)
    return [
        (tuple(label) if isinstance(label, list) else (label,))
        if label
        else (() if origin == REVIEWER else None)
        for label, origin in zip(found, origins_of(table), strict=True)
    ]


def origins_of(table: Table) -> list[str]:
    """Who labelled each row, if the table says."""
    if LABELLED_BY not in table.header:
        return [""] * len(table.rows)
    return list(texts_of(table.columns[table.header.index(LABELLED_BY)]).to_pylist())


def choices_for(data: bytes, name: str, options: ReadOptions) -> dict[str, Any]:
    """What the page can offer for a file whose columns were not found."""
    anyhow = ReadOptions(
        question_column="1",
        category_column=NO_COLUMN,
        encoding=options.encoding,
        max_rows=options.max_rows,
    )
    return read_file(data, name, anyhow).reading | {"found": {}, "chosen": chosen_in(options)}


def _other_columns(table: Table) -> dict[str, list[str]]:
    taken = (table.question_position(), table.category_position())
    others = [position for position in range(len(table.header)) if position not in taken]
    names = distinct_names([table.header[position] for position in others])
    texts = (texts_of(table.columns[position]).to_pylist() for position in others)
    return dict(zip(names, texts, strict=True))


def _reading(tables: Sequence[Table], data: bytes) -> dict[str, Any]:
    """For each option: what the user chose, what the reader found, and what else is on offer."""
    first = tables[0]

    def names(positions: Iterable[int | None]) -> str:
        pairs = zip(tables, positions, strict=True)
        return _joined(table.header[at] for table, at in pairs if at is not None)

    turns = [
        (speaker, role)
        for table in tables
        if table.asked_by and "speaker" in table.header
        for speaker, role in zip(_other_columns(table)["speaker"], table.asked_by, strict=True)
    ]
    return {
        "chosen": chosen_in(first.options),
        "found": {
            "sheet": _joined(table.sheet for table in tables),
            "question_column": names(table.question_position() for table in tables),
            "category_column": names(table.category_position() for table in tables),
            "encoding": first.layout.encoding or ("ASCII" if data.isascii() else None),
            "interviewer": _joined(speaker for speaker, role in turns if role == "interviewer"),
        },
        "sheets": list(first.layout.sheets),
        "columns": list(dict.fromkeys(pair for table in tables for pair in _columns(table))),
        "speakers": list(dict.fromkeys(speaker for speaker, _ in turns if speaker)),
    }


def _columns(table: Table) -> list[tuple[str, str]]:
    """Each column's value as an option, and its title. A name that cannot tell gives way."""
    named = table.layout.header_row is not None
    return [
        (name, name) if named and name and table.header.count(name) == 1 else (str(n), name)
        for n, name in enumerate(table.header, 1)
    ]


def _joined(names: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))
