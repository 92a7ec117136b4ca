"""Giving generic accesses the state space that their pointer must be in."""

from __future__ import annotations

from collections import defaultdict

from warpglass.codegen.body import ACCESSES, Body, in_space, read, space_named, written
from warpglass.ptx import ir

_INTEGER, _UNKNOWN = "integer", "unknown"
_ROUNDED = "rounded"  # divided on the way, as a pointer is to align it
_PRIVATE_ACCESSES = (("local", "ld"), ("local", "st"), ("param", "ld"))
_ARITHMETIC = frozenset({"mul", "shl", "shr", "cvt", "neg", "div", "rem"})
NOT_LOCAL = "not_local"  # marks a generic load whose result is the same in lanes with the same address


def infer_spaces(body: Body) -> None:
    generic = [at for at in body.instructions() if at.opcode in ACCESSES and not space_named(at)]
    if not generic:
        return
    spaces = _pointer_spaces(body)
    has_local_pointers = "local" in spaces.values()
    for index, at in enumerate(body.statements):
        if isinstance(at, ir.Label) or at.opcode not in ACCESSES or space_named(at):
            continue
        base = next((operand.base for operand in at.operands if isinstance(operand, ir.Address)), None)
        if isinstance(base, ir.Symbol) and base.name in body.variables:
            space = body.variables[base.name].space
        else:
            space = spaces.get(base.name, _UNKNOWN) if base else _UNKNOWN
        if space in ("shared", "global", "const") or (space, at.opcode) in _PRIVATE_ACCESSES:
            body.statements[index] = in_space(at, "global" if space == "const" else space)
        elif at.opcode == "ld" and not has_local_pointers:
            body.statements[index] = in_space(at, NOT_LOCAL)


def _pointer_spaces(body: Body) -> dict[str, str]:
    """For each 64-bit register, the space that all its values point into as generic addresses."""
    waiting = [at for at in body.instructions() if any(register.type[1:] == "64" for register in written(at))]
    users: dict[str, list[ir.Instruction]] = defaultdict(list)
    for at in waiting:
        for register in read(at):
            users[register.name].append(at)
    spaces: dict[str, str] = {}
    waiting.reverse()
    while waiting:
        at = waiting.pop()
        found = _result_space(at, spaces)
        for register in written(at) if found else ():
            joined = found if spaces.get(register.name, found) == found else _UNKNOWN
            if spaces.get(register.name) != joined:
                spaces[register.name] = joined
                waiting += users[register.name]
    return spaces


def _result_space(at: ir.Instruction, spaces: dict[str, str]) -> str:
    """Empty while a source's space is still to be found."""
    if at.opcode == "cvta":
        space = space_named(at)
        return "global" if space in ("global", "const") else _UNKNOWN if "to" in at.modifiers else space
    if at.opcode == "ld" and space_named(at) == "param":
        return "global"  # or an integer, which no valid access goes through
    if at.opcode in _ARITHMETIC:
        sources = {spaces.get(register.name, "") for register in read(at) if register.type[1:] == "64"}
        if _ROUNDED in sources or (at.opcode in ("shr", "div") and sources - {_INTEGER, "global"}):
            return _ROUNDED
        return _UNKNOWN if at.modifiers[-1:] == ("u64",) else _INTEGER
    if at.opcode not in ("mov", "add", "mad", "selp"):
        return _UNKNOWN
    operands = at.operands[3:] if at.opcode == "mad" else at.operands[1:3]
    found = {
        spaces.get(operand.name, "") if isinstance(operand, ir.Reg) and operand.type[1:] == "64"
        else _INTEGER if isinstance(operand, ir.Imm) else _UNKNOWN
        for operand in operands
    }  # fmt: skip
    if "" in found:
        return ""
    if at.opcode == "add" and len(windows := found & {"shared", "local", "param"}) == 1:
        return windows.pop()
    if at.opcode == "add" and len(found) > 1:
        found.discard(_INTEGER)
    return found.pop() if len(found) == 1 else _UNKNOWN
