"""Notices are warnings, which a reader of the page never sees unless they are kept for it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from interview_qa.errors import NOTICES


@contextmanager
def keeping_notes() -> Iterator[list[str]]:
    """Gives a list that holds the block's notices once it ends. They are still issued."""
    notes: list[str] = []
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield notes
    finally:
        notes += dict.fromkeys(str(w.message) for w in caught if issubclass(w.category, NOTICES))
        for warning in caught:
            warnings.warn_explicit(
                warning.message, warning.category, warning.filename, warning.lineno
            )
