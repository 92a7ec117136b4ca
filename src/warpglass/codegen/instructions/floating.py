"""Single- and double-precision arithmetic that is correctly rounded."""

from __future__ import annotations

from warpglass.codegen.code import outlined
from warpglass.codegen.instructions.rounding import (
    INFINITY,
    MODES,
    SMALLEST_NORMAL,
    canonical,
    directed,
    directed_fma,
    error_of,
    flush,
    is_finite,
    saturate,
)
from warpglass.codegen.operation import Operation
from warpglass.codegen.ptx_types import FLOATS
from warpglass.codegen.registry import instruction
from warpglass.codegen.values import F32, Value, intrinsic, maximum, minimum, select


def _flushes(op: Operation) -> bool:
    """The assembler accepts `.ftz` on some double-precision instructions, and ignores it."""
    return op.flag("ftz") and op.type == F32


def _sources(op: Operation, count: int) -> list[Value]:
    values = op.sources(count=count)
    return [flush(value) for value in values] if _flushes(op) else values


def _write(op: Operation, result: Value) -> None:
    if _flushes(op):
        result = flush(result)
    op.write(saturate(result) if op.flag("sat") else result)


def _mode(op: Operation) -> str:
    return op.choice(*MODES, default="rn")


@instruction("add", "sub", types=FLOATS)
def add(op: Operation) -> None:
    a, b = _sources(op, 2)
    if _mode(op) == "rn":
        _write(op, a + b if op.opcode == "add" else a - b)
    else:
        _write(op, directed_fma(a, a.like(1.0), b if op.opcode == "add" else -b, _mode(op)))


@instruction("mul", types=FLOATS)
def mul(op: Operation) -> None:
    a, b = _sources(op, 2)
    # The zero that changes no product, not even another zero, depends on the direction.
    zero = a.like(0.0 if _mode(op) == "rm" else -0.0)
    _write(op, a * b if _mode(op) == "rn" else directed_fma(a, b, zero, _mode(op)))


def _fma_onto_constant(a: Value, b: Value, c: Value, limit: float, mode: str) -> Value:
    """While |a| <= limit the sum is near c, so c less the sum is exact. `expf` rounds to an integer this way."""

    def near_c() -> Value:
        nearest = intrinsic("fma", a, b, c)
        return directed(nearest, intrinsic("fma", a, b, c - nearest), mode)

    is_near = ~(abs(a) > limit)
    return a.code.either(is_near.ballot().eq(-1), near_c, lambda: directed_fma(a, b, c, mode), likely=True)


@instruction("fma", "mad", types=FLOATS)
def fma(op: Operation) -> None:
    a, b, c = _sources(op, 3)
    if _mode(op) == "rn":
        _write(op, intrinsic("fma", a, b, c))
    elif b.constant and c.constant and 1 <= abs(b.constant) <= abs(c.constant) <= 2.0**64:
        _write(op, _fma_onto_constant(a, b, c, abs(c.constant / b.constant) / 4, _mode(op)))
    else:
        _write(op, directed_fma(a, b, c, _mode(op)))


@outlined
def _directed_quotient(a: Value, b: Value, mode: str) -> Value:
    nearest = a / b
    remainder = error_of(-nearest, b, a, a.like(0.0))
    return directed(nearest, select(b < 0.0, -remainder, remainder), mode)


def _divide(op: Operation, a: Value, b: Value) -> None:
    _write(op, canonical(a / b if _mode(op) == "rn" else _directed_quotient(a, b, _mode(op))))


@instruction("div", types=FLOATS)
def div(op: Operation) -> None:
    _divide(op, *_sources(op, 2))


@instruction("rcp", types=FLOATS)
def rcp(op: Operation) -> None:
    (a,) = _sources(op, 1)
    _divide(op, a.like(1.0), a)


@instruction("sqrt", types=FLOATS)
def sqrt(op: Operation) -> None:
    (a,) = _sources(op, 1)
    root = intrinsic("sqrt", a)
    if _mode(op) != "rn":
        root = directed(root, error_of(-root, root, a, a.like(0.0)), _mode(op))
    op.write(canonical(root))


@instruction("abs", types=FLOATS)
def absolute(op: Operation) -> None:
    op.write(abs(*_sources(op, 1)))


@instruction("neg", types=FLOATS)
def neg(op: Operation) -> None:
    (a,) = _sources(op, 1)
    op.write(-a)


@instruction("copysign", types=FLOATS)
def copysign(op: Operation) -> None:
    sign, magnitude = op.sources(count=2)
    op.write(intrinsic("copysign", magnitude, sign))


def extreme(op: Operation, a: Value, b: Value) -> Value:
    """`min` or `max` with its modifiers. A NaN loses to a number, and -0 is less than +0."""
    if op.flag("xorsign") and op.flag("abs"):
        sign = (a.bits ^ b.bits).view(a.type)
        return intrinsic("copysign", _extreme(op, abs(a), abs(b)), sign)
    return _extreme(op, a, b)


def _extreme(op: Operation, a: Value, b: Value) -> Value:
    pick = minimum if op.opcode == "min" else maximum
    if a.constant is not None:
        a, b = b, a
    if b.constant and b.constant == b.constant and not op.flag("NaN"):
        return pick(a, b)
    # Both orders pick the same number, except from two zeros.
    one_way, other_way = pick(a, b).bits, pick(b, a).bits
    picked = (one_way | other_way if op.opcode == "min" else one_way & other_way).view(a.type)
    if op.flag("NaN"):
        return select(a.compare("uno", b), float("nan"), picked)
    return select(a.is_nan(), b, select(b.is_nan(), a, picked))


@instruction("min", "max", types=FLOATS)
def min_or_max(op: Operation) -> None:
    op.write(canonical(extreme(op, *_sources(op, 2))))


@instruction("testp", types=FLOATS)
def testp(op: Operation) -> None:
    a = op.source(1)
    is_subnormal = (abs(a) < SMALLEST_NORMAL[op.type]) & a.ne(0.0)
    tests = {
        "finite": is_finite(a),
        "infinite": abs(a).eq(INFINITY),
        "number": ~a.is_nan(),
        "notanumber": a.is_nan(),
        "normal": is_finite(a) & ~is_subnormal,
        "subnormal": is_subnormal,
    }
    op.write(tests[op.choice(*tests)])
