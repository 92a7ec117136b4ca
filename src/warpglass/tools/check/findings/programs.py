"""An instrumented kernel, and what its site and variable numbers stand for."""

from __future__ import annotations

import math

from warpglass.abi.constants import SHARED_START, WINDOWS
from warpglass.debuginfo.names import readable, without_static_namespace
from warpglass.debuginfo.ownership import user_line
from warpglass.machine.launch.config import LaunchConfig
from warpglass.machine.launch.programs import Program
from warpglass.native.buffers import Buffers
from warpglass.ptx import ir
from warpglass.tools.check.algorithms import computes_with_structs
from warpglass.tools.check.checks.warp_mask import WARP_FUNCTION
from warpglass.tools.check.detector import records as r
from warpglass.tools.check.findings.locations import NOWHERE, Location, place_at
from warpglass.tools.check.probe.notes import Notes, Variable
from warpglass.tools.check.schema import Frame


class CheckedProgram:
    def __init__(self, program: Program, *, is_ours: bool, python_launches: bool) -> None:
        self.is_ours, self._python_launches = is_ours, python_launches
        self.number, self.entry, self.block = program.number, program.kernel, program.block
        self.notes: Notes = program.description.notes["check"]
        self.layout = program.description.program
        self.variables = [Variable(*fields) for fields in self.notes["variables"]]
        self._buffers = Buffers()
        self.site_flags = self._buffers.words([site[2] for site in self.notes["sites"]])
        self.numbered = [each for each in self.variables if each.space in ("shared", "local")]  # by origins
        self._declared = self._buffers.new(r.Declared, len(self.numbered))
        for index, each in enumerate(self.numbered):
            record = self._declared[index]
            record.window, record.size = WINDOWS[each.space], each.size
            record.first_site, record.end_site = each.first_site, each.end_site

    @property
    def name(self) -> str:
        return readable(self.entry)

    @property
    def is_from_python(self) -> bool:
        return any(text.endswith(".py") for text in self.notes["strings"])

    @property
    def is_users(self) -> bool:
        """The user's kernels are compiled with lines under a Python client, and the client's own are not."""
        return not self.is_ours and (bool(self.notes["frames"]) or not self._python_launches)

    def has_access(self, flags: int) -> bool:
        """Whether one of its accesses has any of these flags."""
        return any(site[2] & flags for site in self.notes["sites"])

    def describe_launch(self, operation: r.Operation, config: LaunchConfig) -> None:
        operation.program, operation.threads = self.number, math.prod(self.block)
        operation.grid_x, operation.grid_y = config.grid[:2]
        operation.has_async = self.notes["has_async"] or math.prod(config.cluster or ()) > 1
        operation.has_ordering = self.notes["has_ordering"] or operation.has_async or config.is_dependent
        operation.is_dependent, operation.has_struct_input = config.is_dependent, computes_with_structs(self.entry)
        operation.has_products, operation.has_system_fence = self.notes["has_products"], self.notes["has_system_fence"]
        operation.has_copies, operation.writes_anywhere = self.notes["has_copies"], self.notes["writes_anywhere"]
        operation.is_plain = not (operation.has_ordering or self.layout["has_polls"])
        operation.site_flags, operation.is_optimised = self.site_flags, self.notes["is_optimised"]
        operation.variables = self._declared
        operation.variable_count = len(self.numbered)
        operation.shared_start = 0 if self.notes["uses_reserved_shared"] else SHARED_START
        operation.shared_end = self.layout["shared_bytes"] + config.shared_bytes
        operation.dynamic_shared_bytes = config.shared_bytes

    def site_name(self, site: int) -> str:
        return self.notes["sites"][site][3]

    def has_warp_function_at(self, source: ir.SourceLine | None) -> bool:
        frames = (frame for frame, _, _, name in self.notes["sites"] if name == WARP_FUNCTION)
        return source is not None and source in map(self._line, frames)

    def source(self, site: int) -> ir.SourceLine | None:
        return self._line(self.notes["sites"][site][0])

    def _line(self, frame: int) -> ir.SourceLine | None:
        if frame < 0:
            return None
        (file, line, column, function, caller), strings = self.notes["frames"][frame], self.notes["strings"]
        return ir.SourceLine(strings[file], line, column, strings[function], self._line(caller))

    def locate(self, site: int) -> Location:
        return locate(self.source(site), self.entry)

    def thread_index(self, thread: int) -> list[int]:
        return unflatten(thread, *self.block[:2])


def unflatten(number: int, width: int, height: int) -> list[int]:
    return [number % width, number // width % height, number // (width * height)]


def locate(source: ir.SourceLine | None, entry: str) -> Location:
    own, calls = user_line(source), []
    while source:
        function = without_static_namespace(readable(source.function or entry))
        calls.append(Frame(**place_at(source.file, source.line, source.column), function=function))
        source = source.inlined_at
    return Location(place_at(own.file, own.line, own.column) if own else NOWHERE, calls[::-1] if calls[1:] else [])
