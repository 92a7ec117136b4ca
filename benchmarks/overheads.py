"""What warpglass costs besides its kernels: starting, launching, compiling and memory. Uses a fresh cache."""

import os
import shutil
import tempfile
from pathlib import Path

from measuring import HERE, heading, measure, warpglass

from warpglass.toolchain import installation

PROGRAMS, EXAMPLES = HERE / "programs", HERE.parent / "examples"
MEGABYTE = 1 << 20


def show(what: str, figure: float, unit: str, target: float | None = None) -> None:
    print(f"{what:58}{figure:9.2f} {unit:3}" + (f" (target: under {target:g})" if target else ""), flush=True)


def starting(folder: Path) -> None:
    source = Path(shutil.copy(EXAMPLES / "saxpy.cu", folder))
    shutil.copy(EXAMPLES / "check.h", folder)
    show("saxpy, with an empty cache", warpglass(source).seconds, "s")
    show("saxpy again, unchanged", min(warpglass(source).seconds for _ in range(3)), "s", 1)
    edited, alone = [], []
    for number in range(3):
        source.write_text(source.read_text().replace("if (i < n)", f"if (i != -{number + 7}) if (i < n)"))
        edited.append(warpglass(source).seconds)
        nvcc = (installation.program("nvcc"), "-arch=sm_90", f"-L{installation.program('nvcc').parent.parent / 'lib'}")
        alone.append(measure(*nvcc, source, "-o", folder / "alone").seconds)
    show("nvcc alone, building saxpy", min(alone), "s")
    show("saxpy with its kernel edited, beyond that", min(edited) - min(alone), "s", 0.7)


def main() -> None:
    heading("Overheads")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WARPGLASS_CACHE"] = os.path.join(folder, "cache")
        starting(Path(folder))
        program = PROGRAMS / "overheads.cu"
        show("a small launch and its synchronise", 1e6 * warpglass(program).figure("seconds"), "µs", 20)
        for blocks in (100_000, 1_000_000):
            run = warpglass(program, str(blocks))
            allocated = run.figure("allocated")
            what = f"peak memory beyond the {allocated / MEGABYTE:.0f} MiB of {blocks:,} blocks"
            show(what, (run.peak_bytes - allocated) / MEGABYTE, "MiB", 200)
        first, second = (warpglass(PROGRAMS / "thrust_sort.cu") for _ in range(2))
        show("Thrust sort, first run, in our compiler", first.figure("compiling"), "s", 10)
        show("Thrust sort, second run, in our compiler", second.figure("compiling"), "s", 0.5)
        show("Thrust sort of a million keys itself", second.figure("sorting"), "s")


if __name__ == "__main__":
    main()
