"""Fast forms of the functions that the GPU's special-function unit approximates.

They are as accurate as that unit, but do not always share its last bit. Like it, they take no subnormals and give none.
Each polynomial is the minimax one for its interval, lowest power first.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from warpglass.codegen.instructions.rounding import INFINITY, NAN, SMALLEST_NORMAL, canonical, flush
from warpglass.codegen.values import F32, Value, intrinsic, maximum, minimum, select

# 2^x on [-1/2, 1/2]
EXP2 = (1.0, 0.693147203, 0.240226479, 0.0555033247, 0.00961843737, 0.00133988749, 0.000153533606)
# log2(1 + x) / x, with 1 + x between the square roots of 1/2 and 2
LOG2 = (1.442695, -0.7213472, 0.48091028, -0.36071626, 0.28793908, -0.2386758, 0.21521252, -0.20893306, 0.12926264)
# sin(2 pi x) / x in powers of x^2, on [0, 1/4]
SINE = (6.28318528, -41.3416807, 81.6024851, -76.5813964, 39.7616166)

ROUNDER = 1.5 * 2**23  # adding this rounds to an integer, and leaves it in the low bits
ROOT_OF_HALF = 0x3F3504F3


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = intrinsic("fma", total, x, coefficient)
    return total


def ex2(x: Value) -> Value:
    bounded = minimum(x, 128.0)
    rounded = bounded + ROUNDER
    bits = polynomial(bounded - (rounded - ROUNDER), EXP2).bits + (rounded.bits << 23)
    return select(x >= -126.0, bits, select(x.is_nan(), NAN, bits.like(0))).view(F32)


def lg2(x: Value) -> Value:
    exponent = (x.bits - ROOT_OF_HALF).signed >> 23
    excess = (x.bits - (exponent << 23)).view(F32) - 1.0
    result = intrinsic("fma", polynomial(excess, LOG2), excess, exponent.to(F32))
    special = select(abs(x) < SMALLEST_NORMAL[F32], -INFINITY, select(x > 0.0, x.bits, NAN).view(F32))
    return select((x >= SMALLEST_NORMAL[F32]) & (x < INFINITY), result, special)


def sin(turns: Value) -> Value:
    part = turns - intrinsic("roundeven", turns)
    folded = maximum(minimum(part, 0.5 - part), -0.5 - part)
    return canonical(folded * polynomial(folded * folded, SINE))


def cos(turns: Value) -> Value:
    folded = 0.25 - abs(turns - intrinsic("roundeven", turns))
    return canonical(folded * polynomial(folded * folded, SINE))


def tanh(x: Value) -> Value:
    large = 1.0 - 2.0 / (ex2(abs(x) * (2 / math.log(2))) + 1.0)
    small = x * polynomial(x * x, (1.0, -1 / 3, 2 / 15))
    return canonical(select(abs(x) < 0.125, small, intrinsic("copysign", large, x)))


def rcp(x: Value) -> Value:
    return canonical(flush(1.0 / flush(x)))


def sqrt(x: Value) -> Value:
    return canonical(intrinsic("sqrt", flush(x)))


def rsqrt(x: Value) -> Value:
    return canonical(1.0 / intrinsic("sqrt", flush(x)))
