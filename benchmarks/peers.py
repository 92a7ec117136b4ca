"""Kernel time beside PoCL and Intel's OpenCL runtime, on the programs in speed/.

usage: peers.py [PROGRAM...]

The peers come from conda-forge, so the first run needs `micromamba` on PATH.
"""

import math
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import HERE, heading, measure, warpglass

PEERS = {"pocl": "pocl>=7", "intel": "intel-opencl-rt"}
ROUNDS = 2


def peer_python(name: str) -> Path:
    """Each peer has an environment of its own, since together they resolve to an old PoCL."""
    home = Path(tempfile.gettempdir(), "warpglass-peers", name)
    if not (home / "bin" / "python").exists():
        if not shutil.which("micromamba"):
            sys.exit("the peers are installed with micromamba, which is not on PATH; see https://mamba.readthedocs.io")
        packages = (PEERS[name], "pyopencl", "numpy")
        subprocess.run(["micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", *packages], check=True)
    return home / "bin" / "python"


def best_times(source: Path) -> dict[str, float]:
    """The runtimes take turns, so that all meet the same machine. A wrong answer ends the benchmark."""
    checksum = float(source.with_suffix(".out").read_text().split()[-1])
    best: dict[str, float] = {}
    for name in [*PEERS, "warpglass"] * ROUNDS:
        if name in PEERS:
            run = measure(
                peer_python(name), source.with_name("run_opencl.py"), source.with_suffix(".cl"), "--platform", name
            )
        else:
            run = warpglass(source)
        if not math.isclose(run.figure("checksum"), checksum, rel_tol=1e-3):
            sys.exit(f"{source.stem}: {name} gave the checksum {run.figure('checksum')}, and the GPU {checksum}")
        best[name] = min(run.figure("seconds"), best.get(name, math.inf))
    return best


def main(names: list[str]) -> None:
    heading("Kernel time in ms, and the faster peer's divided by ours")
    print(f"{'':16}{'PoCL':>9}{'Intel':>9}{'warpglass':>11}{'ratio':>8}")
    ratios = []
    for source in [HERE / "speed" / f"{name}.cu" for name in names] or sorted((HERE / "speed").glob("*.cu")):
        pocl, intel, ours = (1e3 * seconds for seconds in best_times(source).values())
        ratios.append(min(pocl, intel) / ours)
        print(f"{source.stem:16}{pocl:9.1f}{intel:9.1f}{ours:11.1f}{ratios[-1]:8.2f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
