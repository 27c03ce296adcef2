"""The multi-class perceptron's training loop. It knows nothing of language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.growing_rows import GrowingRows, add_to_column, has_room
from featurizers.engine.kernels import Floats, Indices, Ints, expect_work, helper, kernel, prefetch
from featurizers.engine.matrices import Matrix, add_rows
from featurizers.engine.sparse_rows import SparseRows
from interview_qa.errors import InputError

if TYPE_CHECKING:
    from scipy import sparse

_BURN_IN = 0.3  # the share of training that the average leaves out
_MULTIPLIER = np.int64(6364136223846793005)
_BIAS = 0  # the row of a feature that every example has; the others follow it
_STEP, _N_UPDATES, _RANDOM = range(3)  # where a pass has got to


@dataclass(frozen=True)
class Settings:
    """How the perceptron learns. The defaults are the textbook algorithm.

    - `iterations`: passes over the examples. Without dropout, a pass with no update is the last.
    - `margin`: also update when the true class leads by less than this.
    - `dropout`: the share of an example's features hidden at each visit.
    - `average`: keep the mean of the weights over the later part of training, not the last ones.
    - `shuffle`: visit the examples in a new order in each pass.
    - `bias_step`: how far an update moves the bias.
    """

    iterations: int = 100
    margin: float = 0.0
    dropout: float = 0.0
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
    weights = GrowingRows(x.shape[1] + 1, n_classes, x.dtype)
    bounds = x.indptr.astype(np.int64)
    examples = bounds, x.indices.astype(np.int32, copy=False), x.data, targets
    rule = float(settings.margin), int(settings.dropout * 2**32), float(settings.bias_step)
    room = int(np.diff(bounds).max(initial=0)) + 1
    scratch = (
        np.empty(room, np.uint32),
        np.empty(room, x.dtype),
        np.empty(weights.width, x.dtype),
        np.empty((n_classes + 1, 2), np.int32),
    )
    for iteration in range(settings.iterations):
        elapsed = (iteration + np.arange(len(rows)) / len(rows)) / settings.iterations
        lateness = np.maximum(elapsed - _BURN_IN, 0) / (1 - _BURN_IN) * settings.average
        order = random.permutation(rows) if settings.shuffle else rows
        visits = order, lateness.astype(x.dtype)
        progress = np.array([0, 0, random.integers(2**62)])
        while not _train_once(examples, visits, rule, weights.arrays, scratch, progress):
            weights.make_room()
        advance()
        if not progress[_N_UPDATES] and not settings.dropout:
            break
    averaged = weights.averaged()
    return averaged.between(1, len(averaged)), averaged.between(0, 1).dense()[0]


@kernel
def _train_once(
    examples: tuple[Ints, Indices, Floats, Indices],
    visits: tuple[Ints, Floats],
    rule: tuple[float, int, float],
    weights: tuple[Matrix, Floats, Ints],
    scratch: tuple[Indices, Floats, Floats, Indices],
    progress: Ints,
) -> bool:
    """The update rule, for one pass. Returns false if `weights` must grow before it goes on."""
    (order, lateness), (margin, drop_below, bias_step) = visits, rule
    (features, values, sums, moves), (matrix, late, counts), y = scratch, weights, examples[3]
    scores = sums[: len(moves) - 1]
    for step in range(progress[_STEP], len(order)):
        example, upcoming = order[step], order[min(step + 1, len(order) - 1)]
        n, random = _visible_features(
            examples, example, upcoming, matrix, drop_below, progress[_RANDOM], features, values
        )
        sums[:] = 0
        add_rows(sums, matrix, features[:n], values)

        if y.shape[1] == 1:
            n_moves = _moves_for_one(scores, y[example, 0], margin, moves)
        else:
            n_moves = _moves_for_several(scores, y[example], margin, moves)
        if not has_room(weights, n):
            return False
        values[n - 1] = bias_step
        for move in range(n_moves):
            k, sign = moves[move, 0], np.float32(moves[move, 1])
            add_to_column(matrix, late, counts, k, features[:n], values, sign, lateness[step])
        progress[_STEP], progress[_RANDOM] = step + 1, random
        progress[_N_UPDATES] += n_moves
    return True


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


@helper
def _visible_features(
    examples: tuple[Ints, Indices, Floats, Indices],
    example: int,
    upcoming: int,
    weights: Matrix,
    drop_below: int,
    random: np.int64,
    features: Indices,
    values: Floats,
) -> tuple[int, np.int64]:
    """Write the features that dropout leaves, then the bias. Return their count, and `random`."""
    (bounds, columns, data, _), n = examples, 0
    for entry in range(bounds[upcoming], bounds[upcoming + 1], 16):  # a cache line apart
        prefetch(columns, entry)
        prefetch(data, entry)
    for entry in range(bounds[example], bounds[example + 1]):
        random = random * _MULTIPLIER + 1
        features[n], values[n] = columns[entry] + 1, data[entry]
        prefetch(weights, features[n])
        n += int(random >> 32 & 0xFFFFFFFF >= drop_below)
    features[n], values[n] = _BIAS, 1
    return n + 1, random
