"""An instrumented kernel, and what its site and variable numbers stand for."""

from __future__ import annotations

import ctypes
import math
from typing import NamedTuple, TypedDict

from warpglass.abi.constants import WINDOWS
from warpglass.check.native import records as r
from warpglass.check.native.language import Words
from warpglass.check.places import NOWHERE, Whereabouts, place_at
from warpglass.check.schema import Frame
from warpglass.machine.faults import user_line
from warpglass.machine.kernel import Launcher
from warpglass.machine.names import readable
from warpglass.machine.programs import Program
from warpglass.ptx import ir

WARP_FUNCTION = "<warp>"  # the name of every site that has a mask


class Notes(TypedDict):
    """What the probe keeps with the compiled kernel."""

    strings: list[str]
    frames: list[tuple[int, int, int, int, int]]  # file, line, column, function, and the calling frame or -1
    sites: list[tuple[int, int, int, str]]  # frame or -1, PTX line if there is no frame, manner, name
    variables: list[tuple[str, str, int, str, str, int]]  # as in Variable; those that origins number come first
    has_ordering: bool
    is_optimised: bool


class Variable(NamedTuple):
    symbol: str
    space: str
    size: int  # 0 for dynamic shared memory
    name: str
    file: str
    line: int


class CheckedProgram:
    def __init__(self, program: Program) -> None:
        self.number, self.entry, self.block = program.number, program.kernel, program.block
        self.notes: Notes = program.description.notes["check"]
        self.layout = program.description.program
        self.variables = [Variable(*fields) for fields in self.notes["variables"]]
        bounds = [(WINDOWS[each.space], each.size) for each in self.variables if each.space in ("shared", "local")]
        self.bounds = (ctypes.c_int64 * (2 * len(bounds)))(*(number for pair in bounds for number in pair))
        self.manners = (ctypes.c_int64 * len(self.notes["sites"]))(*(site[2] for site in self.notes["sites"]))

    @property
    def name(self) -> str:
        return readable(self.entry)

    @property
    def is_ours(self) -> bool:
        return self.entry.startswith("stream_") and not self.notes["frames"]

    @property
    def is_from_python(self) -> bool:
        return any(text.endswith(".py") for text in self.notes["strings"])

    def describe_launch(self, operation: r.Operation, launcher: Launcher) -> None:
        operation.program, operation.threads = self.number, math.prod(self.block)
        operation.grid_x, operation.grid_y = launcher.grid[:2]
        operation.has_ordering = self.notes["has_ordering"]
        operation.manners = Words(ctypes.addressof(self.manners))
        operation.variables, operation.variable_count = Words(ctypes.addressof(self.bounds)), len(self.bounds) // 2
        operation.shared_end = self.layout["shared_bytes"] + launcher.shared_bytes
        operation.dynamic_shared_bytes = launcher.shared_bytes

    def site_name(self, site: int) -> str:
        return self.notes["sites"][site][3]

    def source(self, site: int) -> ir.SourceLine | None:
        return self._line(self.notes["sites"][site][0])

    def _line(self, frame: int) -> ir.SourceLine | None:
        if frame < 0:
            return None
        (file, line, column, function, caller), strings = self.notes["frames"][frame], self.notes["strings"]
        return ir.SourceLine(strings[file], line, column, strings[function], self._line(caller))

    def locate(self, site: int) -> Whereabouts:
        return locate(self.source(site), self.entry)

    def thread_index(self, thread: int) -> list[int]:
        return unflatten(thread, *self.block[:2])


def unflatten(number: int, width: int, height: int) -> list[int]:
    return [number % width, number // width % height, number // (width * height)]


def locate(source: ir.SourceLine | None, entry: str) -> Whereabouts:
    own, calls = user_line(source), []
    while source:
        function = readable(source.function or entry)
        if function.startswith("_INTERNAL_"):  # nvcc's namespace for static functions
            function = function.partition("::")[2]
        calls.append(Frame(**place_at(source.file, source.line, source.column), function=function))
        source = source.inlined_at
    return Whereabouts(place_at(own.file, own.line, own.column) if own else NOWHERE, calls[::-1] if calls[1:] else [])
