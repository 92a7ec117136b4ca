"""What a small launch and its synchronise cost through the Python API.

    python benchmarks/python_launch.py [--hardware]

Exits with 1 if the median is over the budget.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

import warpglass as wg

BUDGET_US = 50
ROUNDS = 200
CALLS_A_ROUND = 50
SOURCE = """
__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
"""


def round_times_us(call: Callable[[], None], settle: Callable[[], None]) -> list[float]:
    """The mean time of a call, in each round."""
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(CALLS_A_ROUND):
            call()
        times.append((time.perf_counter() - start) / CALLS_A_ROUND * 1e6)
        settle()
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hardware", action="store_true", help="measure a real GPU instead")
    gpu = wg.Device.hardware() if parser.parse_args().hardware else wg.Device()
    module = gpu.compile(SOURCE)
    x, y = gpu.array([1] * 256, "f4"), gpu.zeros(256)

    def launch() -> None:
        module.saxpy[1, 256](256, 1.0, x, y)

    def launch_and_synchronise() -> None:
        launch()
        gpu.synchronize()

    launch_and_synchronise()
    alone = round_times_us(launch, gpu.synchronize)
    both = round_times_us(launch_and_synchronise, gpu.synchronize)
    if y[255] != 1 + 2 * ROUNDS * CALLS_A_ROUND:
        sys.exit("some launches did not run")
    for name, times in (("launch", alone), ("launch and synchronise", both)):
        print(f"{name:24} median {statistics.median(times):5.1f} µs   best {min(times):5.1f} µs")
    print(f"{statistics.median(both) / BUDGET_US:.2f} of the {BUDGET_US} µs budget, on {gpu!r}")
    return int(statistics.median(both) > BUDGET_US)


if __name__ == "__main__":
    sys.exit(main())
