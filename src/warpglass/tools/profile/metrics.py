"""The counters' names, which are NVIDIA's wherever NVIDIA has one, and what each means."""

from __future__ import annotations

TIME = "gpu__time_duration.sum"
INSTRUCTIONS = "smsp__inst_executed.sum"
THREAD_INSTRUCTIONS = "smsp__thread_inst_executed.sum"
ACTIVE_LANES = "smsp__thread_inst_executed_per_inst_executed.ratio"
BRANCHES = "smsp__sass_branch_targets.sum"
DIVERGENT_BRANCHES = "smsp__sass_branch_targets_threads_divergent.sum"
BARRIERS = "warpglass__barriers.sum"
ATOMIC_CONFLICTS = "warpglass__atomic_lane_conflicts.sum"
HOTTEST_ATOMIC = "warpglass__atomic_passes_per_line.max"
SHARED_REQUESTS = "warpglass__shared_requests.sum"
EXCESS_SECTORS = "derived__memory_l2_theoretical_sectors_global_excessive"
L1_HIT_RATE = "l1tex__t_sector_hit_rate.pct"
L1_BYTES = "warpglass__l1_cache_bytes"
SHARED_CONFIG = "launch__shared_mem_config_size"
CONSTANT_REQUESTS = "idc__requests.sum"
CONSTANT_MISSES = "idc__requests_lookup_miss.sum"
TEXTURE_REQUESTS = "l1tex__t_requests_pipe_tex_mem_texture.sum"
TEXTURE_SECTORS = "l1tex__t_sectors_pipe_tex_mem_texture.sum"
L2_READ_SECTORS = "lts__t_sectors_op_read.sum"
L2_WRITE_SECTORS = "lts__t_sectors_op_write.sum"
L2_ATOMIC_SECTORS = "lts__t_sectors_op_atom.sum"
L2_HIT_RATE = "lts__t_sector_op_read_hit_rate.pct"
DRAM_READ = "dram__bytes_read.sum"
DRAM_WRITE = "dram__bytes_write.sum"
BULK_COPIES = "warpglass__bulk_copies.sum"
BULK_BYTES = "warpglass__bulk_copy_bytes.sum"
REMOTE_SECTORS = "warpglass__remote_shared_sectors.sum"
MBARRIER_WAITS = "warpglass__mbarrier_waits.sum"
PRODUCTS = "warpglass__wgmma.sum"
PRODUCT_BYTES = "warpglass__wgmma_shared_bytes.sum"
ACHIEVED_OCCUPANCY = "sm__warps_active.avg.pct_of_peak_sustained_active"
REGISTERS = "launch__registers_per_thread"
WAVES = "launch__waves_per_multiprocessor"

PIPES = {
    "alu": "integer and logic",
    "fma": "float and multiply",
    "fp16": "half",
    "fp64": "double",
    "xu": "special function and conversion",
    "lsu": "load and store",
    "tex": "texture",
    "tensor": "tensor",
    "uniform": "uniform",
    "cbu": "branch",
}
OPERATIONS = {"ld": "load", "st": "store", "atom": "atomic"}


def pipe(name: str) -> str:
    return f"sm__inst_executed_pipe_{name}.sum"


def requests(space: str, operation: str) -> str:
    """For "global" or "local", and a key of OPERATIONS."""
    return f"l1tex__t_requests_pipe_lsu_mem_{space}_op_{operation}.sum"


def sectors(space: str, operation: str) -> str:
    """The name of the metric that counts these sectors."""
    return f"l1tex__t_sectors_pipe_lsu_mem_{space}_op_{operation}.sum"


def shared_instructions(operation: str) -> str:
    """The name of the metric that counts these accesses to shared memory."""
    return f"smsp__inst_executed_op_shared_{operation}.sum"


def wavefronts(operation: str) -> str:
    """The name of the metric that counts their wavefronts."""
    return f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{operation}.sum"


def bank_conflicts(operation: str) -> str:
    return f"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{operation}.sum"


def _memory_descriptions() -> dict[str, str]:
    described = {}
    for operation, word in OPERATIONS.items():
        for space in ("global",) if operation == "atom" else ("global", "local"):
            described[requests(space, operation)] = f"{space} {word} requests"
            described[sectors(space, operation)] = f"{space} {word} sectors"
        described[shared_instructions(operation)] = f"shared {word} instructions"
        described[wavefronts(operation)] = f"shared {word} wavefronts"
        described[bank_conflicts(operation)] = f"shared {word} bank conflicts"
    return described


# Every launch has every one of these. The descriptions are short enough for a table's row.
DESCRIPTIONS = {
    TIME: "predicted time (ns)",
    INSTRUCTIONS: "warp instructions",
    THREAD_INSTRUCTIONS: "thread instructions",
    ACTIVE_LANES: "active lanes per instruction",
    **{pipe(name): f"{words} instructions" for name, words in PIPES.items()},
    BRANCHES: "conditional branches",
    DIVERGENT_BRANCHES: "divergent branches",
    BARRIERS: "warp arrivals at barriers",
    **_memory_descriptions(),
    SHARED_REQUESTS: "shared requests: instructions with an active lane",
    EXCESS_SECTORS: "global sectors beyond the ideal",
    ATOMIC_CONFLICTS: "atomic lanes that waited for another lane's address",
    HOTTEST_ATOMIC: "atomic passes at the busiest 128-byte line",
    CONSTANT_REQUESTS: "indexed constant requests",
    CONSTANT_MISSES: "constant cache misses",
    TEXTURE_REQUESTS: "texture requests",
    TEXTURE_SECTORS: "texture sectors",
    BULK_COPIES: "bulk copies delivered",
    BULK_BYTES: "bytes that bulk copies delivered",
    REMOTE_SECTORS: "sectors of other blocks' shared memory",
    MBARRIER_WAITS: "warp waits at mbarriers",
    PRODUCTS: "wgmma instructions",
    PRODUCT_BYTES: "shared bytes read by wgmma",
    L1_HIT_RATE: "L1 hit rate, without spills (%)",
    L1_BYTES: "L1 left beside shared memory (bytes)",
    SHARED_CONFIG: "shared memory carved out of L1 (bytes)",
    L2_READ_SECTORS: "L2 sectors read",
    L2_WRITE_SECTORS: "L2 sectors written",
    L2_ATOMIC_SECTORS: "L2 sectors updated by atomics",
    L2_HIT_RATE: "L2 read hit rate (%)",
    DRAM_READ: "DRAM bytes read",
    DRAM_WRITE: "DRAM bytes written",
    ACHIEVED_OCCUPANCY: "achieved occupancy (%)",
    REGISTERS: "registers per thread",
    WAVES: "waves of blocks",
}

# Those whose values for two launches, or two lines, can be added.
ADDITIVE = frozenset(name for name in DESCRIPTIONS if name.endswith(".sum") or name == EXCESS_SECTORS)
