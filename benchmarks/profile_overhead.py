"""How much longer kernels take under `warpglass profile` than under `run`, and what a long run costs.

usage: profile_overhead.py [PROGRAM...]      names from speed/, or "launches"
"""

from __future__ import annotations

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
WARPGLASS = [sys.executable, "-m", "warpglass"]


def kernel_seconds(command: str, source: Path, *options: str) -> float:
    """The program's own best time, which under `profile` covers the cache and time models too."""
    printed = subprocess.run([*WARPGLASS, command, source, *options], check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"^seconds (\S+)", printed, re.MULTILINE)[0])


def long_run(launches: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page, report = Path(folder, "profile.html"), Path(folder, "profile.json")
        command = [*WARPGLASS, "profile", HERE / "programs/many_launches.cu", "--html", page, "--json", report]
        subprocess.run([*command, "--", "1"], check=True, capture_output=True)  # builds it
        start = time.perf_counter()
        process = subprocess.Popen([*command, "--", str(launches)], stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            sys.exit(f"the profile of {launches} launches failed")
        sizes = f"HTML {page.stat().st_size / 1e6:.1f} MB, JSON {report.stat().st_size / 1e6:.1f} MB"
        seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1e3
        print(f"{launches:7,} launches: {seconds:5.1f} s, peak {megabytes:.0f} MB, {sizes}")


def main(names: list[str]) -> None:
    ratios = []
    for source in sorted((HERE / "speed").glob("*.cu")):
        if not names or source.stem in names:
            plain, profiled = kernel_seconds("run", source), kernel_seconds("profile", source, "--clock", "real")
            ratios.append(profiled / plain)
            print(
                f"{source.stem:16} run {1e3 * plain:7.1f} ms, profile {1e3 * profiled:7.1f} ms, {ratios[-1]:4.1f}x",
                flush=True,
            )
    if ratios:
        print(f"geometric mean {statistics.geometric_mean(ratios):.1f}x, worst {max(ratios):.1f}x")
    if not names or "launches" in names:
        for launches in (10_000, 100_000):
            long_run(launches)


if __name__ == "__main__":
    main(sys.argv[1:])
