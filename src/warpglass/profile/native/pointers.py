"""Raw memory for compiled functions. They use no arrays, so their code needs neither Numba nor Python to run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic as _intrinsic

F = TypeVar("F", bound=Callable[..., Any])
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_WORD = ir.IntType(64)
_njit: Any = numba.njit


def compiled(function: F) -> F:
    """Compiled once, with every argument a 64-bit integer: an address, if it stands for a record."""
    signature = (types.int64,) * function.__code__.co_argcount
    return cast(F, _njit(signature, **OPTIONS)(function))


def _builtin(result: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    """A function of one integer, given as the LLVM instructions that it stands for."""

    def typer(_context: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_value_type(result))

        return result(types.int64), generate

    return cast(Callable[..., Any], _intrinsic(typer))


def record_at(record: np.dtype[Any]) -> Callable[[int], Any]:
    return _builtin(cast(Any, numba).from_dtype(record), lambda builder, address, type: builder.inttoptr(address, type))


words = _builtin(cast(Any, types).CPointer(types.int64), lambda builder, address, type: builder.inttoptr(address, type))
count_bits = _builtin(types.int64, lambda builder, bits, _: builder.ctpop(bits))
lowest_bit = _builtin(types.int64, lambda builder, bits, _: builder.cttz(bits, ir.IntType(1)(0)))


def _thread(builder: Any, _unused: Any, _type: Any) -> Any:
    function = builder.module.globals.get("pthread_self")
    return builder.call(function or ir.Function(builder.module, ir.FunctionType(_WORD, []), "pthread_self"), [])


this_thread = _builtin(types.int64, _thread)


def _atomic(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    def typer(_context: Any, address: Any, value: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, builder.inttoptr(arguments[0], _WORD.as_pointer()), arguments[1])

        return types.int64(types.int64, types.int64), generate

    return cast(Callable[[int, int], int], _intrinsic(typer))


# Both return what the word held before.
atomic_or = _atomic(lambda builder, word, bits: builder.atomic_rmw("or", word, bits, "monotonic"))
claim_if_zero = _atomic(
    lambda builder, word, value: builder.extract_value(builder.cmpxchg(word, _WORD(0), value, "monotonic"), 0)
)
