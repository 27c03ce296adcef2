"""Lay a summary out as a workbook."""

from typing import TYPE_CHECKING, Any, BinaryIO

import pandas as pd

from corpora.table import Table
from corpora.writer import write_tables
from interview_qa.evaluation.report import plain

if TYPE_CHECKING:
    from interview_qa.interviews.summary.summary import Summary

_WHERE = ["source", "sheet", "place", "speaker", "asked_by"]


def write_workbook(summary: "Summary", file: BinaryIO) -> None:
    """Unlike the page, it holds every row."""
    names = list(dict.fromkeys([*summary.expected, *summary.counts]))
    counts = [[covers.get(name, 0) for name in names] for covers in summary.coverage["covers"]]
    notes = [(source, f"Not read: {why}") for source, why in summary.unread.items()]
    notes += [("", note) for note in summary.notes]
    sheets = {
        "Coverage": pd.concat(
            [summary.coverage.drop(columns="covers"), pd.DataFrame(counts, columns=names)], axis=1
        ),
        "Sensitive": summary.sensitive[
            ["question", "part", "ground", "instead", "unsure", *_WHERE]
        ],
        "Duplicates": summary.duplicates[["group", "question", *_WHERE]],
        "Questions": summary.questions,
        "Notes": pd.DataFrame(notes, columns=["source", "note"]),
    }
    if not summary.watched:
        del sheets["Sensitive"]
    write_tables([_table(name, rows) for name, rows in sheets.items()], file, "summary.xlsx")


def _table(name: str, rows: pd.DataFrame) -> Table:
    columns = [list(map(_cell, column)) for _, column in plain(rows).items()]
    return Table(list(rows.columns), columns, range(2, len(rows) + 2), sheet=name)


def _cell(value: Any) -> Any:
    return ", ".join(value) if isinstance(value, list) else value
