"""The `.approx` instructions, which a GPU builds on its special-function unit.

That unit flushes subnormals. Without `.ftz`, operands are scaled into its range and results scaled back.
"""

from __future__ import annotations

from collections.abc import Callable

from warpglass.codegen.instructions import polynomials
from warpglass.codegen.instructions.half import elementwise
from warpglass.codegen.instructions.rounding import SMALLEST_NORMAL, canonical, directed, flush
from warpglass.codegen.operation import Operation
from warpglass.codegen.ptx_types import HALVES
from warpglass.codegen.registry import instruction
from warpglass.codegen.values import F32, F64, U64, Value, intrinsic, select

SINGLE = frozenset({"f32"})
TURNS_PER_RADIAN = 0.15915493667125702
INTO_RANGE = 2.0**24


def _unit(name: str) -> Callable[[Value], Value]:
    function: Callable[[Value], Value] = getattr(polynomials, name)
    return function


def _is_tiny(x: Value) -> Value:
    return abs(x) < SMALLEST_NORMAL[F32]


def _ex2(x: Value) -> Value:
    is_tiny = x < -126.0
    power = _unit("ex2")(select(is_tiny, x * 0.5, x))
    return select(is_tiny, power * power, power)


@instruction("ex2.approx", types=SINGLE)
def ex2(op: Operation) -> None:
    op.write((_unit("ex2") if op.flag("ftz") else _ex2)(op.source(1)))


@instruction("ex2.approx", "tanh.approx", types=HALVES)
def half_function(op: Operation) -> None:
    elementwise(op, 1, _unit(op.opcode))


@instruction("tanh.approx", types=SINGLE)
def tanh(op: Operation) -> None:
    op.write(_unit("tanh")(op.source(1)))


@instruction("lg2.approx", types=SINGLE)
def lg2(op: Operation) -> None:
    x = op.source(1)
    if op.flag("ftz"):
        op.write(_unit("lg2")(x))
    else:
        logarithm = _unit("lg2")(select(_is_tiny(x), x * INTO_RANGE, x))
        op.write(select(_is_tiny(x), logarithm - 24.0, logarithm))


@instruction("sin.approx", "cos.approx", types=SINGLE)
def sine(op: Operation) -> None:
    op.flag("ftz")
    x = op.source(1)
    turns = x * TURNS_PER_RADIAN
    op.write(_unit(op.opcode)(flush(directed(turns, intrinsic("fma", x, TURNS_PER_RADIAN, -turns), "rz"))))


@instruction("sqrt.approx", "rsqrt.approx", types=SINGLE)
def root(op: Operation) -> None:
    x = op.source(1)
    if op.flag("ftz"):
        op.write(_unit(op.opcode)(x))
    else:
        result = _unit(op.opcode)(select(_is_tiny(x), x * INTO_RANGE, x))
        op.write(select(_is_tiny(x), result * INTO_RANGE ** (-0.5 if op.opcode == "sqrt" else 0.5), result))


def _divisor_scale(op: Operation, divisor: Value) -> Value:
    """A power of two that makes both the divisor and its reciprocal normal."""
    scale = divisor.like(1.0)
    if not op.flag("ftz"):
        scale = select(_is_tiny(divisor), INTO_RANGE, scale)
    if op.opcode == "rcp" or op.flag("full"):
        scale = select(abs(divisor) > 2.0**126, 0.25, scale)
    return scale


@instruction("rcp.approx", types=SINGLE)
def rcp(op: Operation) -> None:
    x = op.source(1)
    if op.flag("ftz"):
        op.write(_unit("rcp")(x))
    else:
        scale = _divisor_scale(op, x)
        op.write(_unit("rcp")(x * scale) * scale)


@instruction("div.approx", "div.full", types=SINGLE)
def div(op: Operation) -> None:
    a, b = op.sources(count=2)
    scale = _divisor_scale(op, b)
    a, reciprocal = a * scale, _unit("rcp")(b * scale)
    op.write(canonical(flush(flush(a) * reciprocal) if op.flag("ftz") else a * reciprocal))


@instruction("rcp.approx.ftz", "rsqrt.approx", types={"f64"})
def double_seed(op: Operation) -> None:
    x = op.source(1)
    if not op.flag("ftz"):
        op.write(1.0 / intrinsic("sqrt", x))
        return
    high_word = 0xFFFFFFFF << 32
    x = flush((x.bits & high_word).view(F64))
    result = flush(1.0 / (x if op.opcode == "rcp" else intrinsic("sqrt", x)))
    op.write((select(result.is_nan(), -1 % 2**63, result.view(U64)) & high_word).view(F64))
