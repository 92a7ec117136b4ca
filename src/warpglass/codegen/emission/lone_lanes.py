"""A scalar copy of a loop, which the last lanes in it run one after another."""

from __future__ import annotations

from warpglass.codegen.analysis.flow import BasicBlock, Register
from warpglass.codegen.analysis.lone_loops import LoneLoop
from warpglass.codegen.code import Variable
from warpglass.codegen.emission.emitter import Emitter
from warpglass.codegen.emission.frame import is_constant
from warpglass.codegen.emission.masks import Masks
from warpglass.codegen.emission.warp import WarpEmitter
from warpglass.codegen.shaped import Shaped
from warpglass.codegen.shapes import is_uniform
from warpglass.codegen.values import PRED, U8, U32, WARP, Value, intrinsic


def finish_alone_if_few(warp: WarpEmitter, masks: Masks, loop: LoneLoop) -> None:
    """Emitted at the top of the loop's header."""
    code, mask = warp.code, masks.running.get()
    with code.when(intrinsic("ctpop", mask) <= loop.most_lanes):
        masks.send(loop.blocks[0], _LaneEmitter(warp, loop).run(mask))
        code.place(code.label())


class _LaneEmitter(Emitter):
    def __init__(self, warp: WarpEmitter, loop: LoneLoop) -> None:
        super().__init__(warp.body, warp.resident, warp.strand, warp.places)
        self._warp, self._loop = warp, loop
        self._variables: dict[Register, Variable] = {}
        self._values: dict[Register, Value] = {}  # within a basic block
        self._labels = {block: self.code.label() for block in (*loop.blocks, *loop.exits)}

    def run(self, mask: Value) -> dict[BasicBlock, Value]:
        """Returns the lanes that left by each exit."""
        code, loop, registers = self.code, self._loop, self._warp.registers
        read = (register for block in loop.blocks for node in block.all_nodes() for register in node.reads.values())
        inputs = [register for register in dict.fromkeys(read) if register.bit & loop.blocks[0].live_in]
        inputs += [register for register in loop.results if register not in inputs]
        whole = {register: _storable(registers.get(register).value()) for register in inputs}
        spilled = {
            register: code.spill(f"lone{n}", value) for n, (register, value) in enumerate(whole.items()) if value.lanes
        }
        left = {target: code.variable(code.const(U32, 0)) for target in loop.exits}
        with code.each_lane(mask) as lane:
            self.mask, done = 1 << lane, code.label()
            for register, value in whole.items():
                own = spilled[register].element(value.type, lane).load(value.type) if value.lanes else value
                self._assign(register, Shaped.of(own.to(PRED) if register.type == PRED else own))
            code.jump(self._labels[loop.blocks[0]])
            for block in loop.blocks:
                self._run_block(block)
            for target, lanes in left.items():
                self._begin(target)
                lanes.set(lanes.get() | self.mask)
                for register in (result for result in loop.results if result.bit & target.live_in):
                    own = _storable(self.get(register).base)
                    spilled[register].element(own.type, lane).store(own)
                code.jump(done)
            code.place(done)
        for register in loop.results:
            value = spilled[register].load(whole[register].type, WARP, align=64)
            registers.set(register, Shaped.of(value.ne(0) if register.type == PRED else value))
        registers.end_block(-1)
        return {target: lanes.get() for target, lanes in left.items()}

    def _begin(self, block: BasicBlock) -> None:
        self.code.place(self._labels[block])
        self._values.clear()
        self.code.known_here.clear()

    def _run_block(self, block: BasicBlock) -> None:
        self._begin(block)
        self._heed_stop(block)
        for node in block.nodes:
            self._emit_by_definition(node)
        labels = [self._labels[target] for target in block.targets]
        self.code.choose(self.choice_of(block), labels)

    def get(self, register: Register) -> Shaped:
        if is_constant(register) and is_uniform(register.shape):
            return self._warp.get(register)
        if register not in self._values:
            self._values[register] = self._variable(register).get()
        return Shaped.of(self._values[register])

    def _assign(self, register: Register, value: Shaped) -> None:
        variable = self._variable(register)
        self._values[register] = self._running_lane(value.base).view(variable.type)
        variable.set(self._values[register])

    def _variable(self, register: Register) -> Variable:
        if register not in self._variables:
            type = register.type
            self._variables[register] = Variable(self.code, type if type.kind == "f" else type.unsigned)
        return self._variables[register]

    def wait_at_barrier(self, fields: dict[str, Value]) -> None:
        raise AssertionError("a loop with a barrier is never run lane by lane")


def _storable(value: Value) -> Value:
    return value.to(U8) if value.type == PRED else value
