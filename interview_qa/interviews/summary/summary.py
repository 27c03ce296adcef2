"""What `summarize` found, as DataFrames, JSON, a page and a workbook."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from corpora.atomic import replacing
from interview_qa import look
from interview_qa.errors import InputError
from interview_qa.evaluation.report import plain
from interview_qa.storage.container import Location

TITLE = "Interview questions"
SUFFIXES = (".html", ".htm", ".xlsx", ".json")


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """It describes questions. It holds no answer, and rates nobody.

    `questions` has a row for each question, with its prediction and the `categories` that it counts
    towards. `coverage` has a row for each file, sheet and interviewer: what it `covers`, and which
    of the `expected` categories it `lacks`. `sensitive` and `duplicates` are rows of `questions`.
    """

    questions: pd.DataFrame
    coverage: pd.DataFrame  # kind, name, questions, unplaced, covers, lacks
    sensitive: pd.DataFrame  # with part, ground, instead and unsure
    duplicates: pd.DataFrame  # with group, which is equal for questions that ask the same
    expected: tuple[str, ...]  # the categories that an interviewer could cover
    watched: tuple[str, ...]  # those that make a question sensitive; none if the model has none
    unread: dict[str, str]  # each file that is left out, and why
    notes: tuple[str, ...]

    @property
    def headline(self) -> str:
        """The main counts, in words."""
        files = look.counted(self.questions["source"].nunique(), "file")
        sensitive = f"{len(self.sensitive):,} sensitive; " if self.watched else ""
        return (
            f"{look.counted(len(self.questions), 'question')} in {files}; "
            f"{len(self.expected) - len(self.gaps)} of {len(self.expected)} categories covered; "
            f"{sensitive}{self.duplicates['group'].nunique():,} asked more than once."
        )

    @property
    def counts(self) -> dict[str, int]:
        """How many questions each category has, the commonest first."""
        counts = self.questions["categories"].explode().value_counts()
        return {str(name): count for name, count in counts.items()}

    @property
    def gaps(self) -> list[str]:
        """The expected categories that no file covers."""
        covered = self.counts
        return [name for name in self.expected if name not in covered]

    @property
    def timelines(self) -> dict[str, pd.DataFrame]:
        """Each transcript's questions, in the order asked. `seconds` is NaN if it has no times."""
        talk = self.questions[self.questions["seconds"].notna() | (self.questions["speaker"] != "")]
        return {str(source): rows for source, rows in talk.groupby("source", sort=False)}

    def to_dict(self) -> dict[str, Any]:
        """As plain data, with None for what is missing."""

        def records(table: pd.DataFrame) -> list[Any]:
            return plain(table).to_dict("records")

        return {
            "counts": self.counts,
            "gaps": self.gaps,
            "coverage": records(self.coverage),
            "sensitive": records(self.sensitive) if self.watched else None,
            "duplicates": records(self.duplicates),
            "questions": records(self.questions),
            "unread": self.unread,
            "notes": list(self.notes),
        }

    def to_json(self) -> str:
        """`to_dict`, as JSON text."""
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_html(self, title: str = TITLE) -> str:
        """One page that has no script and loads nothing from elsewhere, so it can be mailed."""
        from interview_qa.interviews.summary.page import render

        return render(self, title)

    def save(self, path: Location, title: str = TITLE) -> None:
        """Write a page, a workbook or JSON, as the name ends in .html, .xlsx or .json."""
        from interview_qa.interviews.summary.workbook import write_workbook

        suffix = suffix_of(path)
        with replacing(Path(path)) as file:
            if suffix == ".xlsx":
                write_workbook(self, file)
            else:
                file.write((self.to_json() if suffix == ".json" else self.to_html(title)).encode())

    def _repr_html_(self) -> str:
        return look.framed(self.to_html(), TITLE)

    def __repr__(self) -> str:
        return f"<Summary: {self.headline}>"


def suffix_of(path: Location) -> str:
    """Which of `SUFFIXES` the name ends in."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(f"Cannot tell the format of {path}. End it in .html, .xlsx or .json.")
    return suffix
