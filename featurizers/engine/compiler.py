"""Hand kernels to Numba. Importing this module imports Numba, so that waits for enough work."""

import functools
import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import lower_builtin, register_jitable, type_callable

from featurizers.engine.kernels import prefetch

Result = TypeVar("Result")

# Without Numba's runtime there are no reference counts for threads to fight over.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_CACHE_LINE = 64
_MOST_PREFETCHED = 640  # bytes; along a longer row, the processor runs ahead by itself

_dispatchers: list[Callable[..., Any]] = []


def compile_helper(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


def compile_kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    # Numba's cache notices edits to a kernel's own file, but not to its helpers here.
    function.__qualname__ += f"_{_package_checksum():x}"
    compiled: Callable[..., Result]
    try:
        compiled = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable folder for the cache
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    _dispatchers.append(compiled)
    return compiled


@functools.cache
def _package_checksum() -> int:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))


@type_callable(prefetch)  # type: ignore[untyped-decorator]
def _type_prefetch(context: Any) -> Any:
    return lambda array, row: numba.void


@lower_builtin(prefetch, numba.types.Array, numba.types.Integer)  # type: ignore[untyped-decorator]
def _emit_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """LLVM's prefetch, to read and keep as data, for each cache line of the row."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], numba.intp)
    size = builder.extract_value(array.strides, 0)
    start, most = builder.mul(row, size), size.type(_MOST_PREFETCHED)
    stop = builder.add(start, builder.select(builder.icmp_signed("<", size, most), size, most))
    pointer, number = cgutils.voidptr_t, cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
    load = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
    with cgutils.for_range_slice(builder, start, stop, size.type(_CACHE_LINE)) as (offset, _):
        address = cgutils.pointer_add(builder, array.data, offset, pointer)
        builder.call(load, [address, number(0), number(3), number(1)])
    return context.get_dummy_value()


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] in _dispatchers and not self.announced:
            self.announced = True
            logging.getLogger(__name__).warning(
                "Compiling for this machine, which takes a few seconds. Later runs reuse it."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
