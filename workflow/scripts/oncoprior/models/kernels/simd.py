"""SIMD in numba: a type for 16 float32 numbers that stay in registers.

LLVM does not vectorise loops as short as a narrow model's width, nor keep a sum over a node's neighbours out of
memory. It splits this type into whatever vectors the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from oncoprior.jit import Function, compiled

# Untyped, since numba's stubs count the typing context among an intrinsic's arguments.
intrinsic: Any = extending.intrinsic

# The kernels allocate nothing, so they can do without reference counts, which would cost more than the arithmetic.
# `_nrt` and `cgutils` are private to numba, which is why pyproject.toml bounds its version.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
inlined = njit(forceinline=True, **_OPTIONS)

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDICES = ir.VectorType(ir.IntType(32), LANES)


def kernel(function: Function) -> Function:
    return compiled(function, **_OPTIONS)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


def _vectors(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments, with each plain number repeated in every lane."""
    vectors = []
    for value, kind in zip(arguments, signature.args, strict=True):
        if kind != _lanes:
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
            value = builder.shuffle_vector(first, first, _INDICES(None))
        vectors.append(value)
    return vectors


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    index = [context.cast(builder, arguments[axis], signature.args[axis], types.intp) for axis in (1, 2)]
    return builder.bitcast(cgutils.get_item_pointer(context, builder, kind, matrix, index), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + LANES]` of a C-ordered float32 matrix, with no bounds check."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(matrix, row, column), generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """`matrix[row, column : column + LANES] = lanes`, on the same terms as `load`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, lanes), generate


@inlined
def add_to(matrix: np.ndarray, row: int, column: int, addend: Any) -> None:
    store(matrix, row, column, load(matrix, row, column) + addend)


@inlined
def span(starts: np.ndarray, owner: int) -> Any:
    # Unsigned indices spare numba's test for negative ones.
    return range(np.uint64(starts[owner]), np.uint64(starts[owner + 1]))


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    return _lanes(number), lambda *call: _vectors(*call)[0]


@intrinsic
def where_positive(_: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        tested, *choices = _vectors(context, builder, signature, arguments)
        return builder.select(builder.fcmp_ordered(">", tested, _VECTOR(None)), *choices)

    return _lanes(test, then, otherwise), generate


@intrinsic
def total(_: Any, addends: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for step in (8, 4, 2, 1):
            partners = _INDICES([lane ^ step for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(addends), generate


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*_vectors(context, builder, signature, arguments), flags=["contract"])

        return _lanes(left, right), generate

    @overload(symbol)
    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares this signature with the lambda's
        return (lambda left, right: apply(left, right)) if _lanes in (left, right) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
