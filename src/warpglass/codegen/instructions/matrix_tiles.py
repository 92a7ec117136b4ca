"""The product of two tiles, summed as tensor cores sum it.

Lane 4g + t of a register holds the t-th quarter of row g of an 8-row piece of A, or of column g of a piece of B. So a
register is such a piece already, in row-major order. A's registers go down the rows first, and then along k. C and D
have eight columns, and are row-major vectors here.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from warpglass.codegen.code import outline
from warpglass.codegen.instructions.rounding import canonical, directed_fma, is_finite, to_single
from warpglass.codegen.values import (
    F16,
    F32,
    F64,
    S32,
    U32,
    Type,
    Value,
    intrinsic,
    maximum,
    select,
)  # fmt: skip

COLUMNS = 8
PIECE_ROWS = 8

# Terms are aligned to the largest exponent among them, and lose what lies more than this many bits below it.
_KEPT_BITS = 25
# With factors no farther from 1 than this, and a total within its square, single precision holds every step exactly.
_MODERATE = 2.0**40


@dataclass(frozen=True)
class Factors:
    """Pieces of A and B. If A is sparse, `picks` is shaped like it, and says which row of B each element meets."""

    a: list[Value]
    b: list[Value]
    rows: int
    picks: list[Value]

    def map(self, function: Callable[[Value], Value]) -> Factors:
        return Factors([*map(function, self.a)], [*map(function, self.b)], self.rows, self.picks)


class _Staged:
    """Factors in scratch memory, where a loop over rows can read any element of A and any row of B."""

    def __init__(self, purpose: str, factors: Factors) -> None:
        self._type = factors.a[0].type
        self._rows = factors.rows
        self._width = factors.a[0].lanes // PIECE_ROWS
        self._a = _spill(f"{purpose} of a", factors.a)
        self._b = _spill(f"{purpose} of b", [transposed(piece, COLUMNS) for piece in factors.b])
        self._picks = _spill("picks", factors.picks) if factors.picks else None
        self.depth = len(factors.a) * factors.a[0].lanes // factors.rows

    def pair(self, row: Value, k: int) -> tuple[Value, Value]:
        """The k-th element of a row of A, and the row of B that it multiplies."""
        piece, column = divmod(k, self._width)
        index = row * self._width + (piece * self._rows * self._width + column)
        b_row = row.like(k) if self._picks is None else self._picks.element(U32, index).load(U32)
        b = self._b.element(self._type, b_row * COLUMNS).load(self._type, COLUMNS)
        return self._a.element(self._type, index).load(self._type), b


def transposed(matrix: Value, rows: int) -> Value:
    columns = matrix.lanes // rows
    return matrix.shuffle([row * columns + column for column in range(columns) for row in range(rows)])


def _spill(purpose: str, pieces: Sequence[Value]) -> Value:
    size = pieces[0].lanes * pieces[0].type.size
    memory = pieces[0].code.scratch(purpose, size * len(pieces))
    for index, piece in enumerate(pieces):
        memory.offset(index * size).store(piece, align=32)
    return memory


def _each_row(c: Value, update: Callable[[Value, Value], Value]) -> Value:
    """C with `update(index, row)` in place of each row."""
    memory = c.code.spill("accumulator", c)
    with c.code.repeat(c.lanes // COLUMNS) as row:
        place = memory.element(c.type, row * COLUMNS)
        place.store(update(row, place.load(c.type, COLUMNS)))
    return memory.load(c.type, c.lanes)


def integer_product(factors: Factors, c: Value, saturate: bool) -> Value:
    """The factors come as floats, whose fused multiply-add is the quickest, and exact for sums this small."""
    staged = _Staged("factors", factors)

    def update(row: Value, total: Value) -> Value:
        products = row.code.const(F32, 0.0)
        for k in range(staged.depth):
            products = intrinsic("fmuladd", *staged.pair(row, k), products)
        return intrinsic("sadd.sat", total, products.to(S32)) if saturate else total + products.to(S32)

    return _each_row(c, update)


def bit_product(factors: Factors, c: Value, operation: str) -> Value:
    """The factors come as words of 32 bits."""
    staged = _Staged("factors", factors)

    def update(row: Value, total: Value) -> Value:
        for k in range(staged.depth):
            a, b = staged.pair(row, k)
            total += intrinsic("ctpop", a & b if operation == "and" else a ^ b)
        return total

    return _each_row(c, update)


def double_product(factors: Factors, c: Value, mode: str) -> Value:
    """A chain of fused multiply-adds, in order of k."""
    staged = _Staged("factors", factors)

    def update(row: Value, total: Value) -> Value:
        for k in range(staged.depth):
            a, b = staged.pair(row, k)
            total = intrinsic("fma", a, b, total) if mode == "rn" else directed_fma(a.splat(COLUMNS), b, total, mode)
        return total

    return _each_row(c, update)


def fused_product(factors: Factors, c: Value, smallest_normal: float, result: Type) -> Value:
    """Exact products and C, aligned, cut short, summed exactly and rounded once. All come and go as f32.

    A product's exponent is the sum of its factors' own, so its significand may be as large as 4.
    """
    unusual = _is_unusual(c, _MODERATE**2).reduce("or")
    for piece in (*factors.a, *factors.b):
        unusual |= _is_unusual(piece, _MODERATE).reduce("or")
    return c.code.either(
        unusual,
        lambda: outline(_aligned_product, factors, c, smallest_normal, result, F64, attributes="noinline cold"),
        lambda: _aligned_product(factors, c, smallest_normal, result, F32),
        likely=False,
    )


def _is_unusual(x: Value, limit: float) -> Value:
    return ~(abs(x) < limit) | (abs(x) < 1 / limit) & x.ne(0.0)


def _magnitude(x: Value, smallest_normal: float) -> Value:
    """Two to the power of the exponent that x has in its own format, or 0 for a zero."""
    power = (x.bits & x.like(float("inf")).bits).view(x.type)
    return select(x.eq(0.0), x.like(0.0), maximum(power, smallest_normal))


def _aligned_product(factors: Factors, c: Value, smallest_normal: float, result: Type, working: Type) -> Value:
    factors = factors.map(lambda piece: piece.to(working) if working != F32 else piece)
    values = _Staged("factors", factors)
    magnitudes = _Staged("magnitudes", factors.map(lambda piece: _magnitude(piece, smallest_normal)))

    floor = 2.0**-21 if result == F16 else 1 / _MODERATE**2 if working == F32 else 2.0**-133

    def update(row: Value, total: Value) -> Value:
        total = total.to(working) if working != F32 else total
        sizes = [_magnitude(total, 2.0**-14 if result == F16 else 2.0**-126)]
        sizes += [a * b for a, b in (magnitudes.pair(row, k) for k in range(values.depth))]
        largest = maximum(_tree(maximum, sizes), floor)
        unit = largest * 2.0**-_KEPT_BITS
        scale = (total.like(1.0).bits * 2 - unit.bits).view(working)
        terms = [total, *(a * b for a, b in (values.pair(row, k) for k in range(values.depth)))]
        exact = _sum_of_integers([term * scale for term in terms]) * (unit.to(F64) if working == F32 else unit)
        if working == F32:
            return _to_half(exact) if result == F16 else _truncated(exact)
        plain = _tree(Value.__add__, terms)
        rounded = _to_half(exact) if result == F16 else _truncated_at_extremes(exact)
        return canonical(select(is_finite(plain), rounded, plain.to(F32)))

    return _each_row(c, update)


def _tree(combine: Callable[[Value, Value], Value], values: Sequence[Value]) -> Value:
    middle = len(values) // 2
    return combine(_tree(combine, values[:middle]), _tree(combine, values[middle:])) if middle else values[0]


def _sum_of_integers(terms: Sequence[Value]) -> Value:
    """Of the terms' integer parts, as a double. Half of them at a time fit 32 bits."""
    whole = [term.to(S32) for term in terms]
    middle = len(whole) // 2
    return _tree(Value.__add__, whole[:middle]).to(F64) + _tree(Value.__add__, whole[middle:]).to(F64)


def _truncated(exact: Value) -> Value:
    return (exact.bits & -1 << 29).view(F64).to(F32)


def _truncated_at_extremes(exact: Value) -> Value:
    return select(abs(exact) < 2.0**128, to_single(exact, "rz"), exact.to(F32)) + 0.0


def _to_half(exact: Value) -> Value:
    return to_single(exact, "odd").to(F16).to(F32) + 0.0  # never a negative zero
