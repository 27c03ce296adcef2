"""Hand kernels to Numba. Importing this module imports Numba, so that waits for enough work."""

import functools
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from featurizers.engine.instructions import OPTIONS
from featurizers.engine.sharing import hold_across_forks

Result = TypeVar("Result")

hold_across_forks(global_compiler_lock._lock)


def compile_helper(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **OPTIONS)(function)


def compile_kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    # Numba's cache notices edits to a kernel's own file, but not to its helpers here.
    function.__qualname__ += f"_{_package_checksum():x}"
    compiled: Any = numba.njit(nogil=True, **OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # no writable folder for the cache
        compiled._cache = _ForgivingCache(function)
    return compiled  # type: ignore[no-any-return]


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache that is damaged, or cannot be written, only costs the time to compile."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if loaded := super().load_overload(signature, context):
                return loaded
        except Exception:  # whatever unpickling a damaged file raises
            with suppress(OSError):
                self.flush()
        _announce()
        return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(Exception):  # saving reads the index, which may still be damaged
            super().save_overload(signature, data)


@functools.cache
def _announce() -> None:
    logging.getLogger(__name__).warning(
        "Compiling for this machine, which takes a few seconds. Later runs reuse it."
    )


@functools.cache
def _package_checksum() -> int:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))
