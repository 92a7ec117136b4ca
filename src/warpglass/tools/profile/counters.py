"""The metrics of a launch, and of each of its source lines."""

from __future__ import annotations

import numpy as np

from warpglass.tools.profile import metrics
from warpglass.tools.profile.counting.kernel_plan import Floats
from warpglass.tools.profile.counting.layout import SECTOR_BYTES
from warpglass.tools.profile.counting.recorder import Measurement
from warpglass.tools.profile.schema import Metrics
from warpglass.tools.profile.timing.demands import BLOCK_STARTS, LATENCY
from warpglass.tools.profile.timing.time_model import SHARPNESS, Prediction, turnaround_ns
from warpglass.tools.profile.timing.work import Work

# The share of each unit's instructions that each of NVIDIA's pipes runs.
PIPE_UNITS = {
    "alu": {"alu": 1.0, "add": 0.5},
    "fma": {"fp32": 1.0, "imad": 1.0, "add": 0.5},
    "cbu": {"branch": 1.0},
}


def by_line(work: Work, measured: Measurement) -> dict[str, Floats]:
    """Every metric that adds up, with a value for each of the plan's lines."""
    plan, sites, count = work.plan, work.sites, len(work.plan.lines)

    def of_parts(values: Floats, per_region: Floats = work.executions) -> Floats:
        return np.bincount(plan.part_line, values * per_region[plan.part_region], count).astype(float)

    def of_sites(values: Floats) -> Floats:
        return np.bincount(plan.site_line, values, count).astype(float)

    def of_events(values: Floats) -> Floats:
        return np.bincount(plan.event_line, values * work.executions[plan.event_region], count).astype(float)

    is_source = plan.is_bulk & plan.is_load & (plan.site_event >= 0)
    branch_lines = np.array([branch["line"] for branch in plan.branches], int)
    branch_regions = np.array([branch["region"] for branch in plan.branches], int)
    is_global, is_texture = (plan.space == "global") & ~plan.is_bulk, plan.space == "texture"
    is_shared = plan.is_shared & np.isin(plan.operation, list(metrics.OPERATIONS))
    values = {
        metrics.INSTRUCTIONS: of_parts(plan.part_instructions),
        metrics.THREAD_INSTRUCTIONS: of_parts(plan.part_instructions, work.lanes),
        metrics.BRANCHES: np.bincount(branch_lines, work.executions[branch_regions], count).astype(float),
        metrics.DIVERGENT_BRANCHES: np.bincount(branch_lines, measured.divergent, count).astype(float),
        metrics.BARRIERS: of_parts(plan.part_barriers),
        metrics.SHARED_REQUESTS: of_sites(sites.requests * is_shared),
        metrics.EXCESS_SECTORS: of_sites((sites.cost - sites.ideal) * is_global),
        metrics.ATOMIC_CONFLICTS: of_sites(sites.conflicts),
        metrics.CONSTANT_REQUESTS: of_sites(sites.cost * plan.is_constant),
        metrics.CONSTANT_MISSES: of_sites(sites.l2_sectors * plan.is_constant),
        metrics.TEXTURE_REQUESTS: of_sites(sites.requests * is_texture),
        metrics.TEXTURE_SECTORS: of_sites(sites.cost * is_texture),
        metrics.L2_READ_SECTORS: of_sites(sites.l2_sectors * (plan.is_load & plan.is_off_chip)),
        metrics.L2_WRITE_SECTORS: of_sites(sites.l2_sectors * plan.is_store),
        metrics.L2_ATOMIC_SECTORS: of_sites(sites.l2_sectors * plan.is_atomic),
        metrics.BULK_COPIES: of_sites(sites.deliveries * is_source),
        metrics.BULK_BYTES: of_sites(sites.delivered_bytes * is_source),
        metrics.REMOTE_SECTORS: of_sites(sites.remote_sectors),
        metrics.MBARRIER_WAITS: of_events(np.array([event["kind"] == "mbarrier wait" for event in plan.events], float)),
        metrics.PRODUCTS: of_events(np.sign(plan.product_columns)),
        metrics.PRODUCT_BYTES: of_events(plan.operand_bytes),
        metrics.DRAM_READ: of_sites(sites.dram_sectors * SECTOR_BYTES),
    }
    for pipe in metrics.PIPES:
        shares = PIPE_UNITS.get(pipe, {pipe: 1.0})
        values[metrics.pipe(pipe)] = of_parts(np.sum([work.units[unit] * shares[unit] for unit in shares], axis=0))
    for operation in metrics.OPERATIONS:
        chosen = plan.operation == operation
        for space in ("global",) if operation == "atom" else ("global", "local"):
            through_l1 = chosen & (plan.space == space) & ~plan.is_bulk
            values[metrics.requests(space, operation)] = of_sites(sites.requests * through_l1)
            values[metrics.sectors(space, operation)] = of_sites(sites.cost * through_l1)
        chosen &= plan.is_shared
        values[metrics.shared_instructions(operation)] = of_sites(sites.issued * chosen)
        values[metrics.wavefronts(operation)] = of_sites(sites.cost * chosen)
        values[metrics.bank_conflicts(operation)] = of_sites((sites.cost - sites.ideal) * chosen)
    return values


