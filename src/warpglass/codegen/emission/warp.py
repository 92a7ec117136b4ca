"""Emitting the instructions of basic blocks: operands in, results out, and the waits between."""

from __future__ import annotations

import struct

from warpglass.abi.constants import SPIN_LIMIT, FaultKind, State
from warpglass.abi.structs import Block, Strand
from warpglass.codegen.analysis.divergence import live_elsewhere
from warpglass.codegen.analysis.flow import BasicBlock, Flow, Node, Poll
from warpglass.codegen.body import Body
from warpglass.codegen.code import Code
from warpglass.codegen.emission.frame import ROW_BYTES, Frame, RegisterFile
from warpglass.codegen.emission.masks import Masks
from warpglass.codegen.emission.stops import Stop, Stops
from warpglass.codegen.operation import Operation, items_of
from warpglass.codegen.registry import place_of
from warpglass.codegen.shape_rules import rule_for
from warpglass.codegen.shaped import Shaped
from warpglass.codegen.shapes import VARYING, constant
from warpglass.codegen.site import Site, read_field, write_field
from warpglass.codegen.special_registers import read_special
from warpglass.codegen.values import PRED, U32, U64, WARP, Type, Value, intrinsic, select
from warpglass.errors import PtxError
from warpglass.ptx import ir

Place = tuple[int, ir.SourceLine | None]  # the PTX line and the source line


def exchanged_operands(node: Node) -> list[ir.Operand]:
    """What a collective reads from other lanes."""
    assert node.definition
    operands = node.instruction.operands[node.definition.result != "none" :]
    if node.definition.collective == "masked":
        return list(operands[:1]) if len(operands) > 1 else []
    leaves = (item.base if isinstance(item, ir.Address) else item for operand in operands for item in items_of(operand))
    return [leaf for leaf in leaves if isinstance(leaf, ir.Reg)]


def exchange_type(node: Node, operand: ir.Operand) -> Type:
    reg = operand.reg if isinstance(operand, ir.Decorated) else operand
    if isinstance(reg, ir.Reg):
        return node.reads[reg.name].type.unsigned
    return U64 if "b64" in node.instruction.modifiers else U32


