"""A file's rows, as they came."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora.cells import cell_text
from corpora.columns import CATEGORY, QUESTION, Role, distinct_names
from corpora.errors import CorpusError
from corpora.labels import unify_spellings
from corpora.options import ReadOptions

# An Arrow array; or a list where the cells have their own types, as in a sheet or JSON.
Column = Any


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How a table lay in its file: what a writer needs to give the file back as it came."""

    encoding: str | None = None  # of a text file
    separator: str | None = None  # of CSV; None if it has only one column
    workbook: bytes | None = field(default=None, repr=False)  # the whole file
    sheets: Sequence[str] = ()  # all that the `sheet` option could name
    header_row: int | None = None  # from 1; None if the columns' names are ours
    positions: Sequence[int] = ()  # of the columns in the sheet, from 1
    metadata: Mapping[bytes, bytes] = field(default_factory=dict)  # Parquet's, with pandas' index


@dataclass(frozen=True)
class Table:
    """The rows of a file, of one of its sheets, or of one batch of a large file."""

    header: list[str]
    columns: list[Column]
    rows: Sequence[int]  # each row's number in the file, as its editor shows it
    source: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    _: KW_ONLY
    sheet: str | None = None
    layout: Layout = field(default_factory=Layout)
    continues: bool = False  # a further batch of the table before it
    guess: str = ""  # what was read, in one line, if the file left any doubt about it
    passed_over: Sequence[tuple[str, str]] = ()  # the place and text of what was not read
    groups: Sequence[str] | None = None  # for each row, the questions that it belongs with
    asked_by: Sequence[str | None] | None = None  # for each row: "interviewer" or "candidate"

    @classmethod
    def of_questions(cls, found: Iterable[tuple[int, str, str]]) -> "Table":
        """From (row, question, category); without a category column if all are empty."""
        triples = list(found)
        rows = [row for row, _, _ in triples]
        questions, categories = [q for _, q, _ in triples], [c for _, _, c in triples]
        columns = [questions, categories][: 1 + any(categories)]
        return cls(["question", "category"][: len(columns)], list(map(texts_of, columns)), rows)

    def questions(self) -> "pd.Series[str]":
        """Indexed by row number, as are the other columns."""
        return self.column(QUESTION, self.options.question_column)

    def categories(self) -> "pd.Series[str]":
        return self.column(CATEGORY, self.options.category_column)

    def has_categories(self) -> bool:
        return self._find(CATEGORY, self.options.category_column) is not None

    def question_position(self) -> int:
        """Which of the columns holds the questions, from 0."""
        return self._require(QUESTION, self.options.question_column)

    def category_position(self) -> int | None:
        """Which of the columns holds the categories, from 0."""
        return self._find(CATEGORY, self.options.category_column)

    def column(self, role: Role, chosen: str | None = None) -> "pd.Series[str]":
        return pd.Series(self._texts(self._require(role, chosen)), np.asarray(self.rows, np.int64))

    def to_corpus(self) -> pd.DataFrame:
        """Question, category and the other columns, all as text."""
        question = self._require(QUESTION, self.options.question_column)
        category = self._find(CATEGORY, self.options.category_column)
        labels = [""] * len(self.rows) if category is None else self._texts(category).tolist()
        corpus = {"question": self._texts(question), "category": unify_spellings(labels)}
        others = [i for i in range(len(self.header)) if i not in (question, category)]
        names = distinct_names([self.header[i] for i in others], list(corpus))
        return pd.DataFrame(corpus | dict(zip(names, map(self._texts, others), strict=True)))

    def _texts(self, position: int) -> Any:
        return pd.array(texts_of(self.columns[position]), dtype="str")

    def _find(self, role: Role, chosen: str | None) -> int | None:
        with naming(self.source):
            return role.find(self.header, chosen)

    def _require(self, role: Role, chosen: str | None) -> int:
        position = self._find(role, chosen)
        if position is None:
            with naming(self.source):
                raise role.missing(self.header)
        return position


def values_of(column: Column) -> list[Any]:
    if isinstance(column, list):
        return column
    return list(column.to_pylist())


def texts_of(column: Column) -> Column:
    """The column as an Arrow array of text, with missing cells empty."""
    if not isinstance(column, list):
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            return column.cast(pa.large_string()).fill_null("")
        column = column.to_pylist()
    texts = column if set(map(type, column)) <= {str} else list(map(cell_text, column))
    return pa.array(texts, pa.large_string())


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except CorpusError as error:
        raise CorpusError(f"{source}: {error}") from error
