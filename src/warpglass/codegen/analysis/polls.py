"""Finding the loops that may wait for another thread, and so must yield to it.

Calling a loop a poll by mistake costs some speed. Missing one hangs the program.
"""

from __future__ import annotations

from warpglass.abi.constants import SPIN_LIMIT
from warpglass.codegen.analysis.flow import BasicBlock, Flow, Loop, Node, Poll, Register
from warpglass.codegen.body import space_named
from warpglass.codegen.graphs import reachable
from warpglass.ptx import ir

_ORDERED = frozenset({"volatile", "relaxed", "acquire", "mmio"})
_STEPS = frozenset({"add", "sub", "shl", "shr", "mul", "mov", "cvt"})

# Iterations in which no lane leaves, before a yield. The likelier a wait, the sooner.
_SURELY_WAITS, _MAY_WAIT, _HARDLY_WAITS = (SPIN_LIMIT // iterations for iterations in (4, 64, SPIN_LIMIT))


def find_polls(flow: Flow) -> None:
    for block in flow.blocks:
        if block.closes:
            block.poll = _LoopFacts(block.closes).poll()


def _is_clock(node: Node) -> bool:
    source = node.instruction.operands[-1] if node.instruction.opcode == "special" else None
    return isinstance(source, ir.Special) and source.name.startswith(("%clock", "%globaltimer"))


def _watches_others(node: Node) -> bool:
    at = node.instruction
    if at.opcode == "ld":
        return space_named(at) != "local" and not _ORDERED.isdisjoint(at.modifiers)
    return at.opcode in ("atom", "mbarrier") or at.name == "native.children_done" or _is_clock(node)


class _LoopFacts:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._header, self._latch = loop.blocks[0], loop.blocks[-1]
        self._block_of = {node: block for block in loop.blocks for node in block.all_nodes()}
        inside = set(loop.blocks)
        self._exits = [block for block in loop.blocks if block.branch and not inside.issuperset(block.targets)]
        self._local_stores = [
            node for node in self._block_of
            if node.instruction.opcode == "st" and space_named(node.instruction) in ("local", "")
        ]  # fmt: skip

    def poll(self) -> Poll | None:
        is_counted = any(self._counts_to_exit(block) for block in self._exits)
        deciding = self._exits if is_counted else self._loop.blocks
        causes = reachable([block.branch for block in deciding if block.branch], self._inputs)
        in_order = [node for node in self._block_of if node in causes]
        is_still = not any(self._is_carried(register) for node in self._block_of for register in node.writes.values())
        if watched := [node for node in in_order if _watches_others(node)]:
            hints = any(node.instruction.opcode in ("nanosleep", "mbarrier") for node in self._block_of)
            weight = _SURELY_WAITS if is_still or hints else _MAY_WAIT
            return Poll(weight, any(map(_is_clock, watched)), watched[0].instruction)
        if is_counted:
            return None
        if reloads := [node for node in in_order if self._reloads(node)]:
            return Poll(_MAY_WAIT if is_still else _HARDLY_WAITS, False, reloads[0].instruction)
        if any(self._is_carried(register) for node in causes for register in node.reads.values()):
            return None
        return Poll(_MAY_WAIT if is_still else _HARDLY_WAITS, False, self._loop.instruction)

    def _writers(self, register: Register) -> list[Node]:
        return [node for node in register.writers if node in self._block_of]

    def _register_inputs(self, node: Node) -> list[Node]:
        return node.inputs_among(self._block_of)

    def _inputs(self, node: Node) -> list[Node]:
        through_memory = node.instruction.opcode == "ld" and space_named(node.instruction) in ("local", "")
        return self._register_inputs(node) + (self._local_stores if through_memory else [])

    def _is_carried(self, register: Register) -> bool:
        return bool(register.bit & self._header.live_in and self._writers(register))

    def _reloads(self, node: Node) -> bool:
        at = node.instruction
        if at.opcode != "ld" or space_named(at) in ("param", "const", "local") or "nc" in at.modifiers:
            return False
        addressing = reachable([node], self._register_inputs)
        return not any(self._is_carried(register) for step in addressing for register in step.reads.values())

    def _runs_every_iteration(self, block: BasicBlock) -> bool:
        earlier = self._loop.blocks[: block.index - self._header.index]
        return not any(block.index < target.index <= self._latch.index for b in earlier for target in b.targets)

    def _counts_to_exit(self, block: BasicBlock) -> bool:
        """Whether it leaves when a value that moves in every iteration passes a bound."""
        condition = block.condition
        if not condition or not self._runs_every_iteration(block):
            return False
        steps = self._writers(condition)
        while len(steps) == 1 and steps[0].instruction.opcode in ("not", "mov"):
            steps = [step for step in self._register_inputs(steps[0]) if step is not steps[0]]
            if any(self._is_carried(register) for step in steps for register in step.writes.values()):
                return False
        if len(steps) != 1 or steps[0].instruction.opcode != "setp":
            return False
        return any(self._moves(register) for register in steps[0].reads.values())

    def _moves(self, register: Register) -> bool:
        steps = reachable(self._writers(register), self._register_inputs)
        if not all(s.instruction.opcode in _STEPS and self._runs_every_iteration(self._block_of[s]) for s in steps):
            return False
        is_carried = any(self._is_carried(source) for step in steps for source in step.reads.values())
        return is_carried and any(step.instruction.opcode not in ("mov", "cvt") for step in steps)
