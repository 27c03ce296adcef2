"""The weights that training updates: dense if that fits, or else only those it has touched.

Beside each weight lies the sum of its updates, each times how late it came, for averaging.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from featurizers.engine.kernels import Floats, Indices, Ints, grown, helper
from featurizers.engine.matrices import MAX_DENSE_CELLS, padded
from featurizers.engine.sparse_rows import SparseRows

_MORE_ROOM = 1 << 20  # entries
_FIRST_ROOM = 2  # entries; a row's room doubles whenever it is full
_FULL_FROM = 8  # a row with this share of the columns takes them all, and is added at full speed


class GrowingRows:
    """`arrays` goes to kernels, which pass it to `has_room` and `add_to_column`."""

    def __init__(self, n_rows: int, n_columns: int, dtype: DTypeLike) -> None:
        self.n_columns, self.width = n_columns, padded(n_columns)
        self.arrays: tuple[Any, Floats, Ints]  # the weights, the late sums, and `counts`
        counts = np.array([0, self.width])  # the entries in use, and a full row's
        if n_rows * self.width <= MAX_DENSE_CELLS:
            weights, late = np.zeros((2, n_rows, self.width), dtype)
            self.arrays = weights, late, counts
        else:
            sparse = np.zeros((n_rows, 2), np.int64), np.zeros(0, np.uint32), np.zeros(0, dtype)
            self.arrays = sparse, np.zeros(0, dtype), counts

    def make_room(self) -> None:
        (spans, *entries), late, counts = self.arrays
        size = len(late) + _MORE_ROOM
        columns, values, late = (grown(array, size) for array in (*entries, late))
        self.arrays = (spans, columns, values), late, counts

    def averaged(self) -> SparseRows:
        """An update counts in the average only for the time that follows it."""
        matrix, late, _ = self.arrays
        if not isinstance(matrix, tuple):
            matrix -= late
            rows = SparseRows.of(matrix)
            return SparseRows(rows.bounds, rows.columns, rows.values, self.n_columns)
        spans, columns, values = matrix
        values -= late
        sizes = spans[:, 1] - spans[:, 0]
        bounds = np.append(0, np.cumsum(sizes))
        places = np.repeat(spans[:, 0] - bounds[:-1], sizes) + np.arange(bounds[-1])
        kept = np.flatnonzero(values[places])
        places, bounds = places[kept], np.searchsorted(kept, bounds)
        return SparseRows(bounds, columns[places].astype(np.int32), values[places], self.n_columns)


@helper
def has_room(arrays: Any, n_rows: int) -> bool:
    """Whether this many rows can each grow to their full width."""
    _, late, counts = arrays
    return late.ndim == 2 or counts[0] + 2 * n_rows * counts[1] <= len(late)  # type: ignore[no-any-return]


@helper
def add_to_column(
    matrix: Any,
    late: Floats,
    counts: Ints,
    column: int,
    rows: Indices,
    values: Floats,
    sign: Any,
    lateness: Any,
) -> None:
    if late.ndim == 2:
        for i in range(len(rows)):
            matrix[rows[i], column] += sign * values[i]
        if lateness:
            for i in range(len(rows)):
                late[rows[i], column] += sign * lateness * values[i]
    else:
        for i in range(len(rows)):
            place = _place_of(matrix, late, counts, rows[i], column)
            matrix[2][place] += sign * values[i]
            late[place] += sign * lateness * values[i]


@helper
def _place_of(matrix: Any, late: Floats, counts: Ints, row: int, column: int) -> Any:
    """Where the row keeps this column, which is added if need be."""
    spans, columns, _ = matrix
    start, stop = spans[row, 0], spans[row, 1]
    size, width = stop - start, counts[1]
    if size == width:
        return start + column
    for place in range(start, stop):
        if columns[place] == column:
            return place
    if size == 0 or (size >= _FIRST_ROOM and size & (size - 1) == 0):
        _move(matrix, late, counts, row)
        if spans[row, 1] - spans[row, 0] == width:
            return spans[row, 0] + column
    columns[spans[row, 1]] = column
    spans[row, 1] += 1
    return spans[row, 1] - 1


@helper
def _move(matrix: Any, late: Floats, counts: Ints, row: int) -> None:
    """Move a row to fresh room: twice as much, or one entry for each column."""
    spans, columns, values = matrix
    start, size, new, width = spans[row, 0], spans[row, 1] - spans[row, 0], counts[0], counts[1]
    is_full = size * _FULL_FROM >= width
    for i in range(size):
        place = new + (columns[start + i] if is_full else i)
        columns[place], values[place] = columns[start + i], values[start + i]
        late[place] = late[start + i]
    for column in range(width if is_full else 0):
        columns[new + column] = column
    spans[row, 0], spans[row, 1] = new, new + (width if is_full else size)
    counts[0] += width if is_full else max(2 * size, _FIRST_ROOM)
