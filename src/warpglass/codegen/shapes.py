"""What the compiler knows of how an integer varies between the lanes of a warp."""

from __future__ import annotations

from dataclasses import dataclass, replace

from warpglass.codegen.values import WARP

Pattern = tuple[int, ...]  # a number for each lane
FLAT: Pattern = (0,) * WARP


@dataclass(frozen=True, slots=True)
class Varying:
    """Nothing is known: the value is a vector."""


VARYING = Varying()


@dataclass(frozen=True, slots=True)
class Extension:
    """`scale` times a 32-bit value, extended to 64 bits. It stays symbolic because the 32 bits may wrap."""

    inner: Linear | Varying
    signed: bool
    scale: int = 1


@dataclass(frozen=True, slots=True)
class Linear:
    """base + offsets[lane] + Σ stride × pattern[lane] + Σ extension, wrapping at the value's width.

    The base, the strides and the extensions' inner values are known only at run time. Lane 0 has offset 0, and 0 in
    every pattern.
    """

    offsets: Pattern = FLAT
    patterns: tuple[Pattern, ...] = ()
    extensions: tuple[Extension, ...] = ()
    zeros: int = 0  # this many low bits of the base are 0
    base: int | None = None  # if it is known already

    @property
    def is_plain(self) -> bool:
        return not self.patterns and not self.extensions

    @property
    def is_uniform(self) -> bool:
        return self.is_plain and self.offsets == FLAT

    @property
    def constant(self) -> int | None:
        return self.base if self.is_uniform else None

    @property
    def layout(self) -> Linear:
        """The shape without what is known of its base."""
        extensions = tuple(
            replace(extension, inner=extension.inner.layout) if isinstance(extension.inner, Linear) else extension
            for extension in self.extensions
        )
        return Linear(self.offsets, self.patterns, extensions)


Shape = Linear | Varying
UNIFORM = Linear()


def wrap(number: int, bits: int) -> int:
    """As a signed number of that width."""
    half = 1 << (bits - 1)
    return ((number + half) & (2 * half - 1)) - half


def trailing_zeros(number: int) -> int:
    return min((number & -number).bit_length() - 1, 64) if number else 64


def known(numbers: Pattern, bits: int) -> Linear:
    """The shape of a value whose every lane is known."""
    base = wrap(numbers[0], bits)
    return Linear(tuple(wrap(number - base, bits) for number in numbers), zeros=trailing_zeros(base), base=base)


def constant(number: int, bits: int) -> Linear:
    base = wrap(number, bits)
    return Linear(zeros=trailing_zeros(base), base=base)


def is_uniform(shape: Shape) -> bool:
    return isinstance(shape, Linear) and shape.is_uniform


def join(a: Shape, b: Shape) -> Shape:
    """A shape that values of either shape can be given."""
    if a == b:
        return a
    if isinstance(a, Varying) or isinstance(b, Varying) or a.offsets != b.offsets:
        return VARYING
    if a.layout.extensions != b.layout.extensions:
        return VARYING
    patterns = tuple(sorted({*a.patterns, *b.patterns}))
    if len(patterns) > MOST_PATTERNS:
        return VARYING
    extensions = tuple(
        replace(x, inner=join(x.inner, y.inner)) for x, y in zip(a.extensions, b.extensions, strict=True)
    )
    return Linear(a.offsets, patterns, extensions, min(a.zeros, b.zeros), a.base if a.base == b.base else None)


MOST_PATTERNS = 3
MOST_EXTENSIONS = 3
