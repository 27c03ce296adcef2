"""A matrix that is mostly zero. Unlike SciPy's, it costs nothing to import."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from featurizers.engine.kernels import Floats, Indices, Ints
from featurizers.engine.matrices import Sparse

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True, eq=False)
class SparseRows:
    bounds: Ints  # row i has the entries from bounds[i] up to bounds[i + 1]
    columns: Indices
    values: Floats
    n_columns: int

    @classmethod
    def of(cls, matrix: "Floats | sparse.csr_array") -> "SparseRows":
        n_rows, n_columns = matrix.shape
        if not isinstance(matrix, np.ndarray):
            columns = matrix.indices.astype(np.int32)
            return cls(matrix.indptr.astype(np.int64), columns, matrix.data, n_columns)
        places = np.flatnonzero(matrix != 0)
        bounds = np.searchsorted(places, np.arange(n_rows + 1) * n_columns)
        return cls(bounds, (places % n_columns).astype(np.int32), matrix.take(places), n_columns)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def between(self, start: int, stop: int) -> "SparseRows":
        bounds = self.bounds[start : stop + 1]
        entries = slice(bounds[0], bounds[-1])
        return SparseRows(
            bounds - bounds[0], self.columns[entries], self.values[entries], self.n_columns
        )

    def dense(self) -> Floats:
        matrix = np.zeros((len(self), self.n_columns), self.values.dtype)
        starts = np.repeat(np.arange(len(self)) * self.n_columns, np.diff(self.bounds))
        matrix.ravel()[starts + self.columns] = self.values
        return matrix

    def with_column(self, column: int, values: Floats) -> "SparseRows":
        """With an entry in every row for a column that had none."""
        ends = self.bounds[1:]
        return SparseRows(
            self.bounds + np.arange(len(self.bounds)),
            np.insert(self.columns, ends, column),
            np.insert(self.values, ends, values),
            self.n_columns,
        )

    def for_kernels(self) -> Sparse:
        spans = np.column_stack([self.bounds[:-1], self.bounds[1:]])
        return spans, self.columns.astype(np.uint32), self.values

    def scipy(self) -> "sparse.csr_array":
        from scipy import sparse

        shape = len(self), self.n_columns
        return sparse.csr_array((self.values, self.columns, self.bounds), shape=shape)
