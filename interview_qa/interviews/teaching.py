"""Train the judge. Run `python -m interview_qa.interviews.teaching` to rebuild its file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from scipy import sparse
from scipy.special import log_softmax

from corpora.atomic import replacing
from interview_qa.interviews.features import KEY_BITS, LONGEST_CLAUSE, Keys, Words
from interview_qa.interviews.judge import FILE, Act
from interview_qa.interviews.lessons import Lessons
from interview_qa.perceptron.learning import Settings, train_weights

Tensors = dict[str, NDArray[Any]]

_SETTINGS = Settings(iterations=5, margin=60, dropout=0.5, average=True, shuffle=True)
_MOST_FEATURES = {"acts": 44_000, "starts": 68_000}  # which keeps the file under 1 MB
_LEAST_SEEN = 4
# Real text is less like the lessons than they are like each other, so chances are set on rows
# that have lost this share of their features.
_UNFAMILIAR = 0.5


def teach(n_clauses: int = 200_000, n_turns: int = 40_000, seed: int = 0) -> bytes:
    """The judge's file: one perceptron for what a clause does, and one for where it starts."""
    lessons = Lessons(seed)
    tensors = {
        f"{name}.{part}": tensor
        for name, (x, y) in (
            ("acts", _acts(lessons, n_clauses)),
            ("starts", _starts(lessons, n_turns)),
        )
        for part, tensor in _fit(x, y, _MOST_FEATURES[name], seed).items()
    }
    return save(tensors)


def _acts(lessons: Lessons, count: int) -> tuple[sparse.csr_array, NDArray[np.int64]]:
    acts = [lessons.act() for _ in range(count)]
    words = Words([lessons.clause(act)[:LONGEST_CLAUSE] for act in acts])
    sums = sparse.csr_array(
        (words.shares, (words.owners, np.arange(len(words.owners)))),
        dtype=np.float32,
    )
    return _matrix(words.at_the_ends()) + sums @ _matrix(words.anywhere()), np.array(acts)


def _starts(lessons: Lessons, count: int) -> tuple[sparse.csr_array, NDArray[np.int64]]:
    """A word is inside a clause (0), or starts a question (1) or something else (2)."""
    turns = [lessons.turn() for _ in range(count)]
    words = Words([[word for clause, _ in turn for word in clause] for turn in turns])
    labels = [
        0 if position else 1 + (act > Act.FOLLOWS_UP)
        for turn in turns
        for clause, act in turn
        for position in range(len(clause))
    ]
    inner = np.flatnonzero(np.diff(words.owners, prepend=-1) == 0)  # a first word needs no judge
    return _matrix(words.around_each_word()[:, inner]), np.array(labels)[inner]


def _matrix(keys: Keys) -> sparse.csr_array:
    bounds = np.arange(0, keys.size + 1, len(keys), dtype=np.int32)
    entries = np.ones(keys.size, np.float32), keys.T.ravel().astype(np.int32), bounds
    return sparse.csr_array(entries, shape=(keys.shape[1], 1 << KEY_BITS))


def _fit(x: sparse.csr_array, y: NDArray[np.int64], most: int, seed: int) -> Tensors:
    """Train, keep the features that weigh most, and train again on those alone."""
    n_classes = int(y.max()) + 1
    seen = np.bincount(x.indices, minlength=x.shape[1])
    keys = np.flatnonzero(seen >= _LEAST_SEEN)
    weights = train_weights(x[:, keys], y, n_classes, _SETTINGS, seed=seed)[0].dense()
    worth = np.ptp(weights, axis=1) * np.log1p(seen[keys])
    keys = np.sort(keys[np.argsort(-worth, kind="stable")[:most]])
    x = x[:, keys]
    rows, bias = train_weights(x, y, n_classes, _SETTINGS, seed=seed)
    weights = rows.dense()
    sharpness = _sharpness(x[:20_000], y[:20_000], weights, bias, seed)
    step = np.abs(weights).max() / 127
    return {
        "keys": keys.astype(np.uint32),
        "weights": np.round(weights / step).astype(np.int8),
        "scale": np.array([step * sharpness], np.float32),
        "bias": (bias * sharpness).astype(np.float32),
    }


def _sharpness(
    x: sparse.csr_array, y: NDArray[np.int64], weights: NDArray[Any], bias: NDArray[Any], seed: int
) -> float:
    """The factor that best turns scores into log odds."""
    x = x.copy()
    x.data *= np.random.default_rng(seed).random(x.nnz) > _UNFAMILIAR
    scores = x @ weights + bias
    factors = np.geomspace(0.005, 1, 60)
    fits = [log_softmax(scores * factor, axis=1)[np.arange(len(y)), y].mean() for factor in factors]
    return float(factors[np.argmax(fits)]) * (1 - _UNFAMILIAR)


if __name__ == "__main__":
    with replacing(FILE) as file:
        file.write(teach())
