"""Which registers may hold a NaN that the CPU made.

A GPU's single-precision arithmetic has one NaN, 0x7fffffff, and a CPU's has others. Mending every result would halve
the speed, so a value is mended only where its bits can be seen, or where it meets a NaN whose bits must stay.
"""

from __future__ import annotations

from warpglass.codegen.analysis.flow import Flow, Node, Register
from warpglass.codegen.values import F32, Type
from warpglass.ptx import ir

_ARITHMETIC = frozenset({"add", "sub", "mul", "fma", "mad"})
_MENDED_IF_NEEDED = frozenset({"div", "rcp", "sqrt", "rsqrt", "min", "max"})
_MAKES_NO_PAYLOAD = _MENDED_IF_NEEDED | {"ex2", "lg2", "sin", "cos"}
_DATA_SOURCES = {"mov": 1, "shfl": 1, "neg": 1, "abs": 1, "selp": 2, "pick": 2, "slct": 2}
_TO_INTEGER = frozenset({"s32", "u32"})
_MAGNITUDE, _INFINITY = 0x7FFFFFFF, 0x7F800000


def _is_arithmetic(node: Node) -> bool:
    return node.instruction.opcode in _ARITHMETIC and "f32" in node.instruction.modifiers


def leaves_cpu_nan(node: Node) -> bool:
    """Whether the result is to be mended at once, unless its register may hold such a NaN."""
    return node.instruction.opcode in _MENDED_IF_NEEDED and "f32" in node.instruction.modifiers


def _carried(node: Node) -> tuple[ir.Operand, ...]:
    """The sources that the instruction only passes on."""
    at = node.instruction
    repacks = any(isinstance(operand, ir.Group) and operand.bracket == "{" for operand in at.operands)
    if repacks or (at.opcode in ("neg", "abs") and "f32" not in at.modifiers):
        return ()
    return at.operands[1 : 1 + _DATA_SOURCES.get(at.opcode, 0)]


def _result(node: Node) -> Register | None:
    return next((register for register in node.writes.values() if register.type.bits == 32), None)


def find_cpu_nans(flow: Flow) -> None:
    carriers = [(node, result) for node in flow.nodes() if _carried(node) and (result := _result(node))]
    computed = {result for node in flow.nodes() if _is_arithmetic(node) and (result := _result(node))}
    unmended = computed | {result for node in flow.nodes() if leaves_cpu_nan(node) and (result := _result(node))}
    while more := {to for node, to in carriers if to not in unmended and not unmended.isdisjoint(node.reads.values())}:
        unmended |= more

    def has_no_payload(node: Node, source: ir.Operand) -> bool:
        if isinstance(source, ir.Reg):
            register = node.reads[source.name]
            return register in unmended or all(map(_makes_no_payload, register.writers))
        return _is_number(source)

    def may_be_mended(writer: Node) -> bool:
        sources = _carried(writer)
        return all(has_no_payload(writer, source) for source in sources) if sources else _makes_no_payload(writer)

    while mixed := {register for register in unmended - computed if not all(map(may_be_mended, register.writers))}:
        unmended -= mixed
    for register in unmended:
        register.may_hold_cpu_nan = True


def _is_number(source: ir.Operand) -> bool:
    bits = source.value if isinstance(source, ir.Imm) else source.bits if isinstance(source, ir.FloatImm) else None
    return bits is not None and bits & _MAGNITUDE <= _INFINITY


def _makes_no_payload(node: Node) -> bool:
    at = node.instruction
    if at.opcode == "mov":
        return _is_number(at.operands[-1])
    return at.opcode in _MAKES_NO_PAYLOAD and "f32" in at.modifiers


def shows_bits(node: Node, read_as: Type) -> bool:
    """Whether the instruction's result, or memory, can tell one NaN from another."""
    if _carried(node):
        result = _result(node)
        return result is None or not result.may_hold_cpu_nan
    at = node.instruction
    if at.opcode == "cvt" and ("sat" in at.modifiers or not _TO_INTEGER.isdisjoint(at.modifiers[-2:-1])):
        return read_as != F32
    return read_as != F32 or at.opcode in ("st", "cvt", "copysign")
