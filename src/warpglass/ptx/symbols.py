"""Which unit's declaration each name of a module stands for."""

from __future__ import annotations

from collections.abc import Sequence

from warpglass.errors import PtxError
from warpglass.ptx.ir import Header, Variable
from warpglass.ptx.unit import Unit

_DECLARED, _WEAK, _COMMON, _STRONG = range(4)


class SymbolTable:
    """`names[unit]` maps that unit's names to the module's; `owners` maps those back to (unit, name in it)."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._units = units
        self.names: list[dict[str, str]] = [{name: name for name in unit.lines} for unit in units]
        self.owners: dict[str, tuple[int, str]] = {}
        if len(units) == 1:
            self.owners = {name: (0, name) for name in units[0].lines}
            return
        everything = [(index, name) for index, unit in enumerate(units) for name in unit.lines]
        for index, name in everything:
            if declaration(units[index], name).linkage:
                self._add_external(index, name)
        for index, name in everything:
            if not declaration(units[index], name).linkage:
                self._add_internal(index, name)

    def _add_internal(self, index: int, name: str) -> None:
        # No PTX identifier holds a dot, so the new name cannot clash.
        unique = f"{name}.{index}" if name in self.owners else name
        self.names[index][name] = unique
        self.owners[unique] = (index, name)

    def _add_external(self, index: int, name: str) -> None:
        rival_index, _ = self.owners.setdefault(name, (index, name))
        if rival_index == index:
            return
        unit, rival = self._units[index], self._units[rival_index]
        places = f"{place_of(rival, name)} and {place_of(unit, name)}"
        pair = declaration(unit, name), declaration(rival, name)
        # Numba declares a result for a function that has none.
        has_results = not any(isinstance(each, Header) and each.defined and not each.signature.results for each in pair)
        if _kind(pair[0], has_results) != _kind(pair[1], has_results):
            raise PtxError(f"{name!r} is declared differently at {places}")
        rank, rival_rank = _rank(unit, name), _rank(rival, name)
        if rank[0] == rival_rank[0] == _STRONG:
            raise PtxError(f"{name!r} is defined twice, at {places}")
        if rank > rival_rank:
            self.owners[name] = (index, name)


def declaration(unit: Unit, name: str) -> Header | Variable:
    return unit.headers.get(name) or unit.variables[name]


def is_defined(unit: Unit, name: str) -> bool:
    if name in unit.headers:
        return name in unit.bodies or name in unit.aliases
    return unit.variables[name].linkage != "extern"


def place_of(unit: Unit, name: str) -> str:
    return f"{unit.origin or 'PTX'}, line {unit.lines[name]}"


def _kind(declared: Header | Variable, has_results: bool) -> object:
    """What two declarations of one symbol must agree on."""
    if isinstance(declared, Variable):
        return declared.space
    results = declared.signature.results if has_results else ()
    return declared.is_entry, [item.size for item in results], [item.size for item in declared.signature.params]


def _rank(unit: Unit, name: str) -> tuple[int, int]:
    """The higher rank wins. Of common variables, that is the largest; of weak symbols, the first."""
    declared = declaration(unit, name)
    if not is_defined(unit, name):
        return _DECLARED, 0
    if isinstance(declared, Variable) and declared.linkage == "common":
        return _COMMON, declared.size
    return (_WEAK if declared.linkage == "weak" else _STRONG), 0
