"""What a launch asks of each resource of the device, and of whom: every figure is kept by part and by site."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from warpglass.profile.kernel_plan import Floats
from warpglass.profile.native.layout import SECTOR_BYTES
from warpglass.profile.work import Work, ratio

LATENCY = "latency"
BLOCK_STARTS = "block launch rate"


class Stage(Enum):
    """Resources of one stage serve the same instructions in step, so only the busiest of them counts."""

    CORES = auto()
    L1 = auto()
    L2 = auto()
    DRAM = auto()

    @property
    def is_per_sm(self) -> bool:
        return self in (Stage.CORES, Stage.L1)


@dataclass(frozen=True)
class Demand:
    """Nanoseconds of one multiprocessor's resource if the stage is per multiprocessor, and else of the device's."""

    name: str
    stage: Stage
    by_part: Floats | None = None
    by_site: Floats | None = None

    @property
    def total(self) -> float:
        return sum(float(share.sum()) for share in (self.by_part, self.by_site) if share is not None)


def part_executions(work: Work) -> Floats:
    return work.executions[work.plan.part_region] * work.part_scale


def demands(work: Work) -> list[Demand]:
    return [*_cores(work), *_l1(work), *_beyond_l1(work)]


def _cores(work: Work) -> list[Demand]:
    timing, units = work.shape.spec.timing, work.units
    rate = timing.rate
    issued = np.sum(list(units.values()), axis=0)
    integers = (units["alu"] + units["add"] + units["imad"]) / rate.add
    floats = (units["fp32"] + units["imad"]) / rate.fp32
    reads = work.plan.part_register_cycles * ratio(issued, work.plan.part_instructions) / timing.issue_rate
    cycles = [
        ("instruction issue", issued / timing.issue_rate),
        ("register reads", reads),
        ("integer units", units["alu"] / rate.alu),
        ("integer units", units["imad"] / rate.imad),
        ("integer units", integers),
        ("float units", floats),
        ("half units", units["fp16"] / rate.fp16),
        ("double units", units["fp64"] / rate.fp64),
        ("special function units", units["xu"] / rate.xu),
        ("tensor cores", units["tensor"] / rate.tensor),
    ]
    scale = part_executions(work) * cycle_ns(work)
    return [Demand(name, Stage.CORES, by_part=each * scale) for name, each in cycles]


def cycle_ns(work: Work) -> float:
    return 1e6 / work.shape.spec.clock_khz


def l1_cycles(work: Work) -> Floats:
    """How long each site keeps the data path of L1 and shared memory busy."""
    timing, plan, sites = work.shape.spec.timing, work.plan, work.sites
    cached = np.maximum(sites.wavefronts / timing.l1_wavefronts_per_cycle, sites.lines / timing.l1_lines_per_cycle)
    shared = sites.cost / timing.l1_wavefronts_per_cycle
    atomic = sites.cost * timing.shared_atomic_cycles
    retried = sites.passes * timing.shared_retry_cycles + atomic
    shared = np.where(plan.is_atomic, np.where(plan.is_float, retried, atomic), shared)
    return np.where(plan.is_shared, shared, cached * plan.is_off_chip)


def _l1(work: Work) -> list[Demand]:
    timing, plan, sites, ns = work.shape.spec.timing, work.plan, work.sites, cycle_ns(work)
    executions = part_executions(work) * ns
    is_read = plan.is_load & plan.is_off_chip
    reads = sites.l2_sectors * is_read / timing.port_read_sectors_per_cycle
    writes = sites.l2_sectors * ~plan.is_load / timing.port_write_sectors_per_cycle
    requests = np.maximum(sites.l2_lines / timing.port_lines_per_cycle, writes)
    return [
        Demand("shared memory and L1", Stage.L1, by_site=l1_cycles(work) * ns),
        Demand("load and store issue", Stage.L1, by_part=work.units["lsu"] * executions / timing.rate.lsu),
        Demand("texture units", Stage.L1, by_part=work.units["tex"] * executions / timing.rate.tex),
        Demand("barriers", Stage.L1, by_part=plan.part_barriers * executions * timing.barrier_cycles_per_warp),
        Demand(
            "constant cache", Stage.L1, by_site=sites.cost * plan.is_constant * timing.constant_cycles_per_address * ns
        ),
        Demand("link to L2", Stage.L1, by_site=reads * ns),
        Demand("link to L2", Stage.L1, by_site=requests * ns),
    ]


def _beyond_l1(work: Work) -> list[Demand]:
    spec, plan, sites = work.shape.spec, work.plan, work.sites
    timing = spec.timing
    reading = np.maximum(sites.l2_sectors / timing.l2_read_sectors_per_ns, sites.l2_lines / timing.l2_read_lines_per_ns)
    writing = np.maximum(
        sites.l2_sectors / timing.l2_write_sectors_per_ns, sites.l2_lines / timing.l2_write_lines_per_ns
    )
    passes = sites.passes * plan.is_off_chip
    l2 = np.select([plan.is_load, plan.is_store], [reading, writing], passes / timing.atomic_passes_per_ns)
    hot_spot = work.busiest_group_passes * timing.atomic_line_ns * passes / max(passes.sum(), 1)

    sector_ns = SECTOR_BYTES / spec.peak_bytes_per_second * 1e9
    written = sites.l2_sectors * ~plan.is_load
    written_back = work.written_back_sectors * (
        written / written.sum() if written.any() else sites.l2_sectors / max(sites.l2_sectors.sum(), 1)
    )
    dram = (sites.dram_sectors / timing.dram_read_efficiency + written_back / timing.dram_write_efficiency) * sector_ns
    return [
        Demand("L2 throughput", Stage.L2, by_site=l2 * plan.is_off_chip),
        Demand("atomic contention", Stage.L2, by_site=hot_spot),
        Demand("DRAM bandwidth", Stage.DRAM, by_site=dram),
        Demand("PCIe bandwidth", Stage.DRAM, by_site=sites.host_sectors * SECTOR_BYTES / timing.pinned_bytes_per_ns),
    ]


@dataclass(frozen=True)
class Path:
    """The nanoseconds that a block takes when nothing else competes with it."""

    by_part: Floats
    by_site: Floats
    first_wait: float  # of those, the wait for memory before anything else can start

    @property
    def total(self) -> float:
        return float(self.by_part.sum() + self.by_site.sum())


def path(work: Work) -> Path:
    timing, plan, sites, shape = work.shape.spec.timing, work.plan, work.sites, work.shape
    per_warp = cycle_ns(work) / shape.warps
    barriers = plan.part_barriers * timing.barrier_cycles_per_warp * shape.warps_per_block
    on_chip = (plan.part_cycles + barriers) * part_executions(work) * work.balance.critical_cycles

    # A warp waits for the slowest of the loads that it has in flight together.
    def chance_of_any(chances: Floats) -> Floats:
        logs = np.bincount(plan.site_wait, np.log1p(-chances.clip(0, 1 - 1e-9)), len(plan.wait_region) + 1)
        return -np.expm1(logs[:-1])

    to_l2 = ratio(sites.l2_waits, work.executions[plan.site_region])
    missing = ratio(sites.dram_sectors, sites.l2_sectors).clip(0, 1)
    to_dram = to_l2 * (1 - (1 - missing) ** np.maximum(ratio(sites.l2_lines, sites.l2_waits), 1))
    wait = chance_of_any(to_l2) * (timing.l2_cycles - timing.l1_cycles)
    wait += chance_of_any(to_dram) * (timing.dram_cycles - timing.l2_cycles)
    waited = np.append(wait * work.executions[plan.wait_region], 0)
    blame = to_l2 + to_dram + 1e-9
    stalls = waited[plan.site_wait] * blame / np.bincount(plan.site_wait, blame, len(waited))[plan.site_wait]

    replays = np.maximum(l1_cycles(work) - sites.requests, 0) * plan.is_waited_for
    by_site = stalls * work.balance.critical_stalls + replays * work.balance.critical_cycles
    first_wait = float(wait[0]) * cycle_ns(work) if len(wait) else 0.0
    return Path(on_chip * per_warp, by_site * per_warp, first_wait)
