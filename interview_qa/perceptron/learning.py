"""The multi-class perceptron's training loop. It knows nothing of language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import (
    Floats,
    Indices,
    Ints,
    add_rows,
    expect_work,
    helper,
    kernel,
    prefetch,
)
from featurizers.engine.sparse_rows import SparseRows
from interview_qa.errors import InputError

if TYPE_CHECKING:
    from scipy import sparse

_BURN_IN = 0.3  # the share of training that the average leaves out
_MULTIPLIER = np.int64(6364136223846793005)


@dataclass(frozen=True)
class Settings:
    """The defaults are the textbook algorithm."""

    iterations: int = 100
    margin: float = 0.0  # also update when the true class leads by less than this
    dropout: float = 0.0  # the share of an example's features hidden at each visit
    average: bool = False
    shuffle: bool = False
    bias_step: float = 1.0

    def __post_init__(self) -> None:
        if not (self.iterations >= 0 and self.margin >= 0 and 0 <= self.dropout < 1):
            raise InputError(f"Expected iterations >= 0, margin >= 0 and 0 <= dropout < 1: {self}")


def train_weights(
    x: "sparse.csr_array",
    y: Ints | NDArray[np.bool_],
    n_classes: int,
    settings: Settings,
    *,
    rows: Ints | None = None,
    seed: int = 0,
    advance: Callable[[], object] = lambda: None,
) -> tuple[SparseRows, Floats]:
    """Weights (features, classes) and bias (classes), in the precision of `x`.

    `y` holds each example's class, or a row of flags if it may have several.
    Each iteration visits `rows`, by default all of them, and then calls `advance`.
    """
    expect_work()
    random, targets = np.random.default_rng(seed), y.astype(np.int32).reshape(len(y), -1)
    rows = np.arange(len(y)) if rows is None else rows
    # The last row is the bias: the weight of a feature that every example has.
    weights = np.zeros((x.shape[1] + 1, n_classes), x.dtype)
    late_updates = np.zeros(weights.shape, x.dtype)
    bounds, columns = x.indptr.astype(np.int64), x.indices.astype(np.int32, copy=False)
    room = int(np.diff(bounds).max(initial=0)) + 1
    scratch = (
        np.empty(room, np.int32),
        np.empty(room, x.dtype),
        np.empty(n_classes, x.dtype),
        np.empty((n_classes + 1, 2), np.int32),
    )
    for iteration in range(settings.iterations):
        elapsed = (iteration + np.arange(len(rows)) / len(rows)) / settings.iterations
        lateness = np.maximum(elapsed - _BURN_IN, 0) / (1 - _BURN_IN) * settings.average
        n_updates = _train_once(
            bounds,
            columns,
            x.data,
            targets,
            random.permutation(rows) if settings.shuffle else rows,
            lateness.astype(x.dtype),
            float(settings.margin),
            int(settings.dropout * 2**32),
            float(settings.bias_step),
            random.integers(2**62),
            weights,
            late_updates,
            *scratch,
        )
        advance()
        if not n_updates and not settings.dropout:
            break
    # An update counts in the average only for the time that follows it.
    weights -= late_updates
    return SparseRows.of(weights[:-1]), weights[-1].copy()


@kernel
def _train_once(
    bounds: Ints,
    columns: Indices,
    data: Floats,
    y: Indices,
    order: Ints,
    lateness: Floats,
    margin: float,
    drop_below: int,
    bias_step: float,
    random: np.int64,
    weights: Floats,
    late_updates: Floats,
    features: Indices,
    values: Floats,
    scores: Floats,
    moves: Indices,
) -> int:
    """One pass over the examples in `order`. Returns the number of updates."""
    n_updates = 0
    for step in range(len(order)):
        example, upcoming, count = order[step], order[min(step + 1, len(order) - 1)], 0
        for entry in range(bounds[upcoming], bounds[upcoming + 1], 16):  # a cache line apart
            prefetch(columns, entry)
            prefetch(data, entry)
        for entry in range(bounds[example], bounds[example + 1]):
            random = random * _MULTIPLIER + 1
            prefetch(weights, columns[entry])
            features[count], values[count] = columns[entry], data[entry]
            count += int(random >> 32 & 0xFFFFFFFF >= drop_below)
        features[count], values[count] = len(weights) - 1, 1
        scores[:] = 0
        add_rows(scores, weights, features, values, count + 1)

        if y.shape[1] == 1:
            n_moves = _moves_for_one(scores, y[example, 0], margin, moves)
        else:
            n_moves = _moves_for_several(scores, y[example], margin, moves)
        n_updates += n_moves
        values[count] = bias_step
        for move in range(n_moves):
            k, sign = moves[move, 0], np.float32(moves[move, 1])
            for i in range(count + 1):
                weights[features[i], k] += sign * values[i]
            if lateness[step]:
                for i in range(count + 1):
                    late_updates[features[i], k] += sign * lateness[step] * values[i]
    return n_updates


@helper
def _moves_for_one(scores: Floats, true: int, margin: float, moves: Indices) -> int:
    """Unless the true class leads by the margin, move it up and its best rival down."""
    rival = int(true == 0)
    for k in range(rival + 1, len(scores)):
        if k != true and scores[k] > scores[rival]:
            rival = k
    lead = scores[true] - scores[rival]
    moves[0, 0], moves[0, 1], moves[1, 0], moves[1, 1] = true, 1, rival, -1
    return 2 * int(lead < margin or (lead == margin and rival < true))  # ties go to the earlier


@helper
def _moves_for_several(scores: Floats, flags: Indices, margin: float, moves: Indices) -> int:
    """Move each class that is not on its own side of zero by the margin."""
    n_moves = 0
    for k in range(len(scores)):
        sign = 1 if flags[k] else -1
        moves[n_moves, 0], moves[n_moves, 1] = k, sign
        n_moves += int(sign * scores[k] <= margin)
    return n_moves
