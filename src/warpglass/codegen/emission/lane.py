"""Emitting the instructions of basic blocks for one lane, as scalar code."""

from __future__ import annotations

from collections.abc import Collection

from warpglass.codegen.analysis.flow import BasicBlock, Node, Register
from warpglass.codegen.body import Body
from warpglass.codegen.code import Variable
from warpglass.codegen.emission.emitter import Emitter, Place
from warpglass.codegen.emission.frame import is_constant
from warpglass.codegen.memory.access import in_arena, prefetch
from warpglass.codegen.shape_rules import rule_for
from warpglass.codegen.shaped import Shaped
from warpglass.codegen.shapes import VARYING, Linear, is_uniform
from warpglass.codegen.values import PTR, U64, Type, Value
from warpglass.ptx import ir

_AHEAD = 2048  # bytes: about what the next warp's rows will need


class LaneEmitter(Emitter):
    def __init__(
        self, body: Body, resident: Value, strand: Value, places: dict[Place, int], walkers: Collection[Node]
    ) -> None:
        super().__init__(body, resident, strand, places)
        self._walkers = walkers
        self._variables: dict[Register, Variable] = {}
        self._values: dict[Register, Value] = {}  # within a basic block
        self._indexed: dict[Register, Shaped] = {}  # the same, as a pointer and an index, which is quicker to check

    def begin(self, label: str) -> None:
        self.code.place(label)
        self._values.clear()
        self._indexed.clear()
        self.code.known_here.clear()

    def run(self, block: BasicBlock) -> None:
        """Everything but the branch."""
        self._heed_stop(block)
        for node in block.nodes:
            self._node = node
            if node in self._walkers:
                self._prefetch(node.instruction)
            indexed = self._as_indexed(node)
            self._emit_by_definition(node)
            if indexed:
                self._indexed[next(iter(node.writes.values()))] = indexed

    def _prefetch(self, load: ir.Instruction) -> None:
        assert isinstance(load.operands[1], ir.Address)
        real, _ = in_arena(self.site(load), self.read_address(load.operands[1]).value())
        prefetch(real.to(PTR).offset(_AHEAD))

    def _as_indexed(self, node: Node) -> Shaped | None:
        at = node.instruction
        found = rule_for(at.opcode, at.modifiers)
        if not node.has_rule or not found or found[1] != U64:
            return None
        rule, _, types = found
        result = rule(*(self._for_rule(x, type) for x, type in zip(at.operands[1:], types, strict=True)))
        return result if result and isinstance(result.shape, Linear) and len(result.inners) == 1 else None

    def _for_rule(self, operand: ir.Operand, type: Type) -> Shaped:
        value = self.read_shaped(operand, type)
        if isinstance(operand, ir.Reg) and not value.inners and not is_uniform(self._node.reads[operand.name].shape):
            return Shaped(VARYING, value.base)
        return value

    def read_shaped(self, operand: ir.Operand, type: Type = U64) -> Shaped:
        wants_index = self._node.has_rule or self._node.instruction.opcode in ("ld", "st")
        if wants_index and isinstance(operand, ir.Reg) and self._node.reads[operand.name] in self._indexed:
            return self._indexed[self._node.reads[operand.name]]
        return super().read_shaped(operand, type)

    def get(self, register: Register) -> Shaped:
        if is_constant(register) and is_uniform(register.shape):
            assert isinstance(register.shape, Linear)
            return Shaped(register.shape, self.code.const(register.type.unsigned, register.shape.low))
        if register not in self._values:
            self._values[register] = self._variable(register).get()
        return Shaped.of(self._values[register])

    def set(self, register: Register, value: Value) -> None:
        variable = self._variable(register)
        self._values[register] = self._running_lane(value).view(variable.type)
        self._indexed.pop(register, None)
        variable.set(self._values[register])

    def _assign(self, register: Register, value: Shaped) -> None:
        self.set(register, value.base)

    def _variable(self, register: Register) -> Variable:
        if register not in self._variables:
            type = register.type
            self._variables[register] = Variable(self.code, type if type.kind == "f" else type.unsigned)
        return self._variables[register]

    def wait_at_barrier(self, fields: dict[str, Value]) -> None:
        raise AssertionError("a loop with a barrier is never run lane by lane")
