"""The pass that makes a kernel count what it does."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from warpglass.devices.spec import Timing
from warpglass.toolchain import cache

if TYPE_CHECKING:
    from warpglass.codegen.body import Body

NOTE = "profile"  # the key of the Plan in a compiled kernel's notes


@functools.cache
def _code_identity() -> str:
    folder = Path(__file__).parent
    files = [*sorted(folder.glob("static/*.py")), folder / "native/layout.py", *sorted(folder.glob("probe*.py"))]
    return cache.digest(*(file.read_bytes() for file in files))


@dataclass(frozen=True)
class CountingProbe:
    timing: Timing
    registers: int

    @functools.cached_property
    def key(self) -> str:
        return cache.digest(_code_identity(), repr(self))

    def apply(self, body: Body) -> None:
        # A kernel that comes from the cache needs none of the compiler.
        from warpglass.profile.probe_instructions import insert_probes
        from warpglass.profile.static.planner import Planner

        planner = Planner(body, self.timing, self.registers)
        insert_probes(body, planner.places)
        body.notes[NOTE] = planner.plan
