"""The built-in perceptron that judges what a clause does, and where one starts in bare talk."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from interview_qa.interviews.features import KEY_BITS, LONGEST_CLAUSE, Keys, Words

Chances = NDArray[np.float32]

FILE = Path(__file__).parents[1] / "storage" / "built_in" / "asking.judge"


class Act(IntEnum):
    """What a clause does. Each has its file of examples in corpora/datasets/asking."""

    ASKS = 0
    FOLLOWS_UP = 1  # asks, but makes no sense alone: "And what happened then?"
    SETS_UP = 2  # leads up to a question: "Imagine that a customer is shouting."
    TELLS = 3
    CHATS = 4  # greets, thanks or checks the line
    ADVISES = 5  # speaks to the reader of a guide: "Look for ownership."
    HANDS_OVER = 6  # "Any questions for us?"


class Perceptron:
    """Weights for the features that training kept. Any other feature counts for nothing."""

    def __init__(
        self, keys: Keys, weights: NDArray[np.int8], scale: Chances, bias: Chances
    ) -> None:
        self._rows = np.zeros(1 << KEY_BITS, np.int32)
        self._rows[keys] = np.arange(1, len(keys) + 1)
        self._weights = np.vstack([np.zeros_like(bias), weights * scale])
        self.bias = bias

    def scores(self, keys: Keys) -> Chances:
        """The summed weights of each column of features: (columns, classes)."""
        total = np.zeros((keys.shape[1], len(self.bias)), np.float32)
        for row in keys:
            total += self._weights.take(self._rows.take(row), axis=0)
        return total


def acts_of(clauses: Sequence[Sequence[str]], *, spoken: bool = False) -> Chances:
    """For each clause, given as its words, the chance of each `Act`."""
    words, model = Words([clause[:LONGEST_CLAUSE] for clause in clauses]), _load("acts")
    scores = model.scores(words.at_the_ends()) + model.bias
    for act, column in enumerate(model.scores(words.anywhere()).T):
        scores[:, act] += np.bincount(words.owners, column * words.shares, len(clauses))
    if spoken:  # talk has no reader to advise
        scores[:, Act.ADVISES] = -np.inf
    chances: Chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def starts_in(texts: Sequence[Sequence[str]]) -> Chances:
    """For all the texts' words in a row, the log odds that a clause starts at each."""
    model = _load("starts")
    scores = model.scores(Words(texts).around_each_word()) + model.bias
    odds: Chances = np.logaddexp(scores[:, 1], scores[:, 2]) - scores[:, 0]
    return odds


@cache
def _load(name: str) -> Perceptron:
    tensors = load_file(FILE)
    return Perceptron(*(tensors[f"{name}.{part}"] for part in ("keys", "weights", "scale", "bias")))
