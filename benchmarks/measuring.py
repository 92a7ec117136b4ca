"""Running commands for the benchmarks, and printing what was measured."""

from __future__ import annotations

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
WARPGLASS = Path(sys.executable).with_name("warpglass")


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_bytes: int  # of the largest process

    def figure(self, name: str) -> float:
        """From a printed line `name value`."""
        found = re.search(rf"^{name} (\S+)", self.output, flags=re.M)
        if found is None:
            sys.exit(f"no `{name}` among:\n{self.output}")
        return float(found[1])


def measure(*command: str | Path, env: Mapping[str, str] | None = None) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, env={**os.environ, **(env or {})})
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}")
        output.seek(0)
        return Run(output.read(), seconds, 1024 * usage.ru_maxrss)


def warpglass(source: Path, *arguments: str, env: Mapping[str, str] | None = None) -> Run:
    return measure(WARPGLASS, "run", source, "--", *arguments, env=env)


def heading(title: str) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    print(f"\n{title} ({len(os.sched_getaffinity(0))} cores of {processor})", flush=True)
