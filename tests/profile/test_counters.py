import math
import random
from collections import Counter
from pathlib import Path

import pytest
from support import programs

from warpglass import devices
from warpglass.report.profile_words import wavefronts_per_request
from warpglass.tools.profile import metrics

WIDTHS = (1, 4, 8, 16)
BLOCKS = 2  # one goes through the L1 model, and the other is counted by a shorter way
SOURCE = (Path(__file__).parent / "cases.cu").read_text().splitlines()


def line_number(name):
    return next(number for number, text in enumerate(SOURCE, 1) if text.endswith(f"// {name}"))


def line_of(launch, name):
    return next(line for line in launch["detail"]["lines"] if line["line"] == line_number(name))


def sample_patterns():
    generator = random.Random(5)
    strides = [[offset + lane * stride for lane in range(32)] for stride in (0, 1, 2, 3, 16, 32) for offset in (0, 3)]
    scattered = [[generator.randrange(limit) for _ in range(32)] for limit in (8, 40, 200, 1024) for _ in range(4)]
    masked = [[index if generator.random() < 0.6 else -1 for index in each] for each in strides + scattered]
    return strides + scattered + masked


def run_patterns(profile, patterns, *flags):
    return profile("patterns", *flags, stdin="\n".join(" ".join(map(str, pattern)) for pattern in patterns))


def of_one_block(launch):
    return {name: value / BLOCKS for name, value in launch["metrics"].items()}


