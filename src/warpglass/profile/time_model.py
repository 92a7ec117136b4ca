"""A launch's time: its fixed cost, then its full waves, then what is left of the grid.

Each resource alone would allow some time, and so would latency. Two that are nearly as tight as each other get in
each other's way, so they combine as a soft maximum.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from warpglass.profile.demands import BLOCK_STARTS, LATENCY, Demand, Path, Stage, cycle_ns, demands, path
from warpglass.profile.shape import Shape
from warpglass.profile.work import Work

OVERHEAD = "launch overhead"
SHARPNESS = 4  # of the soft maximum


@dataclass(frozen=True)
class Prediction:
    time_us: float
    overhead_us: float
    bounds_us: dict[str, float]  # the longest first
    demands: list[Demand]
    path: Path

    @property
    def bottleneck(self) -> str:
        name, bound = next(iter(self.bounds_us.items()))
        return name if bound > self.overhead_us else OVERHEAD


def soft_maximum(times: Iterable[float]) -> float:
    return float(sum(time**SHARPNESS for time in times) ** (1 / SHARPNESS))


def with_more_blocks(work: Work, shape: Shape) -> Work:
    """The same work, shared out evenly over another grid."""
    if shape.blocks == work.shape.blocks:
        return replace(work, shape=shape)
    return replace(work, shape=shape, balance=replace(work.balance, slots=1, multiprocessors=1))


def predict(work: Work) -> Prediction:
    shape, timing = work.shape, work.shape.spec.timing
    asked, alone = demands(work), path(work)
    per_block = [(demand, demand.total / shape.blocks) for demand in asked]
    turnaround = (timing.block_turnaround_cycles + timing.warp_turnaround_cycles * shape.warps_per_block) * cycle_ns(
        work
    )
    full_waves, left_over = divmod(shape.blocks, shape.wave_blocks)
    time_ns = fill_ns = min(alone.first_wait, alone.total)
    bounds: dict[str, float] = defaultdict(float)
    for blocks, waves in ((full_waves * shape.wave_blocks, full_waves), (left_over, 1)):
        if not blocks:
            continue
        is_first = not bounds
        on_busiest_sm = math.ceil(blocks / shape.spec.multiprocessors)
        latency = (waves * (alone.total + turnaround) - is_first * turnaround) * work.balance.slots
        by_name = {LATENCY: latency, BLOCK_STARTS: blocks * timing.block_start_ns}
        by_stage: dict[Stage, float] = defaultdict(float)
        for demand, each in per_block:
            time = each * (on_busiest_sm * work.balance.multiprocessors if demand.stage.is_per_sm else blocks)
            by_name[demand.name] = max(by_name.get(demand.name, 0), time)
            by_stage[demand.stage] = max(by_stage[demand.stage], time)
        # A scheduler's only warp competes with no other, and its latency already covers its own instructions.
        rivals = on_busiest_sm / waves * shape.warps_per_block / timing.schedulers
        if rivals <= 1:
            by_stage[Stage.CORES] = 0
        time_ns += soft_maximum([max(latency - is_first * fill_ns, 0), by_name[BLOCK_STARTS], *by_stage.values()])
        for name, time in by_name.items():
            bounds[name] += time
    ordered = {name: time / 1e3 for name, time in sorted(bounds.items(), key=lambda item: -item[1]) if time > 0}
    return Prediction(timing.launch_us + time_ns / 1e3, timing.launch_us, ordered, asked, alone)
