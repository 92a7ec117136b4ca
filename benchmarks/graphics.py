"""Times the graphics pipeline beside llvmpipe, and at ten times the triangles. Exits with 1 if a goal is missed.

python benchmarks/graphics.py [--hardware] [--pictures FOLDER]
"""

import argparse
import contextlib
import statistics
import sys
import time
from pathlib import Path

from PIL import Image

import warpglass as wg

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import llvmpipe, scenes

SIZE = (1280, 720)
TRIANGLES = 100_000
FRAMES = 15
MOST_TIMES_LLVMPIPE = 3
MOST_HARDWARE_MS = 2


def frame_ms(drawings):
    """The median time of each to clear, draw and wait. They take turns, so that other load falls on all alike."""
    times = [[] for _ in drawings]
    for _ in range(FRAMES + 1):
        for drawing, taken in zip(drawings, times, strict=True):
            start = time.perf_counter()
            drawing.draw()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken[1:]) for taken in times]  # the first frame compiles


def goal(name, value, most):
    print(f"  {name}: {value:.2f} (goal: at most {most}){'' if value <= most else '  MISSED'}")
    return value <= most


def against_llvmpipe(gpu, shader, pictures):
    scene = scenes.knot(TRIANGLES, shader, SIZE)
    drawings = [scenes.Drawing(gpu, scene)]
    with contextlib.suppress(*([llvmpipe.MissingError] if gpu.is_hardware else [])):
        drawings.append(llvmpipe.Drawing(scene))
    ours, *theirs = frame_ms(drawings)
    print(f"{shader}, {len(scene.indices):,} triangles: {ours:.2f} ms", *(f"(llvmpipe {ms:.2f} ms)" for ms in theirs))
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        Image.fromarray(drawings[0].picture()).save(pictures / f"{shader}.png")
    if gpu.is_hardware:
        return goal("milliseconds", ours, MOST_HARDWARE_MS)
    return goal("times llvmpipe", ours / theirs[0], MOST_TIMES_LLVMPIPE)


def growth(gpu):
    drawings, sizes = [], []
    for triangles in (TRIANGLES, 10 * TRIANGLES):
        scenes.pipeline_for.cache_clear()  # so that each has its own working memory
        drawings.append(scenes.Drawing(gpu, scenes.knot(triangles, "phong", SIZE)))
    times = frame_ms(drawings)
    for drawing, ms in zip(drawings, times, strict=True):
        sizes.append(drawing.pipeline.working_bytes)
        print(
            f"phong, {drawing.mesh.primitive_count:,} triangles: {ms:.2f} ms, {sizes[-1] / 1e6:.1f} MB between stages"
        )
    return [goal("growth of time", times[1] / times[0], 10), goal("growth of memory", sizes[1] / sizes[0], 10)]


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
