"""When two questions are copies of each other."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence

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


def copy_groups(questions: Iterable[str]) -> list[list[int]]:
    """The positions of each question that has copies, and of its copies."""
    groups: dict[int, list[int]] = {}
    for position, fingerprint in enumerate(fingerprints(questions).tolist()):
        groups.setdefault(fingerprint, []).append(position)
    return [group for group in groups.values() if len(group) > 1]


def conflicts(questions: Iterable[str], labels: Sequence[Hashable]) -> list[list[int]]:
    """The groups of copies whose labels differ."""
    return [group for group in copy_groups(questions) if len({labels[i] for i in group}) > 1]
