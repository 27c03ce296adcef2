"""Labelled questions, checked and numbered for training."""

import hashlib
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.labels import first_few, unify_spellings
from featurizers.engine.kernels import Ints
from featurizers.text import MAX_QUESTION_LENGTH, has_words
from interview_qa.errors import DataWarning, InputError
from interview_qa.inputs import as_list, as_texts, index_of
from interview_qa.model.model import MAX_CATEGORIES
from interview_qa.training.copies import fingerprints

_SCARCE = 50  # rows a category


@dataclass(frozen=True, eq=False)
class TrainingSet:
    questions: list[str]
    y: Ints  # positions in `categories`; one past them for off-topic examples
    categories: tuple[str, ...]
    fingerprints: Ints

    @classmethod
    def of(
        cls, questions: Iterable[object], categories: Iterable[object], off_topic: Iterable[object]
    ) -> "TrainingSet":
        texts, labels, _ = usable_rows(questions, categories)
        names, y = number_categories(labels)
        if len(names) < 2:
            raise InputError(
                f"Every question has the category {names[0]!r}. Training needs at least two."
            )
        others = [t[:MAX_QUESTION_LENGTH] for t in as_texts(as_list(off_topic)) if has_words(t)]
        prints, other_prints = fingerprints(texts), fingerprints(others)
        unlabelled = np.flatnonzero(~np.isin(other_prints, prints))
        return cls(
            texts + [others[row] for row in unlabelled],
            np.append(y, np.full(len(unlabelled), len(names))),
            names,
            np.append(prints, other_prints[unlabelled]),
        )

    @property
    def is_scarce(self) -> bool:
        return len(self.questions) < _SCARCE * len(self.categories)

    def digest(self) -> str:
        text = "\0".join([*self.categories, *self.questions]).encode(errors="ignore")
        return hashlib.sha256(text + self.y.astype("<i8").tobytes()).hexdigest()


def usable_rows(
    questions: Iterable[object], categories: Iterable[object]
) -> tuple[list[str], list[str], list[int]]:
    """The questions, categories and positions of the rows that have both. Says what it drops."""
    texts, labels = as_texts(as_list(questions)), as_texts(as_list(categories))
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts)} questions but {len(labels)} categories.")
    labels = unify_spellings(labels)
    usable = [
        bool(label) and len(text) <= MAX_QUESTION_LENGTH and has_words(text)
        for text, label in zip(texts, labels, strict=True)
    ]
    if not any(usable):
        raise InputError("No row has both a question and a category.")
    if len(set(labels)) > max(4 * len(set(texts)), 10):
        raise InputError(
            f"There are {len(set(labels)):,} categories for only {len(set(texts)):,} distinct "
            "questions. That nearly always means the wrong column was taken, or two are "
            "swapped: see --question-column and --category-column."
        )
    if not all(usable):
        # A Series from `read_corpus` is indexed by the rows' numbers in the file.
        index = index_of(questions)
        names = range(len(texts)) if index is None else index
        dropped = [name for name, kept in zip(names, usable, strict=True) if not kept]
        warnings.warn(
            f"Left out {len(dropped):,} of {len(texts):,} rows for having no category, no words or "
            f"over {MAX_QUESTION_LENGTH:,} characters: {first_few(dropped, 'row')}.",
            DataWarning,
            stacklevel=4,
        )
    rows = np.flatnonzero(usable).tolist()
    return [texts[row] for row in rows], [labels[row] for row in rows], rows


def number_categories(labels: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    """The distinct categories in order, and each label's position among them."""
    names = tuple(sorted(set(labels)))
    if len(names) > MAX_CATEGORIES:
        raise InputError(
            f"There are {len(names):,} categories, and the limit is {MAX_CATEGORIES:,}. That "
            "nearly always means the wrong column was taken for the category: see "
            "--category-column."
        )
    positions = {name: position for position, name in enumerate(names)}
    return names, np.fromiter(map(positions.__getitem__, labels), np.int64, len(labels))
