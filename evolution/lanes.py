"""`Lanes`: a value for compiled code that holds LANES float32 numbers side by side.

Arithmetic and comparisons work on all lanes at once, and a plain number counts for every lane.
Each operation is an LLVM vector instruction, so no edit can silently lose the vectorisation,
as it can in a loop that the compiler has to prove safe.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numba
import numpy as np
from llvmlite import ir
from numba import extending
from numba.core import cgutils as _cgutils
from numpy.typing import NDArray

LANES = 32

Lanes: TypeAlias = Any
Mask: TypeAlias = Any
"""A truth value for each lane. Combine masks with `&` and `|`."""
Floats: TypeAlias = NDArray[np.float32]

_types: Any = numba.types
_extending: Any = extending
cgutils: Any = _cgutils
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


class _VectorType(_types.Type):  # type: ignore[misc]
    pass


_LANES, _MASK = _VectorType("Lanes"), _VectorType("Mask")


@_extending.register_model(_VectorType)
class _VectorModel(_extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        layout = _FLOATS if kind == _LANES else ir.VectorType(ir.IntType(1), LANES)
        super().__init__(manager, kind, layout)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, _VectorType):
        return value
    number = context.cast(builder, value, kind, _types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *each) for each in operands))

    return lower


def _define(symbols: list[Any], result: Any, emit: Callable[..., Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        return result if isinstance(left, _VectorType) or isinstance(right, _VectorType) else None

    for symbol in symbols:
        _extending.type_callable(symbol)(lambda context: typer)
        for kinds in (
            (_VectorType, _VectorType),
            (_VectorType, _types.Number),
            (_types.Number, _VectorType),
        ):
            _extending.lower_builtin(symbol, *kinds)(_lowering(emit))


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=["contract"])


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def _choice(sign: str) -> Callable[..., Any]:
    return _lowering(lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b))


_define([operator.add, operator.iadd], _LANES, _arithmetic("fadd"))
_define([operator.sub, operator.isub], _LANES, _arithmetic("fsub"))
_define([operator.mul, operator.imul], _LANES, _arithmetic("fmul"))
_define([operator.truediv], _LANES, _arithmetic("fdiv"))
_define([operator.lt], _MASK, _comparison("<"))
_define([operator.le], _MASK, _comparison("<="))
_define([operator.gt], _MASK, _comparison(">"))
_define([operator.ge], _MASK, _comparison(">="))
_define([operator.and_], _MASK, lambda builder, a, b: builder.and_(a, b))
_define([operator.or_], _MASK, lambda builder, a, b: builder.or_(a, b))


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    function: Callable[..., Any] = _extending.intrinsic(definition)
    return function


@_intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""
    return _LANES(number), _lowering(lambda builder, vector: vector)


@_intrinsic
def least(typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), _choice("<")


@_intrinsic
def most(typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), _choice(">")


@_intrinsic
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _LANES(mask, yes, no), _lowering(lambda builder, *operands: builder.select(*operands))


@_intrinsic
def any_lane(typing: Any, mask: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        bits = ir.IntType(LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(vector, bits), bits(0))

    return _types.boolean(mask), _lowering(emit)


def _call(builder: Any, name: str, result: Any, vector: Any, flags: tuple[str, ...] = ()) -> Any:
    signature = ir.FunctionType(result, [_FLOATS])
    function = cgutils.get_or_insert_function(builder.module, signature, f"{name}.v{LANES}f32")
    return builder.call(function, [vector], fastmath=flags)


@_intrinsic
def floor(typing: Any, value: Any) -> Any:
    return _LANES(value), _lowering(lambda builder, a: _call(builder, "llvm.floor", _FLOATS, a))


@_intrinsic
def least_lane(typing: Any, value: Any) -> Any:
    """The least of the lanes, as a plain number. None may be NaN."""

    def emit(builder: Any, vector: Any) -> Any:
        return _call(builder, "llvm.vector.reduce.fmin", ir.FloatType(), vector, ("nnan",))

    return _types.float32(value), _lowering(emit)


def _address(context: Any, builder: Any, signature: Any, values: Any, stride: int) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    index = context.cast(builder, values[1], signature.args[1], _types.intp)
    start = builder.gep(array.data, [builder.mul(index, index.type(stride))])
    return builder.bitcast(start, _FLOATS.as_pointer())


def _is_plain(array: Any) -> bool:
    return bool(array.dtype == _types.float32 and array.layout == "C")


def _reading(array: Any, index: Any, stride: int) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, stride)
        return builder.load(address, align=4, typ=_FLOATS)

    return (_LANES(array, index), lower) if _is_plain(array) else None


@_intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """A row of a float32 array of the shape [rows, LANES]."""
    return _reading(array, row, LANES)


@_intrinsic
def window(typing: Any, array: Any, start: Any) -> Any:
    """LANES neighbours from a flat float32 array."""
    return _reading(array, start, 1)


@_intrinsic
def store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _as_vector(context, builder, values[2], signature.args[2])
        builder.store(vector, _address(context, builder, signature, values, LANES), align=4)
        return context.get_dummy_value()

    return (_types.none(array, row, value), lower) if _is_plain(array) else None


def empty_rows(count: int) -> Floats:
    """Zeros of the shape [count, LANES], aligned so that no vector straddles a cache line."""
    spare = np.zeros((count + 2) * LANES, np.float32)
    start = -spare.ctypes.data % (LANES * spare.itemsize) // spare.itemsize
    return spare[start : start + count * LANES].reshape(count, LANES)


def padded(rows: Sequence[Sequence[float]]) -> Floats:
    table = np.zeros((len(rows), max(map(len, rows))), np.float32)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return table
