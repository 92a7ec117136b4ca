"""Times `warpglass batch run` on one worker and on two. Exits with 1 unless two are 1.7 times as fast.

Each time is of the whole command, the start of its cluster included. No submission's build is cached.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEAST_RATIO = 1.7
SUBMISSION = """// %s
#include <cstdio>
__global__ void count(unsigned* total) { atomicAdd(total, threadIdx.x); }
int main() {
    unsigned* total;
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    count<<<1024, 256>>>(total);
    cudaDeviceSynchronize();
    printf("%%u\\n", *total);
}
"""


def time_batch(folder: Path, submissions: int, jobs: int) -> float:
    folder.mkdir()
    for number in range(submissions):
        (folder / f"student{number}.cu").write_text(SUBMISSION % f"{folder.name} {number}")
    (folder / "expected").write_text(f"{1024 * sum(range(256))}\n")
    command = [sys.executable, "-m", "warpglass", "batch", "run", ".", "--expect=expected", f"--jobs={jobs}"]
    started = time.perf_counter()
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if ended.returncode != 0:
        sys.exit(ended.stderr)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=24)
    count = parser.parse_args().submissions
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("this benchmark needs two idle cores")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WARPGLASS_CACHE"] = f"{scratch}/cache"
        time_batch(Path(scratch, "warm-up"), 1, 1)  # builds warpglass's own libraries
        one, two = (time_batch(Path(scratch, f"jobs{jobs}"), count, jobs) for jobs in (1, 2))
    print(f"{count} submissions: {one:.1f} s on one worker, {two:.1f} s on two: {one / two:.2f} times as fast")
    sys.exit(one / two < LEAST_RATIO)


if __name__ == "__main__":
    main()
