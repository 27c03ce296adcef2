"""Seeded splits that spread each class evenly and keep each group of copies together."""

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Ints

NEVER_TESTED = -1


def assign_folds(y: Ints, n_folds: int, *, groups: Ints | None = None, seed: int = 0) -> Ints:
    """Each row's fold. A class of one group cannot be on both sides, and is never tested."""
    group_of_row, order, classes = _deal(y, groups, seed)
    testable = np.bincount(classes)[classes] > 1
    folds = np.full(len(order), NEVER_TESTED)
    folds[order[testable]] = np.arange(testable.sum()) % n_folds
    return folds[group_of_row]


def hold_out(
    y: Ints, share: float, *, groups: Ints | None = None, seed: int = 0
) -> NDArray[np.bool_]:
    """A mask for about `share` of the rows, with each class on both sides where it can be."""
    group_of_row, order, classes = _deal(y, groups, seed)
    sizes = np.bincount(classes)
    # Rounding the running total keeps the whole close to the share.
    quotas = np.diff(np.round(np.cumsum(sizes) * share), prepend=0)
    quotas = np.minimum(np.maximum(quotas, share > 0), sizes - 1)
    ranks = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[classes]
    held = np.zeros(len(order), np.bool_)
    held[order] = ranks < quotas[classes]
    return held[group_of_row]


def _deal(y: Ints, groups: Ints | None, seed: int) -> tuple[Ints, Ints, Ints]:
    """Each row's group; the groups, shuffled and then sorted by class; and those classes."""
    _, first_rows, group_of_row = np.unique(
        np.arange(len(y)) if groups is None else groups, return_index=True, return_inverse=True
    )
    shuffled = np.random.default_rng(seed).permutation(len(first_rows))
    order = shuffled[np.argsort(y[first_rows][shuffled], kind="stable")]
    return group_of_row, order, y[first_rows][order]
