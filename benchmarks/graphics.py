"""Times the graphics pipeline beside llvmpipe, and at ten times the triangles. Exits with 1 if a goal is missed.

python benchmarks/graphics.py [--hardware] [--pictures FOLDER]
"""

import argparse
import contextlib
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

import warpglass as wg

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import llvmpipe, scenes

SIZE = (1280, 720)
TRIANGLES = 100_000
FRAMES = 15
MOST_TIMES_LLVMPIPE = 3
MOST_HARDWARE_MS = 2


class Time(NamedTuple):
    wall_ms: float
    cpu_ms: float  # of all threads; other load on the machine changes this less

    def __str__(self):
        return f"{self.wall_ms:.2f} ms ({self.cpu_ms:.1f} ms of CPU)"


def frame_times(drawings):
    """The median time of each to clear, draw and wait. They take turns, so that other load falls on all alike."""
    frames = [[] for _ in drawings]
    for _ in range(FRAMES + 1):
        for drawing, taken in zip(drawings, frames, strict=True):
            wall, cpu = time.perf_counter(), time.process_time()
            drawing.draw()
            taken.append((time.perf_counter() - wall, time.process_time() - cpu))
    return [Time(*(1000 * np.median(taken[1:], axis=0))) for taken in frames]  # the first frame compiles


def goal(name, value, most):
    print(f"  {name}: {value:.2f} (goal: at most {most}){'' if value <= most else '  MISSED'}")
    return value <= most


def against_llvmpipe(gpu, shader, pictures):
    scene = scenes.knot(TRIANGLES, shader, SIZE)
    drawings = [scenes.Drawing(gpu, scene)]
    with contextlib.suppress(*([llvmpipe.MissingError] if gpu.is_hardware else [])):
        drawings.append(llvmpipe.Drawing(scene))
    ours, *theirs = frame_times(drawings)
    print(f"{shader}, {len(scene.indices):,} triangles: {ours}", *(f"llvmpipe: {other}" for other in theirs), sep="; ")
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        Image.fromarray(drawings[0].picture()).save(pictures / f"{shader}.png")
    if gpu.is_hardware:
        return goal("milliseconds", ours.wall_ms, MOST_HARDWARE_MS)
    return goal("times llvmpipe", ours.wall_ms / theirs[0].wall_ms, MOST_TIMES_LLVMPIPE)


def growth(gpu):
    drawings, sizes = [], []
    for triangles in (TRIANGLES, 10 * TRIANGLES):
        scenes.pipeline_for.cache_clear()  # so that each has its own working memory
        drawings.append(scenes.Drawing(gpu, scenes.knot(triangles, "phong", SIZE)))
    times = frame_times(drawings)
    for drawing, taken in zip(drawings, times, strict=True):
        sizes.append(drawing.pipeline.working_bytes)
        print(f"phong, {drawing.mesh.primitive_count:,} triangles: {taken}, {sizes[-1] / 1e6:.1f} MB between stages")
    slowdown = times[1].wall_ms / times[0].wall_ms
    return [goal("growth of time", slowdown, 10), goal("growth of memory", sizes[1] / sizes[0], 10)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hardware", action="store_true", help="use a real GPU")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="save what was drawn")
    options = parser.parse_args()
    gpu = wg.Device.hardware() if options.hardware else wg.Device()
    print(gpu)
    met = [against_llvmpipe(gpu, shader, options.pictures) for shader in ("flat", "phong", "textured")]
    return 0 if all(met + growth(gpu)) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (llvmpipe.MissingError, wg.WarpglassError) as error:
        sys.exit(f"graphics.py: {error}")
