"""Whatever callers pass, in the one form that the rest of the code takes."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from corpora.cells import cell_text
from featurizers.text import MAX_QUESTION_LENGTH
from interview_qa.errors import InputError


def as_question(value: object) -> str:
    if type(value) is str:
        question = value
    elif isinstance(value, list | tuple):
        raise InputError("Expected one question, but got many. For those, use classify_many.")
    else:
        question = as_texts([value])[0]
    if len(question) > MAX_QUESTION_LENGTH:
        raise InputError(
            f"The question has {len(question):,} characters; the limit is {MAX_QUESTION_LENGTH:,}."
        )
    return question


def as_list(values: Iterable[object]) -> list[Any]:
    if isinstance(values, str | bytes):
        raise InputError(
            "Expected many values, but got one string. For one question, use classify."
        )
    if isinstance(values, Mapping) or getattr(values, "ndim", 1) != 1:
        raise InputError('Expected one column of values, such as table["question"].')
    if not isinstance(values, Iterable):
        raise InputError(f"Expected a list or another iterable, but got {type(values).__name__}.")
    if isinstance(values, list):
        return values
    return list(values.tolist() if hasattr(values, "tolist") else values)


def index_of(values: object) -> Any:
    """A Series' index, or None."""
    index = getattr(values, "index", None)
    return None if callable(index) else index


def as_texts(values: list[Any]) -> list[str]:
    """Missing values become empty, and numbers are spelt out."""
    if set(map(type, values)) <= {str}:
        return values
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise InputError(f"Expected text, but got {type(value).__name__}: {value!r:.60}")
    return list(map(cell_text, values))


def one_for_each(values: object, n_questions: int, argument: str) -> list[Any]:
    """From one value for all the questions, or one for each."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values] * n_questions
    if len(each := as_list(values)) != n_questions:
        raise InputError(f"There are {n_questions} questions, but {len(each)} in `{argument}`.")
    return each


def as_names(values: Iterable[object]) -> list[str]:
    """From one name, or several."""
    return as_texts([values] if isinstance(values, str) else as_list(values))


def all_cores() -> int:
    """The number of threads to use where the caller names none."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
