"""The pass that makes a kernel report to the detector. Importing this does not import the compiler."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from warpglass.check.native import library
from warpglass.toolchain import cache

if TYPE_CHECKING:
    from warpglass.check.options import Traced
    from warpglass.codegen.body import Body


@dataclass(frozen=True)
class CheckProbe:
    traced: Traced | None = None

    @functools.cached_property
    def key(self) -> str:
        sources = (path.read_text() for path in sorted(Path(__file__).parent.glob("*.py")))
        return cache.digest("check", repr(self.traced), library.identity(), *sources)

    def apply(self, body: Body) -> None:
        from warpglass.check.probe.instrument import instrument

        instrument(body, self.traced)
