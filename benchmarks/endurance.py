"""Whether a process grows as it launches kernels, and makes and drops allocations, streams and events.

    python benchmarks/endurance.py [--rounds N]

Exits with 1 if it does. Memory is taken two ways: a leak can hide in pages that are resident already, and Python's
small objects do not come from malloc.
"""

import argparse
import ctypes
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from measuring import HERE, heading, warpglass

import warpglass as wg

# The least that can be leaked is 32 bytes a round. Some more is allowed once, for garbage and a fragmented heap.
MOST_BYTES_A_ROUND = 8
MOST_MALLOC_BYTES_ONCE = 160 << 10
MOST_RESIDENT_BYTES_ONCE = 640 << 10
ROUNDS_IN_FLIGHT = 25
PTX = """.version 8.0 .target sm_75 .address_size 64
.entry count(.param .u64 counted) {
    .reg .u64 %address;
    ld.param.u64 %address, [counted];
    red.global.add.u32 [%address], 1;
}"""


class Growth(NamedTuple):
    work: str
    rounds: int
    resident_bytes: int
    malloc_bytes: int
    descriptors: int
    threads: int

    def is_leak(self) -> bool:
        excess = max(self.resident_bytes - MOST_RESIDENT_BYTES_ONCE, self.malloc_bytes - MOST_MALLOC_BYTES_ONCE)
        return excess > MOST_BYTES_A_ROUND * self.rounds or max(self.descriptors, self.threads) > 0


class MallocInfo(ctypes.Structure):
    _fields_ = (("words", ctypes.c_size_t * 10),)


def usage() -> list[int]:
    mallinfo2 = ctypes.CFUNCTYPE(MallocInfo)(("mallinfo2", ctypes.pythonapi))
    _, _, _, _, mapped, _, _, in_use, _, _ = mallinfo2().words
    kilobytes = re.findall(r"Anonymous: +(\d+)", Path("/proc/self/smaps_rollup").read_text())[0]
    return [1024 * int(kilobytes), mapped + in_use, *(len(os.listdir(f"/proc/self/{name}")) for name in ("fd", "task"))]


def through_c(rounds: int) -> Iterator[Growth]:
    for line in warpglass(HERE / "programs" / "endurance.cu", str(rounds)).output.splitlines():
        work, *figures = line.split()
        yield Growth(f"C, {work}", *map(int, figures))


def through_python(rounds: int) -> Iterator[Growth]:
    gpu = wg.Device()
    count, counted, other = gpu.compile(PTX).count, gpu.zeros(1, "i4"), gpu.stream()

    def usage_after(times: int, work: Callable[[int], object]) -> list[int]:
        for number in range(times):
            work(number)
            if number % ROUNDS_IN_FLIGHT == 0:
                gpu.synchronize()
        gpu.synchronize()
        return usage()

    kinds: dict[str, Callable[[int], object]] = {
        "launches": lambda _: count[1, 1](counted),
        "allocations": lambda number: gpu.zeros(1 + number % 97 * 43),
        "streams": lambda _: count[1, 1, 0, gpu.stream()](counted),
        "events": lambda _: (count[1, 1](counted), other.wait_for(gpu.record())),
    }
    for name, work in kinds.items():
        before, after = usage_after(rounds // 10, work), usage_after(rounds, work)
        yield Growth(f"Python, {name}", rounds, *(new - old for old, new in zip(before, after, strict=True)))
    if counted[0] != 3 * (rounds // 10 + rounds):
        sys.exit("some launches did not run")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=100_000, help="of each kind of work")
    rounds = parser.parse_args().rounds
    os.environ["WARPGLASS_THREADS"] = "2"  # Each worker takes some memory when it first gets a block, however late.
    heading("Growth")
    print(f"{'':20}{'rounds':>9}{'resident KiB':>14}{'malloc KiB':>12}{'descriptors':>13}{'threads':>9}")
    leaks = 0
    for growth in (growth for through in (through_c, through_python) for growth in through(rounds)):
        work, done, resident, malloc, descriptors, threads = growth
        row = f"{work:20}{done:9,}{resident / 1024:14,.0f}{malloc / 1024:12,.0f}{descriptors:13}{threads:9}"
        print(row + "  leaks" * growth.is_leak(), flush=True)
        leaks += growth.is_leak()
    return int(leaks > 0)


if __name__ == "__main__":
    sys.exit(main())
