"""Sums of a matrix's rows, which are most of the work of both scoring and training."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.kernels import Floats, Indices, Ints, helper

LANES = 8  # the compiled sum adds this many columns at once, so dense widths are multiples of it
MAX_DENSE_CELLS = 48 << 20

# Row i has the columns and values from spans[i, 0] up to spans[i, 1]; a full row, in order.
Sparse = tuple[Ints, NDArray[np.uint32], Floats]
Matrix = Floats | Sparse


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def add_rows(total: Floats, matrix: Matrix, rows: Indices, factors: Floats | None) -> None:
    """Add these rows to `total`, in order, each times its factor. Kernels may call this."""
    if isinstance(matrix, tuple):
        add_sparse_rows(total, matrix, rows, factors)
    else:
        terms = matrix[rows] if factors is None else matrix[rows] * factors[: len(rows), None]
        total[:] = np.add.reduce(np.concatenate([total[None], terms]))


@helper
def add_sparse_rows(total: Floats, matrix: Any, rows: Indices, factors: Floats | None) -> None:
    spans, all_columns, all_values = matrix
    for i in range(len(rows)):
        factor = np.float32(1) if factors is None else factors[i]
        start, stop = spans[rows[i], 0], spans[rows[i], 1]
        columns, values = all_columns[start:stop], all_values[start:stop]
        if len(values) == len(total):
            for k in range(len(values)):
                total[k] += factor * values[k]
        else:
            for k in range(len(values)):
                total[columns[k]] += factor * values[k]