def exchange_rows(node: Node) -> int:
    return sum(max(exchange_type(node, operand).bits // 32, 1) for operand in exchanged_operands(node))


class WarpEmitter:
    """The `Warp` that operations talk to."""

    def __init__(
        self, code: Code, body: Body, flow: Flow, frame: Frame, masks: Masks, stops: Stops, block: Value, strand: Value
    ) -> None:
        self.code = code
        self.registers = RegisterFile(code, frame, strand)
        self.places: dict[Place, int] = {}
        self._body, self._flow, self._frame, self._masks, self._stops = body, flow, frame, masks, stops
        self._resident, self._strand = block, strand
        self._block, self._node = flow.blocks[0], Node(ir.Instruction("", (), ()), None)
        self._is_whole = False
        self._needed_elsewhere = 0
        self._exchanged: dict[ir.Operand, Value] = {}
        self._arrived: Value | None = None
        self.mask = code.const(U32, -1)

    def run(self, block: BasicBlock, *, is_whole: bool, may_be_split: bool) -> None:
        """Everything but the branch. `is_whole`: all 32 lanes are known to be running."""
        self._block, self._is_whole = block, is_whole
        self._needed_elsewhere = live_elsewhere(self._flow, block)
        self._take_mask()
        if block.closes:
            stop = read_field(self._resident, Block, "stop").load(U32, align=4, region="launch", volatile=True)
            with self.code.when(stop.ne(0), likely=False):
                self.site(block.poll.instruction if block.poll else block.closes.instruction).fault(
                    FaultKind.INTERRUPTED
                )
        if block.poll:
            self._poll(block.poll)
        for node in block.nodes:
            self._node = node
            if may_be_split and node is block.nodes[0] and block.collective in ("masked", "aligned"):
                self._converge(node)
            self._emit(node)
            self._exchanged, self._arrived = {}, None

    def _take_mask(self) -> None:
        self.mask = self.code.const(U32, -1) if self._is_whole else self._masks.running.get()

    def _emit(self, node: Node) -> None:
        at = node.instruction
        assert node.definition
        if not node.has_rule:
            operation = Operation(self, at, node.definition.name)
            node.definition.function(operation)
            operation.check_modifiers()
            return
        if at.opcode == "special":
            result: Shaped | None = read_special(self.site(at), self._body.block, at)
        else:
            found = rule_for(at.opcode, at.modifiers)
            assert found
            rule, _, types = found
            result = rule(*(self.read_shaped(x, type) for x, type in zip(at.operands[1:], types, strict=True)))
        assert result and isinstance(at.operands[0], ir.Reg)
        self._assign(at.operands[0], result)

    # What operations ask for

    def site(self, instruction: ir.Instruction) -> Site:
        return Site(self._resident, self._strand, self.mask, self.code.const(U32, self._number(instruction)))

    def _number(self, instruction: ir.Instruction) -> int:
        return self.places.setdefault((instruction.ptx_line, instruction.source), len(self.places))

    def participants(self) -> Value:
        return self.mask if self._arrived is None else self._arrived

    def special_register(self) -> Value:
        at = self._node.instruction
        return read_special(self.site(at), self._body.block, at).value()

    def is_used(self, register: ir.Reg) -> bool:
        return self._node.writes[register.name].is_used

    def read(self, operand: ir.Operand, type: Type) -> Value:
        if self._exchanged and operand in self._exchanged:
            return _as_type(self._exchanged[operand], type)
        if isinstance(operand, ir.Reg):
            return _as_type(self.registers.get(self._node.reads[operand.name]).value(), type)
        if isinstance(operand, ir.Decorated):
            value = self.read(operand.reg, type)
            return ~value if operand.negated and type == PRED else value
        if isinstance(operand, ir.Imm):
            return self.code.const(type, operand.value != 0 if type == PRED else operand.value)
        if isinstance(operand, ir.FloatImm):
            if type.kind == "f" and operand.width != type.bits:
                return self.code.const(type, _float_of(operand.bits, operand.width))
            return _as_type(self.code.const(Type("u", operand.width), operand.bits), type)
        at = self._node.instruction
        raise PtxError(f"`{at.name}` is malformed: it needs a register or a number ({place_of(at)})")

    def read_shaped(self, operand: ir.Operand, type: Type = U64) -> Shaped:
        if isinstance(operand, ir.Reg) and operand not in self._exchanged:
            value = self.registers.get(self._node.reads[operand.name])
            return value if value.base.type.kind == "u" else Shaped(value.shape, value.base.bits)
        if isinstance(operand, ir.Imm | ir.FloatImm):
            number = operand.value if isinstance(operand, ir.Imm) else operand.bits
            return Shaped(constant(number, type.bits), self.code.const(type, number))
        return Shaped.of(self.read(operand, self._exchanged[operand].type if operand in self._exchanged else type))

    def read_address(self, address: ir.Address) -> Shaped:
        if address.base is None:
            return self.read_shaped(ir.Imm(address.offset))
        return self.read_shaped(address.base).plus(address.offset)

    def write(self, register: ir.Reg, value: Value) -> None:
        target = self._node.writes[register.name]
        if value.lanes and target.shape != VARYING:
            value = value.lane(intrinsic("cttz", self.mask, flag=True))
        if value.type.bits != target.type.bits:
            value = (value.bits if value.type.kind == "f" else value).to(target.type.unsigned)
        self._assign(register, Shaped.of(value if value.type.kind == "f" else value.bits))

    def _assign(self, reg: ir.Reg, value: Shaped) -> None:
        register = self._node.writes[reg.name]
        value = value.as_shape(register.shape)
        if register.bit & self._needed_elsewhere:
            value = Shaped.of(self._blend(value.base, self.registers.get(register).base))
        self.registers.set(register, value)

    def _blend(self, new: Value, old: Value) -> Value:
        if new.type == PRED:
            return (new.ballot() & self.mask | old.ballot() & ~self.mask).regroup(PRED, WARP)
        return select(self.site(self._node.instruction).active, new, old.view(new.type))

    # Waiting

    def _stop(self, point: Stop) -> None:
        self.registers.end_block(0)
        self._stops.stop(self._block, point, self.mask)

    def wait_at_barrier(self, fields: dict[str, Value]) -> None:
        for name, value in fields.items():
            write_field(self._strand, Strand, name, value)
        site = self._number(self._node.instruction)
        self._stop(Stop(State.BARRIER, site, is_simple=not fields, slots=self._stops.live_slots(self._block)))
        self._take_mask()

    def _poll(self, poll: Poll) -> None:
        """Yield after some iterations in which no lane has left the loop."""
        strand = self._strand
        is_same = read_field(strand, Strand, "spin_mask", region="frame").eq(self.mask)
        spins = select(is_same, read_field(strand, Strand, "spins", region="frame") + poll.weight, 0)
        write_field(strand, Strand, "spin_mask", self.mask)
        write_field(strand, Strand, "spins", spins)
        with self.code.when(spins >= SPIN_LIMIT, likely=False):
            write_field(strand, Strand, "spins", 0)
            slots = self._stops.live_slots(self._block)
            self._stop(Stop(State.POLLING, self._number(poll.instruction), is_timed=poll.is_timed, slots=slots))
        self._take_mask()

    def _converge(self, node: Node) -> None:
        """If lanes that the collective names are elsewhere, leave our operands in the frame and wait for theirs."""
        code, strand, at = self.code, self._strand, node.instruction
        wanted = self.read(at.operands[-1], U32) if self._block.collective == "masked" else code.const(U32, -1)
        if wanted.lanes:
            wanted = select(self.site(at).active, wanted, 0).reduce("or")
        elsewhere = self._masks.parked(self._block) | read_field(strand, Strand, "others", region="frame")
        operands = exchanged_operands(node)
        values = [self.read(operand, exchange_type(node, operand)).splat() for operand in operands]

        def wait() -> tuple[Value, list[Value]]:
            rows = [row for value in values for row in _as_rows(value)]
            for number, row in enumerate(rows):
                self._exchange_row(number).store(row, align=64, region="frame")
            write_field(strand, Strand, "wanted", wanted)
            slots = self._stops.live_slots(self._block)
            self._stop(Stop(State.COLLECTIVE, self._number(at), exchange_rows=len(rows), slots=slots))
            loaded = (self._exchange_row(n).load(U32, WARP, align=64, region="frame") for n in range(len(rows)))
            merged = [_from_rows([next(loaded) for _ in range(max(v.type.bits // 32, 1))], v.type) for v in values]
            return read_field(strand, Strand, "answer", region="frame"), merged

        self._arrived, values = code.either((wanted & elsewhere).ne(0), wait, lambda: (self.mask, values), likely=False)
        self.registers.end_block(0)
        self._exchanged = dict(zip(operands, values, strict=True))
        self._take_mask()

    def _exchange_row(self, number: int) -> Value:
        return self._strand.offset(self._frame.exchange_offset + number * ROW_BYTES)


def _as_rows(value: Value) -> list[Value]:
    return [(value >> shift if shift else value).to(U32) for shift in range(0, value.type.bits, 32)]


def _from_rows(rows: list[Value], type: Type) -> Value:
    whole = rows[0].to(type)
    for number, row in enumerate(rows[1:], 1):
        whole |= row.to(type) << 32 * number
    return whole


def _float_of(bits: int, width: int) -> float:
    number: float = struct.unpack("<f" if width == 32 else "<d", bits.to_bytes(width // 8, "little"))[0]
    return number


def _as_type(value: Value, type: Type) -> Value:
    if value.type.bits != type.bits:
        value = value.bits.to(type.unsigned)
    if type.kind == "f" and value.type.kind != "f" and value.constant is not None and not value.lanes:
        number = _float_of(int(value.constant) % (1 << type.bits), type.bits)
        if number == number:  # a NaN's payload might not survive
            return value.code.const(type, number)
    return value.view(type)
