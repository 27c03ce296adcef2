"""The two things that kernels need and Numba cannot say: prefetching, and sums in registers."""

# mypy: disable-error-code="untyped-decorator"

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from featurizers.engine.kernels import prefetch
from featurizers.engine.matrices import LANES, add_rows, add_sparse_rows

# Without Numba's runtime there are no reference counts for threads to fight over.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_INLINED = OPTIONS | {"forceinline": True}
_CACHE_LINE = 64
_MOST_PREFETCHED = 640  # bytes; along a longer row, the processor runs ahead by itself


@overload(prefetch, jit_options=_INLINED, strict=False)
def _choose_prefetch(array: Any, row: Any) -> Any:
    if isinstance(array, types.Array):
        return lambda array, row: _prefetch(array, row)
    return lambda array, row: _prefetch(array[0], row)  # a sparse row's span


@overload(add_rows, jit_options=_INLINED, strict=False)
def _choose_add_rows(total: Any, matrix: Any, rows: Any, factors: Any) -> Any:
    add = _add_dense_rows if isinstance(matrix, types.Array) else add_sparse_rows
    return lambda total, matrix, rows, factors: add(total, matrix, rows, factors)


@intrinsic
def _prefetch(typing: Any, array: Any, row: Any) -> Any:
    """LLVM's prefetch, to read and keep as data, for each cache line of the row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        matrix = context.make_array(array)(context, builder, arguments[0])
        size = builder.extract_value(matrix.strides, 0)
        start, most = builder.mul(arguments[1], size), size.type(_MOST_PREFETCHED)
        stop = builder.add(start, builder.select(builder.icmp_signed("<", size, most), size, most))
        pointer, number = cgutils.voidptr_t, cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        load = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        with cgutils.for_range_slice(builder, start, stop, size.type(_CACHE_LINE)) as (offset, _):
            address = cgutils.pointer_add(builder, matrix.data, offset, pointer)
            builder.call(load, [address, number(0), number(3), number(1)])
        return context.get_dummy_value()

    return types.void(array, types.intp), emit


@intrinsic
def _add_dense_rows(typing: Any, total: Any, matrix: Any, rows: Any, factors: Any) -> Any:
    """For each band of columns, keep the sum in registers while all the rows are added."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        out, table, chosen, weights = (
            context.make_array(kind)(context, builder, value) if kind != types.none else None
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        width = builder.extract_value(table.shape, 1)  # type: ignore[union-attr]
        done = width.type(0)
        for lanes in (4 * LANES, 2 * LANES, LANES):
            band = ir.VectorType(context.get_data_type(matrix.dtype), lanes)
            stop = builder.and_(width, width.type(-lanes))
            with cgutils.for_range_slice(builder, done, stop, width.type(lanes)) as (column, _):
                _emit_band(builder, band, column, out, table, chosen, weights)
            done = stop
        return context.get_dummy_value()

    return types.void(total, matrix, rows, factors), emit


def _emit_band(
    builder: Any, band: Any, column: Any, total: Any, matrix: Any, rows: Any, factors: Any
) -> None:
    def band_at(array: Any, offset: Any) -> Any:
        return builder.bitcast(builder.gep(array.data, [offset]), band.as_pointer())

    width = builder.extract_value(matrix.shape, 1)
    running = cgutils.alloca_once_value(builder, builder.load(band_at(total, column), align=4))
    with cgutils.for_range(builder, builder.extract_value(rows.shape, 0)) as loop:
        row = builder.zext(builder.load(builder.gep(rows.data, [loop.index])), width.type)
        term = builder.load(band_at(matrix, builder.add(builder.mul(row, width), column)), align=4)
        if factors is not None:
            factor = builder.load(builder.gep(factors.data, [loop.index]))
            first = builder.insert_element(band(None), factor, cgutils.int32_t(0))
            everywhere = ir.VectorType(cgutils.int32_t, band.count)(None)
            term = builder.fmul(builder.shuffle_vector(first, first, everywhere), term)
        builder.store(builder.fadd(builder.load(running), term), running)
    builder.store(builder.load(running), band_at(total, column), align=4)
