"""A kernel's accesses to global memory, and where their pointers come from."""

from __future__ import annotations

from collections.abc import Sequence

from warpglass.codegen.analysis.flow import Flow, Node, Register
from warpglass.codegen.body import ACCESSES, space_named
from warpglass.codegen.graphs import reachable
from warpglass.ptx import ir

Root = int | str  # where a pointer comes from: the offset of a parameter, or the name of a variable
_ORDERED = frozenset({"volatile", "acquire", "release", "acq_rel", "mmio", "sys"})
_ADDRESSING = frozenset({"add", "sub", "mul", "mad", "shl", "mov", "selp", "pick", "cvt", "cvta"})


def unordered_accesses(flow: Flow) -> list[Node]:
    """Those that may be global; or none, if the kernel waits, fences or calls out, and so cares when they happen."""
    effects = [node for node in flow.nodes() if node.definition and node.definition.effects]
    if any(block.poll for block in flow.blocks) or not all(map(_orders_nothing, effects)):
        return []
    accesses = [node for node in effects if node.instruction.opcode in ACCESSES]
    return [node for node in accesses if space_named(node.instruction) in ("global", "")]


def _orders_nothing(node: Node) -> bool:
    at = node.instruction
    return at.opcode in ("bar", "barrier") or (at.opcode in ACCESSES and _ORDERED.isdisjoint(at.modifiers))


def roots_of(accesses: list[Node], symbols: Sequence[str]) -> list[Root] | None:
    """None if any address may come from elsewhere."""
    roots: dict[Root, None] = {}
    for access in accesses:
        found = [_root(node, symbols) for node in reachable(address_writers(access), _pointer_inputs)]
        if None in found or all(root == "" for root in found):
            return None
        roots |= {root: None for root in found if root is not None and root != ""}
    return sorted(roots, key=str)


def address_writers(access: Node) -> list[Node]:
    base = access.address.base if access.address else None
    return access.reads[base.name].writers if isinstance(base, ir.Reg) else []


def _pointer_inputs(node: Node) -> list[Node]:
    sources: list[Register] = [*node.reads.values()] if node.instruction.opcode in _ADDRESSING else []
    return [writer for source in sources if source.type.bits == 64 for writer in source.writers]


def _root(node: Node, symbols: Sequence[str]) -> Root | None:
    """Empty for a step that adds no root of its own."""
    at, source = node.instruction, node.instruction.operands[1]
    if at.opcode == "symbol" and isinstance(source, ir.Imm):
        return symbols[source.value]
    if at.opcode == "ld" and space_named(at) == "param" and isinstance(source, ir.Address):
        is_whole = source.base is None and len(node.writes) == 1 and at.modifiers[-1][1:] == "64"
        return source.offset if is_whole else None
    is_packed = any(isinstance(operand, ir.Group) for operand in at.operands)
    return "" if at.opcode in _ADDRESSING and not is_packed else None
