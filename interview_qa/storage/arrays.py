"""Text and mostly-zero weights as a file's arrays, and back."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.sparse_rows import SparseRows
from interview_qa.storage.container import Arrays, checked, require

_MAX_INFLATION = 50  # times the size of all the arrays


def deflate(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.compress(data, 4), np.uint8)


def inflate(arrays: Arrays, name: str) -> bytes:
    limit = 1 + _MAX_INFLATION * sum(array.nbytes for array in arrays.values())
    return zlib.decompressobj().decompress(checked(arrays, name, np.uint8, None).tobytes(), limit)


def packed_rows(name: str, matrix: SparseRows) -> dict[str, Any]:
    kind = _index_type(matrix.n_columns)
    return {
        f"{name}.sizes": deflate(np.diff(matrix.bounds).astype(kind).tobytes()),
        f"{name}.columns": deflate(matrix.columns.astype(kind).tobytes()),
        f"{name}.values": matrix.values.astype(np.float16),
    }


def unpacked_rows(arrays: Arrays, name: str, n_rows: int, n_columns: int) -> SparseRows:
    kind = _index_type(n_columns)
    sizes = np.frombuffer(inflate(arrays, f"{name}.sizes"), kind)
    bounds = np.append(0, np.cumsum(sizes, dtype=np.int64))
    columns = np.frombuffer(inflate(arrays, f"{name}.columns"), kind)
    require(len(sizes) == n_rows and len(columns) == bounds[-1], f"{name} has the wrong shape")
    values = checked(arrays, f"{name}.values", np.float16, bounds[-1])
    require(columns.max(initial=0) < n_columns, f"{name} has a column too many")
    return SparseRows(bounds, columns.astype(np.int32), values.astype(np.float32), n_columns)


def _index_type(n_columns: int) -> str:
    return "u1" if n_columns < 256 else "<u2"
