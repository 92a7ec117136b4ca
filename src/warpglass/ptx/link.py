"""Linking PTX texts into one module, without parsing any function's body."""

from __future__ import annotations

import re
from collections.abc import Sequence

from warpglass.errors import PtxError
from warpglass.ptx.module import Module, units_of
from warpglass.ptx.symbols import is_defined, place_of
from warpglass.ptx.tokens import NAME
from warpglass.ptx.unit import Unit

# System calls and the device runtime. The compiler implements these, or refuses them by name.
_BUILT_IN = re.compile(r"vprintf|malloc|free|__assertfail|__cuda_syscall_aligned_malloc|(?:__)?cuda[A-Z]\w*")
_NAME = re.compile(NAME)
_EMPTY = ".version 9.0\n.target sm_75\n.address_size 64\n"


class UndefinedSymbolsError(PtxError):
    """Code that a kernel can reach uses symbols that no unit defines."""


def link(texts: Sequence[str], names: Sequence[str] = ()) -> Module:
    """Joins texts by the linkage of their symbols. `names` are what errors call the texts, such as their files."""
    if not names:
        names = [f"PTX unit {number + 1}" if len(texts) > 1 else "" for number in range(len(texts))]
    units = [unit for text, name in zip(texts, names, strict=True) for unit in units_of(text, name)]
    module = Module(units or _EMPTY, names[0] if len(names) == 1 else "")
    if missing := _undefined(module, units):
        places = (f"{name!r}, declared at {place}" for name, place in sorted(missing.items()))
        raise UndefinedSymbolsError("undefined reference to " + "; to ".join(places))
    return module


def with_register_limit(text: str, registers: int) -> str:
    """The text with `.maxnreg` on each kernel that sets no bounds of its own, as a compiler's option would have it."""
    unit = Unit(text, "")
    pieces, position = [], 0
    for name, body in unit.bodies.items():
        header = unit.headers[name]
        if header.is_entry and not header.directives.keys() & {"maxnreg", "maxntid", "reqntid"}:
            pieces += [unit.code[position : body.start - 1], f" .maxnreg {registers} "]
            position = body.start - 1
    return "".join(pieces) + unit.code[position:]


def _undefined(module: Module, units: Sequence[Unit]) -> dict[str, str]:
    """Symbols that are needed and have no definition, each with the place of its declaration."""
    missing = {}
    for name in (*module.headers, *module.variables):
        index, local = module.origin_of(name)
        is_dynamic_shared = name in module.variables and module.variables[name].space == "shared"
        if not (is_defined(units[index], local) or is_dynamic_shared or _BUILT_IN.fullmatch(local)):
            missing[name] = place_of(units[index], local)
    return {name: missing[name] for name in missing.keys() & _reachable(module, units)} if missing else {}


def _reachable(module: Module, units: Sequence[Unit]) -> set[str]:
    """The symbols that kernels mention, directly or not. Like nvlink, we let dead code name what it likes."""
    pending = module.kernels
    reached = set(pending)
    while pending:
        index, local = module.origin_of(pending.pop())
        mentioned = {module.name_in(index, name) for name in _mentioned(units[index], local)}
        pending += mentioned - reached
        reached |= mentioned
    return reached


def _mentioned(unit: Unit, name: str) -> set[str]:
    if name in unit.variables:
        return {relocation.target.name for relocation in unit.variables[name].relocations}
    body = unit.bodies.get(unit.aliases.get(name, name))
    return unit.lines.keys() & _NAME.findall(unit.code, body.start, body.end) if body else set()
