"""A scalar copy of a loop, which lanes run without the rest of their warp.

They queue, and each does one iteration and queues again. Leaving is then no branch that the CPU could mispredict, and
iterations that follow each other are independent, so their loads overlap.
"""

from __future__ import annotations

from warpglass.codegen.analysis.flow import BasicBlock, Register
from warpglass.codegen.analysis.lone_loops import LoneLoop
from warpglass.codegen.code import Code, outline
from warpglass.codegen.emission.frame import is_constant
from warpglass.codegen.emission.lane import LaneEmitter
from warpglass.codegen.emission.masks import Masks
from warpglass.codegen.emission.warp import WarpEmitter
from warpglass.codegen.shaped import Shaped
from warpglass.codegen.shapes import is_uniform
from warpglass.codegen.values import PRED, U8, U32, U64, WARP, Type, Value, intrinsic, select

_RING = 2 * WARP
_EACH_BYTE = 0x0101010101010101
_SET_BITS = [sum(bit << 8 * n for n, bit in enumerate(b for b in range(8) if byte >> b & 1)) for byte in range(256)]


def finish_alone_if_few(warp: WarpEmitter, masks: Masks, loop: LoneLoop) -> None:
    """Emitted at the top of the loop's header."""
    code, mask = warp.code, masks.running.get()
    with code.when(intrinsic("ctpop", mask) <= loop.most_lanes):
        lanes = _Lanes(warp, loop)
        memory = code.scratch("lanes", lanes.size)
        for register, offset in lanes.offsets.items():
            memory.offset(offset).store(_storable(warp.get(register).value().splat()), align=32)
        shared = [warp.get(register).base for register in lanes.shared]
        left = outline(_run_lanes, lanes, warp.resident, warp.strand, mask, memory, shared)
        for register in loop.results:
            value = memory.offset(lanes.offsets[register]).load(_stored_type(register), WARP, align=32)
            warp.registers.set(register, Shaped.of(value.ne(0) if register.type == PRED else value))
        warp.registers.end_block(-1)
        masks.send(loop.blocks[0], dict(zip(loop.exits, left, strict=True)))
        code.place(code.label())


class _Lanes:
    """Where the loop's registers are between iterations: in an array each, unless all lanes share one that stays."""

    def __init__(self, warp: WarpEmitter, loop: LoneLoop) -> None:
        self.warp, self.loop = warp, loop
        nodes = [node for block in loop.blocks for node in block.all_nodes()]
        self.written = list(dict.fromkeys(register for node in nodes for register in node.writes.values()))
        named = dict.fromkeys([*(register for node in nodes for register in node.reads.values()), *self.written])
        self.inputs = [register for register in named if register.bit & loop.blocks[0].live_in]
        self.inputs = [r for r in self.inputs if not (is_constant(r) and is_uniform(r.shape))]
        self.shared = [r for r in self.inputs if is_uniform(r.shape) and r not in self.written]
        self.offsets: dict[Register, int] = {}
        self.size = WARP
        for register in dict.fromkeys([*self.inputs, *loop.results]):
            if register not in self.shared:
                self.offsets[register] = self.size
                self.size += WARP * _stored_type(register).size


class _Queue:
    def __init__(self, code: Code, mask: Value) -> None:
        self._ring, count = code.scratch("queue", _RING), code.const(U32, 0)
        for first in range(0, WARP, 8):
            byte = mask >> first & 0xFF
            lanes = code.table(U64, _SET_BITS).element(U64, byte).load(U64, region="launch")
            self._ring.offset(count).store(lanes + first * _EACH_BYTE, region="scratch")
            count += intrinsic("ctpop", byte)
        self._head, self._tail = code.variable(code.const(U32, 0)), code.variable(count)

    def take(self) -> Value:
        head = self._head.get()
        self._head.set(head + 1)
        return self._ring.offset(head & _RING - 1).load(U8, region="scratch").to(U32)

    def put_if(self, condition: Value, lane: Value) -> None:
        self._ring.offset(self._tail.get() & _RING - 1).store(lane.to(U8), region="scratch")
        self._tail.set(self._tail.get() + condition.to(U32))

    def is_empty(self) -> Value:
        return self._head.get().eq(self._tail.get())


def _run_lanes(
    lanes: _Lanes, resident: Value, strand: Value, mask: Value, memory: Value, shared: list[Value]
) -> list[Value]:
    """Returns the lanes that left by each exit."""
    code, loop = mask.code, lanes.loop
    emitter, queue = LaneEmitter(lanes.warp.body, resident, strand, lanes.warp.places, loop.walkers), _Queue(code, mask)
    latch, top, onward = loop.blocks[-1], code.label(), code.label()
    labels = {block: code.label() for block in (*loop.blocks, *loop.exits)}
    left = {target: code.variable(code.const(U32, 0)) for target in loop.exits}
    for register, value in zip(lanes.shared, shared, strict=True):
        emitter.set(register, value)
    code.jump(top)
    code.place(top)
    lane = queue.take()
    emitter.mask = 1 << lane

    def home(register: Register) -> Value:
        return memory.offset(lanes.offsets[register]).element(_stored_type(register), lane.to(U64))

    def end_iteration(stays: Value, *targets: BasicBlock) -> None:
        for register in lanes.written:
            if register in lanes.offsets and any(register.bit & target.live_in for target in targets):
                home(register).store(_storable(emitter.get(register).base), region="scratch")
        for target in (target for target in targets if target is not latch):
            left[target].set(left[target].get() | select(stays, 0, emitter.mask))
        queue.put_if(stays, lane)
        code.jump(onward)

    for register in (register for register in lanes.inputs if register in lanes.offsets):
        own = home(register).load(_stored_type(register), region="scratch")
        emitter.set(register, own.to(PRED) if register.type == PRED else own)
    code.jump(labels[loop.blocks[0]])
    for block in loop.blocks[:-1]:
        emitter.begin(labels[block])
        emitter.run(block)
        choice = emitter.choice_of(block)
        if choice is not None and choice.type == PRED and latch in block.targets and left.keys() & block.targets:
            end_iteration(choice if block.targets[0] is latch else ~choice, *block.targets)
        else:
            code.choose(choice, [labels[target] for target in block.targets])
    for target in (latch, *loop.exits):
        emitter.begin(labels[target])
        end_iteration(code.const(PRED, target is latch), target)
    emitter.begin(onward)
    emitter.run(latch)
    code.jump_if(~queue.is_empty(), top, likely=True)
    return [mask] if len(left) == 1 else [variable.get() for variable in left.values()]


def _stored_type(register: Register) -> Type:
    return U8 if register.type == PRED else register.type if register.type.kind == "f" else register.type.unsigned


def _storable(value: Value) -> Value:
    return value.to(U8) if value.type == PRED else value
