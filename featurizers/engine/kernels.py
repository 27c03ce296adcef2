"""Run array loops as Python at first, and through Numba once there is enough work.

Starting Numba takes longer than classifying a few hundred questions without it. Both ways run the
same source and give the same bits, so kernels keep to NumPy scalars of a stated width.
Kernels allocate nothing: their callers pass in every array.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from featurizers.engine.sharing import LOCK

Ints = NDArray[np.int64]
Indices = NDArray[np.int32 | np.uint32]  # unsigned ones spare Numba a check at each use
Floats = NDArray[np.float32]

Args = ParamSpec("Args")
Result = TypeVar("Result")
Scalar = TypeVar("Scalar", bound=np.generic)

# In bytes of text. A program that has asked a few dozen questions will probably ask many more;
# one that ends with its job gains from Numba only if Python would take longer than starting it.
_PATIENCE, _PATIENCE_IN_A_SHORT_RUN = 1500, 80_000

_work, _patience = 0, _PATIENCE
_unregistered: list[Callable[..., Any]] = []


def expect_work(amount: int = _PATIENCE_IN_A_SHORT_RUN) -> None:
    """Count work towards the point from which kernels are compiled; by default, reach it."""
    global _work
    _work += amount


def expect_short_run() -> None:
    """Say that this process ends with its job, so that a small job is done without Numba."""
    global _patience
    _patience = _PATIENCE_IN_A_SHORT_RUN


def is_compiling() -> bool:
    return _work >= _patience


def helper(function: Callable[Args, Result]) -> Callable[Args, Result]:
    """Let kernels call this function."""
    _unregistered.append(function)
    return function


def kernel(function: Callable[Args, Result]) -> Callable[Args, Result]:
    """Make a loop that its own module calls, and that releases the GIL once compiled."""

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        if not is_compiling():
            with np.errstate(over="ignore"):  # hashes wrap around on purpose
                return function(*args)  # type: ignore[call-arg]
        module, name = function.__globals__, function.__name__
        with LOCK:
            from featurizers.engine.compiler import compile_helper, compile_kernel

            while _unregistered:
                compile_helper(_unregistered.pop())
            if module[name] is call:  # later calls go straight to the compiled function
                module[name] = compile_kernel(function)
        return module[name](*args)

    return call  # type: ignore[return-value]


def prefetch(array: Any, row: int | np.integer) -> None:
    """In a compiled kernel, start loading a row that will soon be read."""


def grown(array: NDArray[Scalar], length: int) -> NDArray[Scalar]:
    """The array if it has that many rows; or else a copy with twice as many."""
    if length <= len(array):
        return array
    larger = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
