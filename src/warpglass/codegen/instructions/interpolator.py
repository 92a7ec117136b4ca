"""The GPU's special-function unit, bit for bit. It takes no subnormals and gives none.

The unit splits a fraction into a segment and an offset, and evaluates that segment's quadratic in fixed point. Its
squarer leaves out the smallest partial products, as the envytools project found for earlier GPUs. The coefficients in
interpolator.json are fitted to a GPU's answers by tests/instructions/fit_interpolator.py.
"""

from __future__ import annotations

import functools
import json
from importlib import resources

from warpglass.codegen.code import outlined
from warpglass.codegen.instructions.fields import field
from warpglass.codegen.instructions.rounding import INFINITY, NAN, SMALLEST_NORMAL, is_finite, sign_bit
from warpglass.codegen.values import F32, F64, PRED, S32, S64, U8, U16, U32, Value, intrinsic, minimum, select

FRACTION = 0x7FFFFF
INFINITY_BITS = 0x7F800000
CONSTANT_SHIFT, LINEAR_BITS, QUADRATIC_BITS = 11, 18, 14


@functools.cache
def _table(name: str) -> tuple[int, list[int]]:
    """A bias, and each segment's coefficients packed into 64 bits, so that one load fetches them."""
    table = json.loads(resources.files(__package__).joinpath("interpolator.json").read_text())[name]
    return table["bias"], [
        constant << 32 | linear % (1 << LINEAR_BITS) << QUADRATIC_BITS | quadratic % (1 << QUADRATIC_BITS)
        for constant, linear, quadratic in table["segments"]
    ]


def _look_up(entries: list[int], index: Value) -> Value:
    code, lanes = index.code, index.lanes
    addresses = code.table(S64, entries).element(S64, index)
    if not lanes:
        return addresses.load(S64)
    everywhere, unused = code.const(PRED, 1).splat(lanes), code.const(S64, 0).splat(lanes)
    return code.call(f"llvm.masked.gather.v{lanes}i64.v{lanes}p0", S64, lanes, addresses, everywhere, unused)


def _square(offset: Value) -> Value:
    """The top 15 bits of the square of a 17-bit number, nearly."""
    high, low = (offset >> 9).to(U8), (offset >> 2).to(U8)
    cross = high.like(0)
    for bit in range(7):
        cross += select((low & 1 << bit).ne(0), high >> 7 - bit, 0)
    return (high.to(U16) * high.to(U16) >> 1) + cross.to(U16)


def _interpolate(name: str, position: Value, offset_bits: int = 17) -> Value:
    bias, entries = _table(name)
    entry, offset = _look_up(entries, position >> offset_bits), position & (1 << offset_bits) - 1
    linear, quadratic = field(entry.to(S32), QUADRATIC_BITS, LINEAR_BITS), field(entry.to(S32), 0, QUADRATIC_BITS)
    small_terms = quadratic * _square(offset << 17 - offset_bits).to(S32) + bias
    return (entry.bits >> 32 << CONSTANT_SHIFT) + linear.to(S64) * offset.to(S64) + small_terms.to(S64)


def _truncated(fixed: Value, point: int) -> Value:
    """The bits of a float, from a fixed-point number that is not negative."""
    scale = fixed.code.const(F64, 2.0 ** (52 - point))
    exact = (fixed | scale.bits).view(F64) - scale
    return (exact.bits & -1 << 29).view(F64).to(F32).bits


def _with_specials(x: Value, result: Value, at_zero: Value | int, at_infinity: int) -> Value:
    """For a function of numbers that are not negative."""
    result = select(x.eq(INFINITY), at_infinity, select(x > 0.0, result, NAN))
    return select(abs(x) < SMALLEST_NORMAL[F32], at_zero, result).view(F32)


@outlined
def rcp(x: Value) -> Value:
    significand = (_interpolate("rcp", x.bits & FRACTION, 16) >> 15).to(U32)
    size = (252 << 23) - (x.bits & INFINITY_BITS) + significand
    size = select(abs(x) < SMALLEST_NORMAL[F32], INFINITY_BITS, select(abs(x) > 2.0**126, 0, size))
    return select(x.is_nan(), NAN, size | sign_bit(x)).view(F32)


def _halve_exponent(x: Value) -> tuple[Value, Value]:
    """The position of x in a pair of binades, and half of that pair's exponent, in a float's exponent field."""
    unbiased = x.bits - (127 << 23)
    return unbiased & 0xFFFFFF, unbiased.signed >> 24 << 23


@outlined
def rsqrt(x: Value) -> Value:
    position, exponent = _halve_exponent(x)
    significand = select(position.eq(0), 1 << 24, (_interpolate("rsqrt", position) >> 16).to(U32))
    return _with_specials(x, significand + (125 << 23) - exponent, sign_bit(x) | INFINITY_BITS, 0)


@outlined
def sqrt(x: Value) -> Value:
    position, exponent = _halve_exponent(x)
    significand = (_interpolate("sqrt", position) >> 17).to(U32)
    return _with_specials(x, significand + (126 << 23) + exponent, sign_bit(x), INFINITY_BITS)


@outlined
def ex2(x: Value) -> Value:
    size = (minimum(abs(x), 128.0) * 2.0**23).to(S32)
    # A fraction is negated by inverting its bits.
    fixed = select(x < 0.0, select((size & FRACTION).eq(0), -size, ~size), size)
    bits = (fixed & ~FRACTION) + (126 << 23) + (_interpolate("ex2", fixed & FRACTION) >> 15).to(S32)
    return select(x.is_nan(), NAN, select(bits <= FRACTION, 0, bits)).view(F32)


@outlined
def lg2(x: Value) -> Value:
    exponent = (x.bits >> 23).signed - 127
    fixed = (exponent.to(S64) << 36) + (_interpolate("lg2", x.bits & FRACTION) >> 2)
    result = _truncated(select(fixed < 0, ~fixed, fixed), 36) | sign_bit(exponent)
    return _with_specials(x, select(x.eq(1.0), 0, result), 1 << 31 | INFINITY_BITS, INFINITY_BITS)


@outlined
def sine(turns: Value, is_cosine: bool) -> Value:
    size = minimum(abs(turns), 2.0**23)
    phase = ((size - intrinsic("trunc", size)) * 2.0**25).to(S32).bits + (is_cosine << 23)
    position = select((phase & 1 << 23).eq(0), phase, ~phase) & FRACTION
    sign = sign_bit(phase << 7) if is_cosine else sign_bit(phase << 7 ^ turns.bits)
    return select(is_finite(turns), _truncated(_interpolate("sin", position), 37) | sign, NAN).view(F32)
