"""Measures every kernel of an unchanged program on a real GPU, with CUPTI's activity records."""

from __future__ import annotations

import collections
from pathlib import Path

from warpglass.errors import WarpglassError
from warpglass.toolchain import installation, native


def environment() -> dict[str, str]:
    """What makes each process leave its timings in the run's folder."""
    root = installation.root()
    cupti = root / "lib" / "libcupti.so.13"
    if not cupti.exists():
        raise WarpglassError("measuring kernels needs CUPTI; run `pip install 'cuda-toolkit[cupti]==13.0.*'`")
    source = Path(__file__).with_name("timer.c").read_text()
    flags = [f"-I{root / 'include'}", str(cupti), "-Xlinker", f"-rpath={cupti.parent}"]
    return {"CUDA_INJECTION64_PATH": str(native.shared_library("libwarpglass-timer.so", {"timer.c": source}, flags))}


def measured_us(folder: Path) -> dict[str, list[float]] | None:
    """The time of every launch, by its kernel's PTX name. None if no process could be measured."""
    files = sorted(folder.glob("*.timings"))
    times = collections.defaultdict(list)
    for file in files:
        for line in file.read_text(errors="replace").split("\n")[:-1]:  # the last is empty, or was cut short
            nanoseconds, _, kernel = line.partition(" ")
            times[kernel].append(int(nanoseconds) / 1000)
    return dict(times) if files else None
