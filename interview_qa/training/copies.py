"""When two questions are copies of each other."""

import hashlib
from collections.abc import Iterable

import numpy as np

from featurizers.engine.kernels import Ints
from featurizers.text import normalise


def fingerprints(questions: Iterable[str]) -> Ints:
    """Equal for questions that differ only in letter case, spacing or closing punctuation."""
    digests = [
        hashlib.blake2b(_essence(question).encode(), digest_size=8).digest()
        for question in questions
    ]
    return np.frombuffer(b"".join(digests), "<i8")


def _essence(question: str) -> str:
    return "".join(normalise(question).casefold().split()).rstrip("?.!")
