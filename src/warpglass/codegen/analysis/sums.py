"""Finding atomic additions that nothing in the kernel can observe, so that each core may add up its own share first.

That holds if the kernel never waits or fences, and reaches those counters in no other way. The last depends on where
its pointers point, so each launch decides.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warpglass.codegen.analysis.flow import Flow, Node, Register
from warpglass.codegen.body import space_named
from warpglass.codegen.graphs import reachable
from warpglass.codegen.memory.sums import DEFERRED
from warpglass.ptx import ir

Root = int | str  # where a pointer comes from: the offset of a parameter, or the name of a variable
_ACCESSES = frozenset({"ld", "ldu", "st", "atom", "red"})
_ORDERED = frozenset({"volatile", "acquire", "release", "acq_rel", "mmio", "sys"})
_ADDRESSING = frozenset({"add", "sub", "mul", "mad", "shl", "mov", "selp", "pick", "cvt", "cvta"})


def defer_sums(flow: Flow, symbols: Sequence[str]) -> list[list[Root]]:
    """Marks them. Returns the roots of their addresses and of all other global ones, or nothing if none is marked."""
    effects = [node for node in flow.nodes() if node.definition and node.definition.effects]
    sums = list(filter(_is_plain_sum, effects))
    if not sums or any(block.poll for block in flow.blocks) or not all(map(_orders_nothing, effects)):
        return []
    accesses = [node for node in effects if node.instruction.opcode in _ACCESSES]
    others = [node for node in accesses if space_named(node.instruction) in ("global", "") and node not in sums]
    added, touched = _roots(sums, symbols), _roots(others, symbols)
    if added is None or touched is None:
        return []
    for node in sums:
        node.instruction = replace(node.instruction, modifiers=(DEFERRED, *node.instruction.modifiers))
    return [added, touched]


def _is_plain_sum(node: Node) -> bool:
    at = node.instruction
    is_sum = at.opcode in ("atom", "red") and "add" in at.modifiers and at.modifiers[-1] in ("u32", "s32")
    return is_sum and space_named(at) == "global" and not any(result.is_used for result in node.writes.values())


def _orders_nothing(node: Node) -> bool:
    at = node.instruction
    return at.opcode in ("bar", "barrier") or (at.opcode in _ACCESSES and _ORDERED.isdisjoint(at.modifiers))


def _roots(accesses: list[Node], symbols: Sequence[str]) -> list[Root] | None:
    """None if any address may come from elsewhere."""
    roots: dict[Root, None] = {}
    for access in accesses:
        found = [_root(node, symbols) for node in reachable(_address_writers(access), _pointer_inputs)]
        if None in found or all(root == "" for root in found):
            return None
        roots |= {root: None for root in found if root is not None and root != ""}
    return sorted(roots, key=str)


def _address_writers(access: Node) -> list[Node]:
    bases = (operand.base for operand in access.instruction.operands if isinstance(operand, ir.Address))
    return [writer for base in bases if isinstance(base, ir.Reg) for writer in access.reads[base.name].writers]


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
