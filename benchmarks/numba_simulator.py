"""One Numba kernel on the virtual GPU and under Numba's own simulator. Fails unless ours is 1,000 times as fast.

Both run the same launch, a tiled matrix product, each in a process of its own. Compilation is not timed.
"""

import os
import subprocess
import sys
import time

import numpy as np
from numba import config, cuda, float32

import warpglass

SIZE, TILE = 64, 16
REQUIRED_RATIO = 1000


def product(a, b, c):
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, SIZE, TILE):
        tile_a[y, x] = a[row, start + x]
        tile_b[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    c[row, column] = total


def best_seconds(launches: int) -> float:
    """Of a launch and its synchronise. On the virtual GPU the first one compiles, and so is never the best."""
    a, b = np.random.default_rng(0).random((2, SIZE, SIZE), dtype=np.float32)
    arrays = [cuda.to_device(array) for array in (a, b, np.zeros_like(a))]
    launch = cuda.jit(product)[(SIZE // TILE, SIZE // TILE), (TILE, TILE)]
    # The simulator's threads take turns, so its CPU time is the least it could take on an idle machine.
    clock = time.process_time if config.ENABLE_CUDASIM else time.perf_counter
    times = []
    for _ in range(launches):
        start = clock()
        launch(*arrays)
        cuda.synchronize()
        times.append(clock() - start)
    np.testing.assert_allclose(arrays[2].copy_to_host(), a @ b, rtol=1e-4)
    return min(times)


def in_new_process(launches: int, *, simulator: bool) -> float:
    variables = {"NUMBA_ENABLE_CUDASIM": str(int(simulator)), "NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS": "0"}
    return float(subprocess.check_output([sys.executable, __file__, str(launches)], env=os.environ | variables))


def main() -> None:
    if len(sys.argv) > 1:
        print(best_seconds(int(sys.argv[1])))
        return
    warpglass.activate()
    ours, theirs = in_new_process(200, simulator=False), in_new_process(1, simulator=True)
    print(
        f"warpglass {ours * 1e3:.3f} ms, Numba's simulator {theirs * 1e3:,.0f} ms: {theirs / ours:,.0f} times as fast"
    )
    if theirs / ours < REQUIRED_RATIO:
        sys.exit(f"that is less than {REQUIRED_RATIO:,} times")


if __name__ == "__main__":
    main()
