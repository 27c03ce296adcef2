"""Guess labels for unlabelled questions, from the categories' descriptions and a few rows.

Each category starts at its description and labelled rows, and moves towards the unlabelled
questions that are nearest to it.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from featurizers.embedding import topic_of
from featurizers.engine.kernels import Floats, Ints
from featurizers.templates import CHARS, WORD
from featurizers.vectorizer import EMBEDDING, index_features
from interview_qa.training.examples import Examples

_ROUNDS = 10
_TEMPERATURE = 0.04
_ANCHOR = 0.3  # how much of its place a category owes to where it started
_SHARE_OF_WORDS = 0.3  # beside the embedding
_SUREST = 0.85  # the share of each category's guesses that is worth learning from


class Guesser:
    def __init__(self, examples: Examples, descriptions: Ints, unlabelled: Ints) -> None:
        self._unlabelled = unlabelled
        index, values = index_features(examples.counts, examples.spec)
        shared = np.isin(index.templates, (WORD, CHARS)) & (index.frequencies > 1)
        words = values[:, np.flatnonzero(shared)] / np.linalg.norm(examples.spec.group_lengths)
        self._spaces: list[tuple[Any, float]] = [(words.astype(np.float32), 1.0)]
        if EMBEDDING in examples.blocks:
            topics = topic_of(examples.blocks[EMBEDDING])
            # Names and questions each have a manner of their own, which says nothing of topic.
            of_descriptions = topics[descriptions] - topics[descriptions].mean(axis=0)
            topics -= topics[unlabelled].mean(axis=0)
            if len(descriptions) > 1:
                topics[descriptions] = of_descriptions
            self._spaces = [(words, _SHARE_OF_WORDS), (_unit(topics), 1 - _SHARE_OF_WORDS)]

    def guess(self, rows: Ints, members: sparse.csr_array, wanted: Ints) -> tuple[Ints, Ints]:
        """Rows and their guessed categories: at most `wanted[k]` of category k.

        `members` is (rows, categories), and says which categories the known `rows` have.
        """
        shares = [share for _, share in self._spaces]
        questions = [vectors[self._unlabelled] for vectors, _ in self._spaces]
        places = starts = [_unit(_dense(members.T @ vectors[rows])) for vectors, _ in self._spaces]
        for _ in range(_ROUNDS):
            likeness = sum(s * (q @ p.T) for s, q, p in zip(shares, questions, places, strict=True))
            chances = softmax(likeness / _TEMPERATURE, axis=1).astype(np.float32)
            chances /= np.sqrt(chances.sum(axis=0) + 1e-9)  # lest a broad category take all
            chances /= chances.sum(axis=1, keepdims=True)
            pulls = chances - chances.mean(axis=0)
            places = [
                _unit(_ANCHOR * start + (1 - _ANCHOR) * _unit((own.T @ pulls).T))
                for start, own in zip(starts, questions, strict=True)
            ]
        best, order = chances.argmax(axis=1), np.argsort(-chances.max(axis=1), kind="stable")
        kept = np.concatenate([_spread(order[best[order] == k], n) for k, n in enumerate(wanted)])
        return self._unlabelled[kept], best[kept]


def _spread(ranked: Ints, most: int) -> Ints:
    """Up to `most` of the surer guesses, evenly spaced, since the very surest are much alike."""
    n_sure = int(np.ceil(_SUREST * len(ranked)))
    return ranked[np.linspace(0, n_sure, min(n_sure, max(most, 0)), False).astype(np.int64)]


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit


def _dense(matrix: Any) -> Any:
    return matrix.toarray() if sparse.issparse(matrix) else matrix
