"""Labelled questions, checked and numbered."""

import operator
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpora.labels import first_few, unify_spellings
from featurizers.engine.kernels import Ints
from featurizers.text import MAX_QUESTION_LENGTH, has_words
from interview_qa.errors import DataWarning, InputError
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.model.categories import MAX_CATEGORIES

# Each row's category, as a position; or, where rows may have several, a row of flags.
Targets = NDArray[Any]


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """The rows that have both a question and a label. An empty list of categories is a label."""

    questions: list[str]
    y: Targets
    categories: tuple[str, ...]
    positions: list[int]  # in the input
    to_sort: list[str]  # the unlabelled questions, if categories were named for them

    @classmethod
    def of(
        cls, questions: Iterable[object], categories: Iterable[object], named: Sequence[str] = ()
    ) -> "LabelledRows":
        """Says what it leaves out. `named` categories count even if no row has them."""
        texts, given = as_texts(as_list(questions)), as_list(categories)
        if len(texts) != len(given):
            raise InputError(f"There are {len(texts)} questions but {len(given)} categories.")
        several = any(issubclass(kind, _LISTS) for kind in set(map(type, given)))
        *labels, more = label_lists([*given, list(named)])
        usable = [
            own is not None and len(text) <= MAX_QUESTION_LENGTH and has_words(text)
            for text, own in zip(texts, labels, strict=True)
        ]
        if not (any(usable) or named):
            raise InputError("No row has both a question and a category.")
        positions = np.flatnonzero(usable).tolist()
        kept = [labels[position] or [] for position in positions]
        names = tuple(sorted({name for own in [*kept, more or []] for name in own}))
        _check_number(len(names), len(set(texts)) + len(named))
        waiting = [bool(named) and own is None for own in labels]
        if not all(used := list(map(operator.or_, usable, waiting))):
            _note_left_out(used, index_of(questions))
        y, to_sort = _targets(kept, names, several), list(compress(texts, waiting))
        return cls(list(compress(texts, usable)), y, names, positions, to_sort)

    @property
    def multi_label(self) -> bool:
        return self.y.ndim == 2


_LISTS = (list, tuple, set, frozenset, np.ndarray)


def label_lists(given: list[Any]) -> list[list[str] | None]:
    """Each row's categories, in their commonest spellings; None if it is not labelled."""
    is_list = [isinstance(value, _LISTS) for value in given]
    rows = [list(value) if many else [value] for value, many in zip(given, is_list, strict=True)]
    spelt = iter(unify_spellings(as_texts([value for row in rows for value in row])))
    names = [[name for _ in row if (name := next(spelt))] for row in rows]
    return [own if own or many else None for own, many in zip(names, is_list, strict=True)]


def flags_of(y: Targets, n_categories: int) -> NDArray[np.bool_]:
    """(rows, categories), from either kind of targets."""
    return y if y.ndim == 2 else y[:, None] == np.arange(n_categories)


def members_of(y: Targets, n_columns: int) -> sparse.csr_array:
    """As `flags_of`, but sparse."""
    if y.ndim == 2:
        return sparse.csr_array(y, dtype=np.float32)
    ones = np.ones(len(y), np.float32)
    return sparse.csr_array((ones, y, np.arange(len(y) + 1)), shape=(len(y), n_columns))


def strata_of(y: Targets) -> Ints:
    """One class for each row to split by: its rarest category, or one past them for none."""
    if y.ndim == 1:
        return np.asarray(y, np.int64)
    rarest = np.where(y, y.sum(axis=0), len(y) + 1).argmin(axis=1)
    return np.asarray(np.where(y.any(axis=1), rarest, y.shape[1]), np.int64)


def _targets(labels: list[list[str]], names: tuple[str, ...], several: bool) -> Targets:
    positions = {name: position for position, name in enumerate(names)}
    columns = np.array([positions[name] for own in labels for name in own], np.int64)
    if not several:
        return columns
    flags = np.zeros((len(labels), len(names)), np.bool_)
    flags[np.repeat(np.arange(len(labels)), list(map(len, labels))), columns] = True
    return flags


def _check_number(n_categories: int, n_questions: int) -> None:
    if n_categories > max(4 * n_questions, 10):
        raise InputError(
            f"There are {n_categories:,} categories for only {n_questions:,} distinct "
            "questions. That nearly always means the wrong column was taken, or two are "
            "swapped: see `question_column` and `category_column`."
        )
    if n_categories > MAX_CATEGORIES:
        raise InputError(
            f"There are {n_categories:,} categories, and the limit is {MAX_CATEGORIES:,}. That "
            "nearly always means the wrong column was taken for the category: see "
            "`category_column`."
        )


def _note_left_out(usable: list[bool], index: Any) -> None:
    # A Series from a file is indexed by the rows' numbers in it.
    names = range(len(usable)) if index is None else index
    dropped = [name for name, kept in zip(names, usable, strict=True) if not kept]
    warnings.warn(
        f"Left out {len(dropped):,} of {len(usable):,} rows for having no category, no words or "
        f"over {MAX_QUESTION_LENGTH:,} characters: {first_few(dropped, 'row')}.",
        DataWarning,
        stacklevel=5,
    )
