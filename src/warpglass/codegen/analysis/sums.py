"""Finding atomic additions that nothing in the kernel can observe, so that each core may add up its own share first.

That holds if the kernel never waits or fences, and reaches those counters in no other way. The last depends on where
its pointers point, so each launch decides.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warpglass.codegen.analysis.flow import Node
from warpglass.codegen.analysis.roots import Root, roots_of
from warpglass.codegen.body import space_named
from warpglass.codegen.memory.sums import DEFERRED


def defer_sums(accesses: list[Node], symbols: Sequence[str]) -> list[list[Root]]:
    """Marks them. Returns the roots of their addresses and of all other global ones, or nothing if none is marked."""
    sums = list(filter(_is_plain_sum, accesses))
    if not sums:
        return []
    added, touched = roots_of(sums, symbols), roots_of([node for node in accesses if node not in sums], symbols)
    if added is None or touched is None:
        return []
    for node in sums:
        node.instruction = replace(node.instruction, modifiers=(DEFERRED, *node.instruction.modifiers))
    return [added, touched]


def _is_plain_sum(node: Node) -> bool:
    at = node.instruction
    is_sum = at.opcode in ("atom", "red") and "add" in at.modifiers and at.modifiers[-1] in ("u32", "s32")
    return is_sum and space_named(at) == "global" and not any(result.is_used for result in node.writes.values())
