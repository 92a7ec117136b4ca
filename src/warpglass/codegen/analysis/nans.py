"""Which registers may hold a NaN that the CPU made.

A GPU's single-precision arithmetic has one NaN, 0x7fffffff, and a CPU's has others. Mending every result would halve
the speed, so a value is mended only where its bits can be seen.
"""

from __future__ import annotations

from warpglass.codegen.analysis.flow import Flow, Node
from warpglass.codegen.values import F32, Type
from warpglass.ptx import ir

_ARITHMETIC = frozenset({"add", "sub", "mul", "fma", "mad"})
_CARRIERS = frozenset({"mov", "selp", "pick", "slct", "shfl"})


def _carries(node: Node) -> bool:
    at = node.instruction
    if at.opcode in ("neg", "abs"):
        return "f32" in at.modifiers
    repacks = any(isinstance(operand, ir.Group) and operand.bracket == "{" for operand in at.operands)
    return at.opcode in _CARRIERS and not repacks


def find_cpu_nans(flow: Flow) -> None:
    carriers = [node for node in flow.nodes() if _carries(node)]
    for node in flow.nodes():
        if node.instruction.opcode in _ARITHMETIC and "f32" in node.instruction.modifiers:
            for register in node.writes.values():
                register.may_hold_cpu_nan = True
    changed = True
    while changed:
        changed = False
        for node in carriers:
            if any(register.may_hold_cpu_nan for register in node.reads.values()):
                for register in node.writes.values():
                    changed |= not register.may_hold_cpu_nan and register.type.bits == 32
                    register.may_hold_cpu_nan = register.type.bits == 32


def shows_bits(node: Node, read_as: Type) -> bool:
    """Whether the instruction's result, or memory, can tell one NaN from another."""
    if read_as == F32:
        return node.instruction.opcode in ("st", "cvt", "copysign")
    return not _carries(node)