def store_wavefronts(pattern, width):
    together = min(32, 128 // width)
    total = 0
    for first in range(0, 32, together):
        starts = [index * width for index in pattern[first : first + together] if index >= 0]
        words = {byte // 4 for start in starts for byte in range(start, start + width)}
        total += max(Counter(word % 32 for word in words).values(), default=0)
    return total


def test_any_pattern_costs_what_a_plain_count_says(profile):
    patterns = sample_patterns()
    profiled = run_patterns(profile, patterns)
    for width in WIDTHS:
        for pattern, launch in zip(patterns, profiled.launches(f"follow_{width}"), strict=True):
            sectors = len({index * width // 32 for index in pattern if index >= 0})
            ideal = math.ceil(len({index for index in pattern if index >= 0}) * width / 32)
            counted = of_one_block(launch)
            assert counted[metrics.EXCESS_SECTORS] == 2 * (sectors - ideal), (width, pattern)
            assert counted[metrics.sectors("global", "st")] == sectors, (width, pattern)
            assert counted[metrics.sectors("global", "ld")] == sectors + 4, (width, pattern)
            assert counted[metrics.wavefronts("st")] == store_wavefronts(pattern, width), (width, pattern)


@pytest.mark.parametrize(
    ("device", "load_sectors", "wavefronts"),
    [("gk110", [4, 5, 8], [1, 1, 1]), ("gtx480", [4, 8, 8], [1, 1, 2]), ("g80", [4, 32, 32], [2, 2, 4])],
)
def test_older_generations_have_their_own_rules(profile, device, load_sectors, wavefronts):
    aligned, shifted, every_other = range(32), range(1, 33), range(0, 64, 2)
    profiled = run_patterns(profile, [aligned, shifted, every_other], "--device", device)
    launches = [of_one_block(launch) for launch in profiled.launches("follow_4")]
    assert [each[metrics.sectors("global", "ld")] - 4 for each in launches] == load_sectors
    assert [each[metrics.wavefronts("ld")] for each in launches] == wavefronts
    assert any("uncalibrated" in note for note in profiled.report["notes"])


@pytest.fixture(scope="module")
def tour(profile):
    return profile("tour", env={"WARPGLASS_THREADS": "2"})


def test_counts_belong_to_their_source_lines(tour):
    load, store = (line_of(tour["strided"], name) for name in ("strided load", "plain store"))
    warps = 1024 * 8
    assert load["metrics"][metrics.requests("global", "ld")] == warps
    assert load["metrics"][metrics.sectors("global", "ld")] == 32 * warps
    assert store["metrics"][metrics.sectors("global", "st")] == 4 * warps
    assert metrics.sectors("global", "ld") not in store["metrics"]
    assert load["accesses"][0]["addresses"] == [128 * lane for lane in range(32)]
    assert (load["accesses"][0]["cost"], load["accesses"][0]["ideal"]) == (32, 4)
    assert load["time_us"] > store["time_us"]


def test_a_column_conflicts_unless_its_rows_are_padded(tour):
    unpadded, padded = (launch["metrics"] for launch in tour.launches("columns"))
    assert unpadded[metrics.bank_conflicts("ld")] == 1024 * 8 * 32 * 31
    assert padded[metrics.bank_conflicts("ld")] == 0
    assert padded[metrics.BARRIERS] == 1024 * 8


def test_neighbouring_shared_loads_become_one_wide_load(tour):
    counted = tour["neighbours"]["metrics"]
    assert (counted[metrics.shared_instructions("ld")], counted[metrics.wavefronts("ld")]) == (4, 16)


def test_a_warp_with_no_active_lane_makes_no_shared_request(profile):
    source = """
    __global__ void halve(float *out) {
        __shared__ float sums[256];
        int t = threadIdx.x;
        sums[t] = t;
        for (int step = 128; __syncthreads(), step; step /= 2)
            if (t < step) sums[t] += sums[t + step];
        out[t] = sums[t];
    }
    int main() { float *out; cudaMalloc(&out, 1024); halve<<<1, 256>>>(out); }
    """
    counted = profile("", program=programs.source_file(source))["_Z5halvePf"]["metrics"]
    assert counted[metrics.SHARED_REQUESTS] == 8 + 3 * (4 + 2 + 6) + 8
    assert wavefronts_per_request(counted) == 1


def test_a_branch_diverges_only_when_it_splits_a_warp(tour):
    by_lane, by_warp = tour.launches("two_ways")
    assert by_lane["metrics"][metrics.DIVERGENT_BRANCHES] == 2048 * 8
    assert by_warp["metrics"][metrics.DIVERGENT_BRANCHES] == 0
    assert 16 < by_lane["metrics"][metrics.ACTIVE_LANES] < 20
    assert by_warp["metrics"][metrics.ACTIVE_LANES] == 32
    (branch,) = line_of(by_lane, "split")["branches"]
    assert branch["active"] == 0xFFFFFFFF
    assert branch["taken"] in (0x55555555, 0xAAAAAAAA)


def test_atomics_on_two_words_queue_sixteen_deep(tour):
    counted, warps = tour["count"]["metrics"], 256 * 8
    assert counted[metrics.requests("global", "atom")] == warps
    assert counted[metrics.ATOMIC_CONFLICTS] == 30 * warps
    assert counted[metrics.HOTTEST_ATOMIC] == 16 * warps


def test_local_constant_and_texture_traffic(tour):
    tables, fetch = tour["tables"]["metrics"], tour["fetch"]["metrics"]
    assert tables[metrics.CONSTANT_REQUESTS] == 4 * 4
    assert tables[metrics.requests("local", "ld")] == 5
    assert (fetch[metrics.TEXTURE_REQUESTS], fetch[metrics.TEXTURE_SECTORS]) == (32, 128)


def test_a_generic_pointer_is_counted_in_each_lanes_own_space(tour):
    counted = tour["either"]["metrics"]
    assert (counted[metrics.sectors("global", "st")], counted[metrics.wavefronts("st")]) == (1, 1)


@pytest.mark.parametrize(
    ("kernel", "kind", "line"),
    [
        ("strided", "uncoalesced", "strided load"),
        ("columns", "bank-conflicts", "column"),
        ("two_ways", "divergence", "split"),
        ("count", "atomic-contention", "atomic"),
    ],
)
def test_advice_names_the_fault_and_spares_the_cure(tour, kernel, kind, line):
    slow, *cured = tour.launches(kernel)
    first = slow["detail"]["advice"][0]
    assert (first["kind"], first["line"]) == (kind, line_number(line))
    for launch in cured:
        assert launch["detail"]["advice"] == []
        assert launch["time_us"] < slow["time_us"]


def test_a_profile_does_not_depend_on_threads_or_their_order(profile, tour):
    assert profile("tour", env={"WARPGLASS_THREADS": "1"}).report == tour.report
    assert profile("tour", env={"WARPGLASS_SCHEDULE_SEED": "7"}).report == tour.report


@pytest.fixture(scope="module")
def model(profile):
    return profile("model")


def test_a_long_loop_leaves_room_for_the_next_in_the_l1_model(model):
    counted = line_of(model["two_loops"], "second loop")["metrics"]
    assert counted[metrics.sectors("global", "ld")] == 64 * 4
    assert metrics.L2_READ_SECTORS not in counted


def test_occupancy_leaves_out_the_time_when_a_multiprocessor_is_idle(model):
    # Each has two blocks of 8 warps, of the 64 that fit, except while the long block runs alone.
    assert 12.5 < model["one_long_block"]["metrics"][metrics.ACHIEVED_OCCUPANCY] < 25


def bound_us(launch, name):
    return next(bound["time_us"] for bound in launch["detail"]["bounds"] if bound["name"] == name)


def test_l2_takes_neighbouring_stores_to_a_sector_as_one(model):
    assert bound_us(model["two_fields"], "L2 throughput") == bound_us(model["one_field"], "L2 throughput")


def test_l2_takes_each_store_of_a_loop_to_one_word(model):
    timing = devices.load("h100").timing
    each_ns = 4 / timing.l2_write_sectors_per_ns + 1 / timing.l2_write_lines_per_ns
    assert bound_us(model["same_word"], "L2 throughput") == pytest.approx(64 * each_ns / 1e3, abs=0.001)


def test_spills_are_counted_about_as_an_h100_counted_them(model):
    launch = model["spilling"]
    for_each_warp = [launch["metrics"][metrics.requests("local", operation)] / 32 for operation in ("ld", "st")]
    assert for_each_warp == pytest.approx([3797, 3734], rel=0.15)
    assert "spills" in {advice["kind"] for advice in launch["detail"]["advice"]}
    assert any("spilling spills" in note for note in model.report["notes"])


def test_an_upload_takes_the_room_of_freed_memory(profile):
    full, freed = (launch["metrics"][metrics.DRAM_READ] for launch in profile("freeing").launches("strided"))
    assert (full, freed) == (1 << 20, 0)


def test_float_atomics_in_one_bank_cost_what_the_microbenchmark_measured(model):
    cycles_for_each_warp = bound_us(model["float_bins"], "shared memory and L1") * 1980 / 32
    assert cycles_for_each_warp == pytest.approx(680, rel=0.05)


def test_l2_keeps_what_the_last_launch_read(profile):
    cold, warm = (launch["metrics"] for launch in profile("caches").launches("strided"))
    assert (cold[metrics.DRAM_READ], warm[metrics.DRAM_READ]) == (1 << 20, 0)
