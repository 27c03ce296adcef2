"""A file's rows, as they came."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora.cells import cell_text
from corpora.columns import CATEGORY, QUESTION, Role, distinct_names
from corpora.errors import CorpusError, naming
from corpora.meaning.labelling import (
    Labels,
    labels_of,
    unified,
    verdicts_in,
    with_names,
    without_disowned,
)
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
    may_widen: bool = False  # an unnamed column is empty so far, and left out until it is not
    metadata: Mapping[bytes, bytes] = field(default_factory=dict)  # Parquet's, with pandas' index
    label_names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column of numbers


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
    guessed: Mapping[str, Sequence[int]] = field(default_factory=dict)  # columns, by role's noun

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
        position = self.question_position()
        with naming(self.source):
            _require_text(self.header[position], self.columns[position])
        return self._series(self._texts(position))

    def categories(self) -> "pd.Series[Any]":
        """Text, empty where a row is unlabelled. If any row has several: lists, and None.

        A label that a model gave, or that an annotator rejected, is left out with a warning.
        """
        self._require(CATEGORY, self.options.category_column)
        labels = self._labels()
        if any(len(found or ()) > 1 for found in labels):
            return pd.Series(labels, np.asarray(self.rows, np.int64), object)
        return self._series(pd.array([found[0] if found else "" for found in labels], dtype="str"))

    def has_categories(self) -> bool:
        """Whether there is a column of categories."""
        return self.category_position() is not None

    def question_position(self) -> int:
        """Which of the columns holds the questions, from 0."""
        return self._require(QUESTION, self.options.question_column)

    def category_position(self) -> int | None:
        """Which of the columns holds the categories, from 0."""
        return self._find(CATEGORY, self.options.category_column)

    def column(self, role: Role, chosen: str | None = None) -> "pd.Series[str]":
        """The column that plays a role, such as `ANSWER`, as text."""
        return self._series(self._texts(self._require(role, chosen)))

    def named_cells(self, position: int) -> list[Any]:
        """A column's cells, with the names that the file gives to numbered labels."""
        with naming(self.source):
            cells = values_of(self.columns[position])
        names = self.layout.label_names.get(self.header[position])
        return cells if names is None else with_names(cells, names)

    def to_corpus(self) -> pd.DataFrame:
        """Question, category and the other columns. All are text, but for lists of labels."""
        question, category = self.question_position(), self.category_position()
        labels = [""] * len(self.rows) if category is None else self.categories().tolist()
        corpus = {"question": self.questions().array, "category": pd.Series(unified(labels))}
        others = [i for i in range(len(self.header)) if i not in (question, category)]
        names = distinct_names([self.header[i] for i in others], list(corpus))
        return pd.DataFrame(corpus | dict(zip(names, map(self._texts, others), strict=True)))

    def _labels(self) -> list[Labels]:
        category = self._require(CATEGORY, self.options.category_column)
        cells = self.named_cells(category)
        if (title := self.header[category]) in cells:  # stacked tables repeat their header
            is_header = self.questions() == self.header[self.question_position()]
            cells = [None if h and c == title else c for h, c in zip(is_header, cells, strict=True)]
        for position, name in enumerate(self.header):
            if verdicts := verdicts_in(name):
                reasons = [verdicts.get(cell) for cell in self._texts(position).tolist()]
                cells = without_disowned(cells, reasons, self.rows, self.source)
        with naming(self.source):
            return labels_of(cells, self.options.label_separator)

    def _series(self, texts: Any) -> "pd.Series[str]":
        return pd.Series(texts, np.asarray(self.rows, np.int64))

    def _texts(self, position: int) -> Any:
        with naming(self.source):
            return pd.array(texts_of(self.columns[position]), dtype="str")

    def _find(self, role: Role, chosen: str | None) -> int | None:
        with naming(self.source):
            return role.find(self.header, chosen, self.guessed.get(role.noun))

    def _require(self, role: Role, chosen: str | None) -> int:
        position = self._find(role, chosen)
        if position is None:
            with naming(self.source):
                raise role.missing(self.header)
        return position


def _require_text(name: str, column: Column) -> None:
    """Serialized JSON, or the bytes of a picture, is never a question."""
    if isinstance(column, list):
        is_text = not {list, dict} & set(map(type, column))
    else:
        is_text = not pa.types.is_nested(column.type)
        if "binary" in str(column.type):
            is_text = is_text and _as_text(column) is not None
    if not is_text:
        raise CorpusError(
            f"its column {name!r} does not hold text. Set `question_column` to another, or to a "
            "dotted path such as data.text."
        )


def values_of(column: Column) -> list[Any]:
    """The column as a new list of Python values."""
    try:
        return list(column) if isinstance(column, list) else column.to_pylist()
    except (OverflowError, ValueError) as error:
        raise CorpusError(
            f"a column of {column.type} holds a value out of range, such as a year past 9999."
        ) from error


def texts_of(column: Column) -> Column:
    """The column as an Arrow array of text, with missing cells empty."""
    if not isinstance(column, list) and (texts := _as_text(column)) is not None:
        return texts
    cells = values_of(column)
    texts = cells if set(map(type, cells)) <= {str} else list(map(cell_text, cells))
    return pa.array(texts, pa.large_string())


def _as_text(column: Column) -> Column | None:
    """Without a trip through Python, for the types that Arrow spells as `cell_text` does."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if re.fullmatch(r"(large_)?(string|binary)(_view)?|u?int\d+", str(kind)):
        with suppress(pa.ArrowException):
            return column.cast(pa.large_string()).fill_null("")
    return None