def line_metrics(values: dict[str, Floats], line: int) -> Metrics:
    found: Metrics = {name: count for name, each in values.items() if (count := round(each[line]))}
    if found.get(metrics.INSTRUCTIONS):
        found[metrics.ACTIVE_LANES] = _quotient(
            values[metrics.THREAD_INSTRUCTIONS][line], values[metrics.INSTRUCTIONS][line]
        )
    return found


def launch_metrics(work: Work, measured: Measurement, values: dict[str, Floats], prediction: Prediction) -> Metrics:
    plan, shape, sites = work.plan, work.shape, work.sites
    found: Metrics = {name: round(each.sum()) for name, each in values.items()}
    traced = measured.sites
    hit_shares = 1 - traced["missed_sectors"] / np.maximum(traced["traced_sectors"], 1)
    sectors = sites.cost * plan.is_off_chip
    l2_reads = found[metrics.L2_READ_SECTORS]
    l2_misses = min(float(sites.dram_sectors[plan.is_load].sum()), l2_reads)
    found |= {
        metrics.TIME: round(1e3 * prediction.time_us),
        metrics.ACTIVE_LANES: _quotient(values[metrics.THREAD_INSTRUCTIONS].sum(), values[metrics.INSTRUCTIONS].sum()),
        metrics.HOTTEST_ATOMIC: round(work.busiest_line_passes),
        metrics.L1_HIT_RATE: _quotient(100 * (sectors * hit_shares)[traced["traced_sectors"] > 0].sum(), sectors.sum()),
        metrics.L1_BYTES: shape.l1_bytes,
        metrics.SHARED_CONFIG: shape.shared_carveout,
        metrics.L2_HIT_RATE: _quotient(100 * (l2_reads - l2_misses), l2_reads),
        metrics.DRAM_WRITE: round(work.written_back_sectors * SECTOR_BYTES),
        metrics.ACHIEVED_OCCUPANCY: _quotient(100 * achieved_warps(work, prediction), shape.spec.max_warps_per_sm),
        metrics.REGISTERS: shape.registers,
        metrics.WAVES: round(shape.waves, 3),
    }
    return {name: found[name] for name in metrics.DESCRIPTIONS}


def achieved_warps(work: Work, prediction: Prediction) -> float:
    """On a multiprocessor, averaged over the time for which it has any."""
    shape = work.shape
    resident = shape.blocks / min(shape.blocks, shape.spec.multiprocessors) / (shape.mean_rounds * work.balance.busy)
    # Slots stand empty between blocks, and for longer when blocks end faster than new ones can start.
    others = max(time for name, time in prediction.bounds_us.items() if name != BLOCK_STARTS)
    filled = min(1, others / prediction.bounds_us[BLOCK_STARTS]) if shape.waves > 1 else 1
    gaps_us = max(shape.waves - 1, 0) * turnaround_ns(work) / 1e3
    filled = min(filled, 1 - gaps_us / (prediction.time_us - prediction.overhead_us))
    return resident * shape.warps_per_block * work.balance.lifetime * filled


def time_by_line(work: Work, prediction: Prediction) -> Floats:
    """Each resource answers for its weight in the soft maximum, and shares that out by what each line asks of it."""
    plan, count = work.plan, len(work.plan.lines)
    shares = np.zeros(count)
    tightest = {each.stage: each for each in sorted(prediction.demands, key=lambda demand: demand.total)}
    askers = [(each.name, each.by_part, each.by_site, each.by_event) for each in tightest.values()]
    for name, by_part, by_site, by_event in [
        *askers,
        (LATENCY, prediction.path.by_part, prediction.path.by_site, None),
    ]:
        asked = np.zeros(count)
        for lines, values in ((plan.part_line, by_part), (plan.site_line, by_site), (plan.event_line, by_event)):
            if values is not None:
                asked += np.bincount(lines, values, count)
        if asked.any():
            shares += prediction.bounds_us.get(name, 0) ** SHARPNESS * asked / asked.sum()
    return shares * (prediction.time_us - prediction.overhead_us) / (shares.sum() or 1)


def _quotient(part: float, whole: float) -> float:
    return round(float(part / whole), 3) if whole else 0.0
