"""The compiled detector's state, as Python sets it up and reads it."""

from __future__ import annotations

from warpglass import settings
from warpglass.abi import structs
from warpglass.machine.memory.arena import arena
from warpglass.native.buffers import Buffers
from warpglass.native.language import WORD, Words
from warpglass.tools.check.detector import commits, operations, speculation, synchronization
from warpglass.tools.check.detector import records as r
from warpglass.tools.check.detector.library import DETECTOR, compiled

_SERIAL_US = 200  # a launch that ends sooner would gain nothing from waking other threads


class Detector:
    def __init__(self) -> None:
        self._addresses, self._buffers = DETECTOR.load(), Buffers()
        new, memory = self._buffers.new, arena()
        self.state = state = new(r.State)
        state.arena_start, state.arena_size = memory.start, memory.size
        state.twin_bit = memory.start ^ memory.device_address(memory.start)
        state.pages, state.host_ranges = new(Words, memory.size >> r.PAGE_SHIFT), new(Words, r.MOST_HOST_RANGES)
        state.spans, state.nodes = new(r.Span, r.MOST_SPANS), new(r.Node, r.MOST_NODES)
        state.sync_variables, state.problems = new(r.SyncVariable, r.SYNC_VARIABLES), new(r.Problem, r.MOST_PROBLEMS)
        state.spills = new(r.Spill, r.SPILL_BUCKETS * r.SPILL_WAYS)
        state.transcript.steps, state.transcript.patterns = new(r.Step, r.MOST_STEPS), new(r.Pattern, r.MOST_PATTERNS)
        state.host_block = new(r.Block)
        self._serial_nanoseconds = 1000 * settings.integer(
            "SPECULATE_AFTER_US", default=_SERIAL_US, least=0, most=1 << 40
        )
        state.floor = state.first_node = state.next_node = 1

    def hooks(self, operation: r.Operation, *, may_speculate: bool) -> structs.Hooks:
        address = self._addresses
        return structs.Hooks(
            state=operation,
            enter=address[operations.enter],
            leave=address[operations.leave],
            begin_launch=address[operations.begin],
            end_launch=address[operations.end],
            begin_block=address[operations.begin_block],
            end_block=address[operations.end_block],
            barrier=address[synchronization.open_barrier],
            block_bytes=WORD,
            is_serial=True,
            begin_batch=address[speculation.begin_batch] if may_speculate else None,
            commit_batch=address[commits.commit_batch],
            serial_nanoseconds=self._serial_nanoseconds,
        )

    def problems(self) -> list[r.Problem]:
        """In the order that they first happened."""
        table = self.state.problems
        found = (table[index] for index in range(r.MOST_PROBLEMS if self.state.problem_count else 0))
        return sorted((problem for problem in found if problem.kind), key=lambda problem: problem.order)

    def close(self) -> None:
        """Free what the detector keeps for blocks."""
        compiled(operations.drop_blocks)(self.state)
