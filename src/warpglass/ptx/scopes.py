"""What each name means at one point of a function."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from warpglass.ptx.declarations import COMPONENTS, Registers
from warpglass.ptx.ir import Group, Operand, Reg, Special, Symbol
from warpglass.ptx.types import SCALAR_SPECIALS, VECTOR_SPECIALS

_LONGEST_NUMBER = 20
_CACHED_NAMES = 16384  # functions use the same names again and again


class Scope:
    """One pair of braces. `suffix` is added to its names, to set them apart from those of other scopes."""

    def __init__(self, parent: Scope | None, suffix: str, module_names: Mapping[str, str]) -> None:
        self.parent = parent
        self.suffix = suffix
        #: Operands by their text. A scope shares its parent's until it declares something.
        self.operands: dict[str, Operand] = parent.operands if parent else {}
        self._module_names = module_names
        self._names: dict[str, Operand] = {}
        self._ranges: dict[str, Registers] = {}

    def declare(self, name: str, meaning: Operand) -> bool:
        """Returns False if this scope has the name already."""
        self.operands = {}
        return self._names.setdefault(name, meaning) is meaning

    def declare_symbol(self, name: str) -> bool:
        return self.declare(name, Symbol(name + self.suffix))

    def declare_registers(self, registers: Registers) -> bool:
        if registers.number is None:
            return self.declare(
                registers.name, _register(registers.name + self.suffix, registers.type, registers.lanes)
            )
        self.operands = {}
        return self._ranges.setdefault(registers.name, registers) is registers

    def lookup(self, name: str) -> Operand | None:
        scope: Scope | None = self
        while scope:
            found = scope._names.get(name)
            if found is None and scope._ranges:
                found = scope._in_range(name)
            if found is not None:
                return found
            scope = scope.parent
        if name in self._module_names:
            return Symbol(self._module_names[name])
        if name in SCALAR_SPECIALS:
            return Special(name)
        if name in VECTOR_SPECIALS:
            return Group("{", tuple(Special(f"{name}.{part}") for part in COMPONENTS))
        return None

    def _in_range(self, name: str) -> Operand | None:
        """Finds `%r12` in `%r<20>`, or in `%r1<5>`."""
        for prefix, number in _numberings(name):
            registers = self._ranges.get(prefix)
            if registers and number < (registers.number or 0):
                return _register(f"{prefix}{number}{self.suffix}", registers.type, registers.lanes)
        return None


@lru_cache(_CACHED_NAMES)
def _numberings(name: str) -> tuple[tuple[str, int], ...]:
    """Each way to read a name as a prefix and a number."""
    shortest = max(len(name.rstrip("0123456789")), len(name) - _LONGEST_NUMBER)
    return tuple([(name[:split], int(name[split:])) for split in range(shortest, len(name))])


@lru_cache(_CACHED_NAMES)
def _register(name: str, type_name: str, lanes: int) -> Operand:
    if lanes == 1:
        return Reg(name, type_name)
    return Group("{", tuple(Reg(f"{name}.{part}", type_name) for part in COMPONENTS[:lanes]))
