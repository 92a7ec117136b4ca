"""Adding the detector's calls to a kernel, instruction by instruction."""

from __future__ import annotations

import re
from dataclasses import replace

from warpglass.abi.constants import WINDOWS
from warpglass.check.native import records as r
from warpglass.check.native.heap import PADDING
from warpglass.check.native.synchronization import ALIGNED, ARRIVES_ONLY
from warpglass.check.options import Traced
from warpglass.check.probe import access_instructions, register_instructions, warp_instructions  # noqa: F401
from warpglass.check.probe.inlined_lines import restore_callers
from warpglass.check.probe.origins import Origins
from warpglass.check.probe.sites import Sites
from warpglass.check.probe.unset import Unset, is_load, shadow
from warpglass.check.probe.uses import Uses, is_in_algorithm
from warpglass.check.probe.variables import Variables
from warpglass.check.programs import WARP_FUNCTION, Notes
from warpglass.codegen.analysis.flow import Loop, Node, build_flow
from warpglass.codegen.analysis.order import order_blocks
from warpglass.codegen.analysis.polls import find_polls
from warpglass.codegen.analysis.registers import find_liveness, tidy_registers
from warpglass.codegen.body import CONTROL, Body, Statement, make, space_named
from warpglass.codegen.graphs import reachable
from warpglass.codegen.operation import items_of
from warpglass.codegen.ptx_types import VALUE_TYPES
from warpglass.codegen.registry import definition_of
from warpglass.machine.faults import user_line
from warpglass.ptx import ir

_ACCESSES = frozenset({"ld", "ldu", "st", "atom", "red"})
_MANNERS = {
    "volatile": r.STRONG | r.VOLATILE,
    "relaxed": r.STRONG,
    "mmio": r.STRONG,
    "acquire": r.STRONG | r.ACQUIRES,
    "release": r.STRONG | r.RELEASES,
    "acq_rel": r.STRONG | r.ACQUIRES | r.RELEASES,
    "cta": r.BLOCK_SCOPE,
}
_UPDATES = r.WRITES | r.ATOMIC | r.STRONG
_MATRIX_SHAPE = re.compile(r"m(\d+)n(\d+)k(\d+)")
_MATRIX_BITS = {"b1": 1, "s4": 4, "u4": 4, "s8": 8, "u8": 8, "f16": 16, "bf16": 16, "f64": 64}
_NOTHING = ir.Group("{", ())
_NOWHERE = ir.Instruction("mov", (), ())
_TRACED_ADDRESS, _TRACED_ORIGIN = ir.Reg("%traced@address", "b64"), ir.Reg("%traced@origin", "b64")


def instrument(body: Body, traced: Traced | None) -> None:
    if body.module.debug:
        restore_callers(body)
    variables = Variables(body)
    variables.separate_locals()
    _Instrumenter(body, variables, traced).run()


def _addresses(at: ir.Instruction) -> list[ir.Address]:
    return [operand for operand in at.operands if isinstance(operand, ir.Address)]


def _window(at: ir.Instruction) -> int:
    return WINDOWS.get(space_named(at), 0)


def _reloads(loop: Loop) -> list[ir.Instruction]:
    """The loads whose address is the same in every iteration."""
    inside = {node for block in loop.blocks for node in block.all_nodes()}

    def inputs(node: Node) -> list[Node]:
        return [writer for register in node.reads.values() for writer in register.writers if writer in inside]

    def moves(node: Node) -> bool:
        return any(register.bit & loop.blocks[0].live_in for register in node.writes.values())

    loads = (node for node in inside if node.instruction.opcode == "ld")
    return [node.instruction for node in loads if not any(map(moves, reachable(inputs(node), inputs)))]


