"""Each vector's nearest others, without comparing all with all."""

import numpy as np

from featurizers.engine.kernels import Floats, Ints

_CELL_SIZE = 512
_CELLS_VISITED = 8
_ROUNDS = 4
_BLOCK = 1024  # rows multiplied at a time


def nearest(queries: Floats, vectors: Floats, k: int) -> tuple[Ints, Floats]:
    """The rows of the k closest vectors and their cosines, each (queries, k), closest first."""
    k = min(k, len(vectors))
    rows, cosines = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    for start in range(0, len(queries), _BLOCK):
        block = slice(start, start + _BLOCK)
        products = queries[block] @ vectors.T
        best = np.argpartition(products, -k, axis=1)[:, -k:]
        values = np.take_along_axis(products, best, axis=1)
        order = np.argsort(-values, axis=1, kind="stable")
        rows[block] = np.take_along_axis(best, order, axis=1)
        cosines[block] = np.take_along_axis(values, order, axis=1)
    return rows, cosines


def neighbours(vectors: Floats, k: int) -> tuple[Ints, Floats]:
    """As `nearest(vectors, vectors, k)`, but in about linear time, and so a few may be missed.

    The vectors are clustered into cells. Each lives in one cell, and visits the closest few.
    """
    if len(vectors) <= _CELL_SIZE * _CELLS_VISITED:
        return nearest(vectors, vectors, k)
    visited, _ = nearest(vectors, _centres(vectors), _CELLS_VISITED)
    rows = np.repeat(np.arange(len(vectors))[:, None], k, axis=1)
    cosines = np.zeros(rows.shape, np.float32)  # a tiny cell leaves some at 0
    visits = np.argsort(visited, axis=None, kind="stable")
    for cell in np.split(visits, np.flatnonzero(np.diff(visited.flat[visits])) + 1):
        visitors, ranks = np.divmod(cell, _CELLS_VISITED)
        residents = visitors[ranks == 0]
        found, values = nearest(vectors[residents], vectors[visitors], k)
        rows[residents, : found.shape[1]] = visitors[found]
        cosines[residents, : found.shape[1]] = values
    return rows, cosines


def unit(vectors: Floats) -> Floats:
    """Each row at length 1, unless it is all zeros."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


def _centres(vectors: Floats) -> Floats:
    """A few rounds of k-means, on a sample."""
    n_cells = len(vectors) // _CELL_SIZE
    sample = vectors[np.random.default_rng(0).choice(len(vectors), 64 * n_cells, replace=False)]
    centres = sample[:n_cells].copy()
    for _ in range(_ROUNDS):
        np.add.at(centres, nearest(sample, centres, 1)[0][:, 0], sample)
        centres = unit(centres)
    return centres
