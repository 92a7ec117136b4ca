"""Seeded operands: every pair of corner values, then random values of several kinds.

A column is named as the register that holds it: `f32_0` to `f32_3` are a form's first to fourth operands, and `f32_u`
is for forms with a single operand, where pairs of corners would only repeat themselves.
"""

import functools
import random
from dataclasses import dataclass

import numpy as np

CASES = 2048
CORNERS = 32


@dataclass(frozen=True)
class Format:
    exponent_bits: int
    fraction_bits: int

    @property
    def width(self):
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def bias(self):
        return (1 << self.exponent_bits - 1) - 1

    def encode(self, exponent, fraction=0):
        """Exponents beyond the finite range give the subnormal or the largest binade."""
        return min(max(exponent + self.bias, 0), 2 * self.bias) << self.fraction_bits | fraction


FORMATS = {"f16": Format(5, 10), "bf16": Format(8, 7), "f32": Format(8, 23), "f64": Format(11, 52)}
WIDTHS = {"i16": 16, "i32": 32, "i64": 64, "count": 32, "pred": 32, "f16x2": 32, "bf16x2": 32, "few": 32}
WIDTHS |= {name: layout.width for name, layout in FORMATS.items()}


def below(rng, limit):
    """Only `getrandbits` is promised to give the same stream in every Python."""
    return rng.getrandbits(80) % limit


def integer_corners(width):
    top, half = 1 << width - 1, 1 << width // 2
    values = [0, 1, 2, 3, 7, 127, 128, 255, 256, 0x7FFF, half - 1, half, half + 1, top - 1, top, top + 1]
    values += [-1, -2, -3, -128, -129, -half, 0x8000, 0x7FFFFF, 0x800000, 0xFFFFFF, top >> 1, top - 2]
    values += [0x5555555555555555, 0x8080808080808080, 0x7F80FF017F80FF01, 0x80007FFF80007FFF]
    return [value % (1 << width) for value in values]


def random_integer(rng, width):
    value = rng.getrandbits(width)
    style = below(rng, 4)
    if style == 1:
        value >>= below(rng, width)
    elif style == 2:
        value = -(value >> below(rng, width))
    elif style == 3:
        value = (value >> below(rng, width) << below(rng, width)) + below(rng, 3) - 1
    return value % (1 << width)


def float_corners(layout):
    ones, half = (1 << layout.fraction_bits) - 1, 1 << layout.fraction_bits - 1
    sign, infinity = 1 << layout.width - 1, 2 * layout.bias + 1 << layout.fraction_bits
    one, smallest_normal, largest = layout.encode(0), ones + 1, infinity - 1
    both_signs = [0, 1, ones, smallest_normal, one, one + 1, one - 1, largest, infinity, layout.encode(1, half)]
    positive = [half, smallest_normal + 1, one - 2, layout.encode(-1), layout.encode(1), layout.encode(layout.bias)]
    positive += [layout.encode(-layout.fraction_bits - 1), layout.encode(layout.bias - 1, 1)]
    nans = [infinity | ones - 8, infinity | 3, sign | infinity | half | 0x12, infinity | ones]
    return both_signs + [sign | value for value in both_signs] + positive + nans


def conversion_corners(layout):
    """Values around the limits and ties of every integer type and narrower float."""
    exponents = [-150, -149, -134, -133, -127, -126, -25, -24, -17, -16, -15, -14, -10, -9, -7, -6, -1, 0, 1, 6, 7, 8]
    exponents += [14, 15, 16, 23, 30, 31, 32, 52, 62, 63, 64, 127, 128]
    whole = 1 << layout.fraction_bits
    fractions = [0, 1, whole // 4, whole // 2, whole * 3 // 4, whole * 13 // 16, whole * 7 // 8, whole - 1]
    fractions += [whole - max(whole >> bits, 1) for bits in (8, 11, 24)]
    values = [layout.encode(exponent, fraction) for exponent in exponents for fraction in fractions]
    return float_corners(layout) + values + [value | 1 << layout.width - 1 for value in values]


def random_float(rng, layout, regime):
    """Operands of one case share a regime, so that their sums cancel and their products underflow."""
    bias, precision = layout.bias, layout.fraction_bits
    regimes = [(0, bias), (0, 2), (0, 8), (0, precision + 4), (20, 46), (-bias, 3), (-bias // 2, precision), (bias, 2)]
    centre, spread = regimes[regime % len(regimes)]
    fraction = rng.getrandbits(precision)
    if below(rng, 2):
        zeros = below(rng, precision)
        fraction = ((fraction >> zeros << zeros) + (0, 0, 1, -1)[below(rng, 4)]) % (1 << precision)
    return rng.getrandbits(1) << layout.width - 1 | layout.encode(centre - spread + below(rng, 2 * spread), fraction)


def paired(corners, position):
    """Positions 0 and 1 run through every pair of corners; the others follow in different orders."""
    steps = [(1, 0), (0, 1), (3, 5), (7, 11)][int(position)]
    return [corners[(low * steps[0] + high * steps[1]) % CORNERS] for high in range(CORNERS) for low in range(CORNERS)]


def float_values(rng, layout, position):
    values = conversion_corners(layout) if position == "u" else paired(float_corners(layout), position)
    return values + [random_float(rng, layout, case) for case in range(len(values), CASES)]


@functools.cache
def column(name):
    kind, position = name.split("_")
    rng = random.Random(name)
    if kind in FORMATS:
        values = float_values(rng, FORMATS[kind], position)
    elif kind.endswith("x2"):
        lows = float_values(rng, FORMATS[kind[:-2]], position)
        highs = reversed(float_values(rng, FORMATS[kind[:-2]], position))
        values = [high << 16 | low for low, high in zip(lows, highs, strict=True)]
    elif kind == "count":
        large = [127, 128, 255, 256, 257, 288, 0x10003, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
        values = [below(rng, 68) if below(rng, 8) else large[below(rng, len(large))] for _ in range(CASES)]
    elif kind == "pred":
        values = [rng.getrandbits(1) if case >= 128 else case // 32 % 2 for case in range(CASES)]
    elif kind == "few":
        values = [below(rng, 1 + case // 32 % 8) for case in range(CASES)]
    else:
        corners = integer_corners(WIDTHS[kind])
        values = corners if position == "u" else paired(corners, position)
        values += [random_integer(rng, WIDTHS[kind]) for _ in range(len(values), CASES)]
    return np.array(values, dtype=f"u{WIDTHS[kind] // 8}")