class _Instrumenter:
    def __init__(self, body: Body, variables: Variables, traced: Traced | None) -> None:
        self._body, self._variables, self._traced = body, variables, traced
        self._sites, self._uses = Sites(), Uses(body)
        self._polls: set[int] = set()
        self._never_set = self._analyse_flow()
        self._unset = Unset(body.instructions(), self._uses, self._sites, self._never_set)
        bases = (address.base for at in body.instructions() for address in _addresses(at) if address.base)
        self._origins = Origins(body, self._uses, bases)
        self._out: list[Statement] = []
        self._has_ordering = False
        self._traced_line: tuple[str, int] | None = None

    def _analyse_flow(self) -> list[ir.Reg]:
        """Finds the polls, and gives the registers that may be read before they are written.

        Optimised code reads such registers on purpose.
        """
        flow = build_flow(self._body)
        order_blocks(flow)
        find_liveness(flow)
        live = flow.blocks[0].live_in if self._body.module.debug else 0
        names = {name for node in flow.nodes() for name, register in node.reads.items() if register.bit & live}
        if any("volatile" in at.modifiers for at in self._body.instructions()):
            tidy_registers(flow)
            find_polls(flow)
            self._polls = {
                id(at) for block in flow.blocks if block.poll and block.closes for at in _reloads(block.closes)
            }
        return [register for register in self._uses.readers if register.name in names and register.type != "pred"]

    def run(self) -> None:
        body = self._body
        poisons = [self._poison(register) for register in self._never_set]
        for at in body.statements:
            if isinstance(at, ir.Label):
                self._label(at)
                continue
            self._trace_line(at)
            self._out += self._unset.before(at)
            self._out += self._origins.before(at)
            self._instruction(at)
            self._out += self._origins.after(at)
        body.statements = [*poisons, *self._origins.prologue, *self._out]
        named = [*self._origins.variables, *(n for n, v in body.variables.items() if v.space in ("global", "const"))]
        notes = Notes(
            frames=[],
            strings=[],
            sites=[],
            variables=[self._describe(name) for name in named],
            has_ordering=self._has_ordering,
            is_optimised=not body.module.debug,
        )
        self._sites.write(notes)
        body.notes["check"] = notes

    def _describe(self, name: str) -> tuple[str, str, int, str, str, int]:
        variable, declared = self._body.variables[name], self._variables.declaration(name)
        return name, variable.space, variable.size, declared.name, declared.file, declared.line

    def _poison(self, register: ir.Reg) -> ir.Instruction:
        reader = self._uses.readers[register][0]
        declared = self._variables.declaration_of_register(register, reader)
        if declared and declared.line:
            reader = replace(reader, source=ir.SourceLine(declared.file, declared.line))
        return replace(self._unset.poison(register, reader, declared.name if declared else ""), source=None)

    def _add(self, at: ir.Instruction, name: str, *operands: ir.Operand | int) -> None:
        self._out.append(make(at, name, *operands, guarded=True))

    def _label(self, label: ir.Label) -> None:
        self._out.append(label)
        self._traced_line = None
        for name in self._variables.births.get(label.name, ()):
            if name in self._body.variables:
                self._add(_NOWHERE, "check.declare", ir.Symbol(name), self._body.variables[name].size)

    def _instruction(self, at: ir.Instruction) -> None:
        collective = "" if at.opcode in CONTROL else definition_of(at).collective
        if at.opcode in _ACCESSES and space_named(at) != "param" and _addresses(at):
            self._access(at)
        elif at.opcode in ("wmma", "ldmatrix", "stmatrix") and _addresses(at):
            self._matrix_access(at)
        elif at.opcode in ("mbarrier", "cp") and _addresses(at):
            self._asynchronous(at)
        elif at.name in ("native.malloc", "native.free"):
            self._heap_call(at)
        elif collective == "masked":
            self._warp_function(at)
        else:
            if collective == "barrier":
                self._barrier(at)
            elif at.opcode in ("membar", "fence") and not {"proxy", "mbarrier_init"} & set(at.modifiers):
                self._fence(at)
            self._out.append(at)

    # Memory

    def _check(
        self, at: ir.Instruction, address: ir.Address, manner: int, window: int,
        *, lanes: int = r.ALL_LANES, origin: ir.Operand | None = None, type: str = "b32",
        values: ir.Group = _NOTHING, shadows: ir.Group = _NOTHING,
    ) -> tuple[ir.Reg, int]:  # fmt: skip
        """Gives the register that holds the detector's answer, and the site."""
        answer, site = self._body.new_register("b64"), self._sites.add(at, manner)
        self._has_ordering |= bool(manner & (r.ACQUIRES | r.RELEASES))
        origin = origin or self._origins.of(address.base)
        self._add(at, f"check.access.{type}", answer, address, window, site, manner, lanes, origin, values, shadows)
        return answer, site

    def _access(self, at: ir.Instruction) -> None:
        is_read, is_store = at.opcode in ("ld", "ldu"), at.opcode == "st"
        type = next((word for word in at.modifiers if word in VALUE_TYPES), "")
        data = items_of(at.operands[1 if at.opcode in ("st", "red") else 0])
        if not type or type == "pred":
            self._out.append(at)  # the core refuses it
            return
        (address,), size = _addresses(at), VALUE_TYPES[type].size
        if is_read and self._origins.is_local(address.base) and is_in_algorithm(at.source):
            self._out.append(at)  # these are most of CUB's accesses, and checking them makes it slow to compile
            return
        manner = size * len(data) | (0 if is_read else r.WRITES if is_store else _UPDATES)
        for word in at.modifiers:
            manner |= _MANNERS.get(word, 0)
        if not is_store:
            manner |= self._purpose(at, manner)
        stored = data if is_store else []
        values, shadows = ir.Group("{", tuple(stored)), ir.Group("{", tuple(map(self._unset.of, stored)))
        answer, site = self._check(at, address, manner, _window(at), type=type, values=values, shadows=shadows)
        if is_load(at):
            for index, register in enumerate(data):
                if isinstance(register, ir.Reg):
                    self._add(at, "check.loaded", shadow(register), answer, index * size, size, site)
        elif manner & r.ATOMIC and "exch" not in at.modifiers:
            self._use_what_was_read(at, answer, size, site)
        self._trace_address(at, address)
        self._out.append(replace(at, modifiers=("checked", *at.modifiers), operands=(*at.operands, answer)))
        self._trace_values(at, type, items_of(at.operands[2]) if at.opcode == "atom" else data)

    def _use_what_was_read(self, at: ir.Instruction, answer: ir.Reg, size: int, site: int) -> None:
        old = self._body.new_register("b32")
        self._add(at, "check.loaded", old, answer, 0, size, site)
        self._add(at, "check.use", old, site)

    def _purpose(self, at: ir.Instruction, manner: int) -> int:
        """What the use of a value says of its load."""
        if not manner & r.STRONG:
            # The first guess of a compare-and-swap loop may be stale, which is why there is a loop.
            readers = self._uses.real_readers(at)
            is_guess = any("cas" in reader.modifiers and reader.operands[2] == guess for guess, reader in readers)
            return r.STRONG if is_guess else 0
        return (r.OBSERVES if any(self._uses.real_readers(at)) else 0) | (r.POLLS if id(at) in self._polls else 0)

    def _asynchronous(self, at: ir.Instruction) -> None:
        address, words = _addresses(at)[0], set(at.modifiers)
        if "mbarrier" in (at.opcode, *words):
            if words & {"test_wait", "try_wait"}:
                manner = r.STRONG | r.ACQUIRES | r.OBSERVES
            else:
                manner = _UPDATES | (r.RELEASES if words & {"arrive", "arrive_drop"} else 0)
            self._check(at, address, 8 | manner, _window(at))
        elif len(_addresses(at)) == 2 and isinstance(size := at.operands[2], ir.Imm) and "bulk" not in words:
            shadows = []
            if len(at.operands) == 3 or self._uses.constant(at.operands[3]) == size.value:  # else it may read less
                answer, site = self._check(at, _addresses(at)[1], size.value, 0)
                for start in range(0, size.value, 4):
                    shadows.append(self._body.new_register("b32"))
                    self._add(at, "check.loaded", shadows[-1], answer, start, 4, site)
            self._check(at, address, size.value | r.WRITES, _window(at), shadows=ir.Group("{", tuple(shadows)))
        self._out.append(at)

    def _matrix_access(self, at: ir.Instruction) -> None:
        """The warp moves whole rows together, so each row is put down to one lane, between two __syncwarp calls."""
        (address,), writes = _addresses(at), r.WRITES if at.opcode == "stmatrix" or "store" in at.modifiers else 0
        origin = self._origins.of(address.base)
        if at.opcode == "wmma":
            address, rows, size = self._tile_rows(at, address)
        else:
            rows, size = 8 * next((int(word[1]) for word in at.modifiers if word in ("x2", "x4")), 1), 16
        self._add(at, "check.sync_warp", r.ALL_LANES)
        self._check(at, address, size | writes | r.ANY_ALIGNMENT, _window(at), lanes=(1 << rows) - 1, origin=origin)
        self._out.append(at)
        self._add(at, "check.sync_warp", r.ALL_LANES)

    def _tile_rows(self, at: ir.Instruction, address: ir.Address) -> tuple[ir.Address, int, int]:
        """The address of each lane's row, how many there are, and their size."""
        shape = next(filter(None, map(_MATRIX_SHAPE.fullmatch, at.modifiers)), None)
        m, n, k = map(int, shape.groups()) if shape else (1, 1, 1)
        extents = (m, k) if "a" in at.modifiers else (k, n) if "b" in at.modifiers else (m, n)
        rows, length = extents if "row" in at.modifiers else extents[::-1]
        bits, start = _MATRIX_BITS.get(at.modifiers[-1], 32), self._body.new_register("b64")
        self._add(at, "check.row", start, address, at.operands[2] if len(at.operands) > 2 else length, bits)
        return ir.Address(start), rows, length * bits // 8

    def _heap_call(self, at: ir.Instruction) -> None:
        result, argument = at.operands[:2]
        kept, passed, site = self._body.new_register("b64"), self._body.new_register("b64"), self._sites.add(at)
        if "free" in at.modifiers:
            self._add(at, "check.free", passed, argument, site)
            self._add(at, at.name, result, passed)
            return
        self._add(at, "mov.b64", kept, argument)
        self._add(at, "max.s64", passed, kept, 0)
        self._add(at, "add.u64", passed, passed, PADDING)
        self._add(at, "max.u64", passed, passed, kept)
        self._add(at, at.name, result, passed)
        self._add(at, "check.malloc", result, kept, site)

    # Synchronisation

    def _warp_function(self, at: ir.Instruction) -> None:
        members, site = at.operands[-1], self._sites.add(at, name=WARP_FUNCTION)
        if self._uses.constant(members) not in (-1, r.ALL_LANES):
            self._add(at, "check.members", members, site)
        self._out.append(at)
        if at.opcode == "bar":
            self._add(at, "check.sync_warp", members)

    def _barrier(self, at: ir.Instruction) -> None:
        operands = at.operands[1:-1] if "red" in at.modifiers else at.operands
        count = operands[1] if len(operands) > 1 else ir.Imm(0)
        use = ARRIVES_ONLY if "arrive" in at.modifiers else 0
        self._has_ordering |= count != ir.Imm(0)
        if count == ir.Imm(0) and (at.opcode == "bar" or "aligned" in at.modifiers):
            use |= ALIGNED
        # Two barriers on one line are two, unless an optimiser may have made them from one.
        site = self._sites.add(at, name=f"PTX line {at.ptx_line}" if self._body.module.debug else "")
        self._add(at, "check.barrier", site, operands[0], count, use)

    def _fence(self, at: ir.Instruction) -> None:
        manner = r.ACQUIRES if "acquire" in at.modifiers else r.RELEASES if "release" in at.modifiers else 0
        self._has_ordering = True
        self._add(
            at, "check.fence", (manner or r.ACQUIRES | r.RELEASES) | (r.BLOCK_SCOPE if "cta" in at.modifiers else 0)
        )

    # --trace

    def _trace(self, at: ir.Instruction, name: str, *operands: ir.Operand | int) -> None:
        if self._traced:
            self._add(at, name, ir.Group("{", tuple(map(ir.Imm, self._traced.place(self._body.block)))), *operands)

    def _trace_line(self, at: ir.Instruction) -> None:
        line = user_line(at.source) if self._traced else None
        is_plain_jump = at.opcode == "bra" and not at.guard
        if line and (line.file, line.line) != self._traced_line and not is_plain_jump:
            self._traced_line = (line.file, line.line)
            self._trace(replace(at, guard=None), "check.trace", self._sites.add(at), 0, 0, _NOTHING)

    def _trace_address(self, at: ir.Instruction, address: ir.Address) -> None:
        """A load may overwrite its own address."""
        if self._traced:
            self._add(at, "check.generic", _TRACED_ADDRESS, address, _window(at))
            self._add(at, "mov.b64", _TRACED_ORIGIN, self._origins.of(address.base))

    def _trace_values(self, at: ir.Instruction, type: str, values: list[ir.Operand]) -> None:
        if self._traced:
            shown = ir.Group("{", tuple(value for value in values if not isinstance(value, ir.Sink)))
            site = self._sites.add(at, name=f"{at.opcode} {type}")
            self._trace(at, f"check.trace.{type}", site, _TRACED_ADDRESS, _TRACED_ORIGIN, shown)
