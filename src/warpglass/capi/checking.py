"""The process's checker, under WARPGLASS_MODE=check, and handing in what it finds."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from warpglass import settings
from warpglass.capi import process, process_stack
from warpglass.capi.shim import core
from warpglass.check import results
from warpglass.check.checker import Checker
from warpglass.check.options import Options
from warpglass.check.schema import Ending
from warpglass.check.suppressions import Suppressions

_MOST_EARLY_SAVES = 16


class ProcessCheck:
    """Results are saved as findings come too, in case the process is killed."""

    def __init__(self) -> None:
        folder = settings.run_folder()
        self._part = folder and results.new_part(folder)
        self._saves = 0
        listed = None if folder else settings.path("SUPPRESSIONS")
        self._suppressions = Suppressions([listed] if listed else [])
        self.checker = Checker(Options.from_environment(), process_stack if core.loaded() else None, self._save_early)
        self._save_early()
        process.at_end(self._hand_in)

    def _save_early(self) -> None:
        self._saves += 1
        if self._part and self._saves <= _MOST_EARLY_SAVES:
            with contextlib.suppress(OSError):  # the command may be over, and its folder gone
                results.save_part(self._part, self.checker.results(), is_final=False)

    def _hand_in(self, ending: process.Ending) -> None:
        found = self.checker.results(at_exit=ending == "exit")
        if self._part:
            with contextlib.suppress(OSError):
                results.save_part(self._part, found, is_final=True)
        else:
            self._print(found, Ending(how=ending, status=None, signal=None))

    def _print(self, found: results.Results, ending: Ending) -> None:
        """No `warpglass check` is there to do it."""
        from rich.console import Console

        from warpglass.report import findings_text

        command = os.fsdecode(Path("/proc/self/cmdline").read_bytes()).rstrip("\0").split("\0")
        report = results.make_report([found], command, settings.device(), ending, self._suppressions)
        findings_text.render(report, Console(stderr=True))
        if report["findings"] and core.loaded():
            core.library().wg_set_outcome(1)
