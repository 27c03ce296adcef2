"""Run array loops as Python at first, and through Numba once there is enough work.

Starting Numba takes longer than classifying a few questions without it. Both ways run the
same source and give the same bits, so kernels keep to NumPy scalars of a stated width.
Kernels allocate nothing: their callers pass in every array.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Indices = NDArray[np.int32 | np.uint32]  # unsigned ones spare Numba a check at each use
Floats = NDArray[np.float32]

Args = ParamSpec("Args")
Result = TypeVar("Result")
Scalar = TypeVar("Scalar", bound=np.generic)

WORTH_COMPILING = 1500  # bytes of text

_work = 0
_unregistered: list[Callable[..., Any]] = []
_lock = threading.Lock()


def expect_work(amount: int = WORTH_COMPILING) -> None:
    """Count work towards the point from which kernels are compiled."""
    global _work
    _work += amount


def helper(function: Callable[Args, Result]) -> Callable[Args, Result]:
    """Let kernels call this function."""
    _unregistered.append(function)
    return function


def kernel(function: Callable[Args, Result]) -> Callable[Args, Result]:
    """Make a loop that Python calls, and that releases the GIL once compiled."""
    compiled: Callable[..., Result] | None = None

    @functools.wraps(function)
    def call(*args: Args.args, **kwargs: Args.kwargs) -> Result:
        nonlocal compiled
        if compiled is None:
            if _work < WORTH_COMPILING:
                with np.errstate(over="ignore"):  # hashes wrap around on purpose
                    return function(*args, **kwargs)
            from featurizers.engine.compiler import compile_helper, compile_kernel

            with _lock:
                while _unregistered:
                    compile_helper(_unregistered.pop())
                compiled = compiled or compile_kernel(function)
        return compiled(*args, **kwargs)

    return call


@helper
def add_rows(total: Floats, matrix: Floats, rows: Indices, values: Floats, count: int) -> None:
    """Add `values[i] * matrix[rows[i]]` to `total`, in order, for each i below `count`."""
    for i in range(0, count - 3, 4):  # four at a time, to store the total less often
        a, b, c, d = matrix[rows[i]], matrix[rows[i + 1]], matrix[rows[i + 2]], matrix[rows[i + 3]]
        w, x, y, z = values[i], values[i + 1], values[i + 2], values[i + 3]
        for k in range(len(a)):
            total[k] = total[k] + w * a[k] + x * b[k] + y * c[k] + z * d[k]
    for i in range(count & ~3, count):
        a, w = matrix[rows[i]], values[i]
        for k in range(len(a)):
            total[k] += w * a[k]


def prefetch(array: NDArray[Any], row: int | np.integer) -> None:
    """In a compiled kernel, start loading a row that will soon be read."""


def grown(array: NDArray[Scalar], length: int) -> NDArray[Scalar]:
    """The array if it has that many rows; or else a copy with twice as many."""
    if length <= len(array):
        return array
    larger = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
