"""Run array loops as Python at first, and through Numba once there is enough work.

Starting Numba takes longer than classifying a few questions without it. Both ways run the
same source and give the same bits, so kernels keep to NumPy scalars of a stated width.
Kernels allocate nothing: their callers pass in every array.
"""

import functools
import logging
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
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
_dispatchers: list[Callable[..., Any]] = []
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
            with _lock:
                compiled = compiled or _compile(function)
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


def grown(array: NDArray[Scalar], length: int) -> NDArray[Scalar]:
    """The array if it has that many rows; or else a copy with twice as many."""
    if length <= len(array):
        return array
    larger = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def _compile(function: Callable[..., Result]) -> Callable[..., Result]:
    import numba
    from numba.extending import register_jitable

    _watch_compiler()
    # Without Numba's runtime there are no reference counts for threads to fight over.
    options: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
    while _unregistered:
        register_jitable(forceinline=True, **options)(_unregistered.pop())
    # Numba's cache notices edits to a kernel's own file, but not to its helpers here.
    function.__qualname__ += f"_{_package_checksum():x}"
    compiled: Callable[..., Result]
    try:
        compiled = numba.njit(nogil=True, cache=True, **options)(function)
    except RuntimeError:  # no writable folder for the cache
        compiled = numba.njit(nogil=True, **options)(function)
    _dispatchers.append(compiled)
    return compiled


@functools.cache
def _package_checksum() -> int:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))


@functools.cache
def _watch_compiler() -> None:
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, started: event.Event) -> None:
            ours = started.data["dispatcher"] in _dispatchers
            if ours and not self.announced:
                self.announced = True
                logging.getLogger(__name__).warning(
                    "Compiling for this machine, which takes a few seconds. Later runs reuse it."
                )

        def on_end(self, ended: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())
