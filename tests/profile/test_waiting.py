import numpy as np
import pytest

import warpglass as wg

LOADS = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"
SOURCE = """
#include <cooperative_groups.h>
__global__ void meet(int* counts) {
    atomicAdd(counts, 1);
    cooperative_groups::this_grid().sync();
    if (blockIdx.x + threadIdx.x == 0) counts[1] = counts[0];
}
__global__ void drain(int* next, int tasks, float* out) {
    for (int task = atomicAdd(next, 1); task < tasks; task = atomicAdd(next, 1)) {
        for (int step = 0; step < 1000; step++) out[task] = out[task] * 0.5f + 1;
    }
}
__global__ void tally(int* counts, volatile float* out) {
    while (atomicAdd(counts + blockIdx.x, 1) < 4000) out[blockIdx.x] += 1;
}
__global__ void search(volatile int* values, int* found) {
    int at = 0;
#pragma unroll 1
    while (values[at] == 0) at++;
    *found = at;
}
"""


@pytest.fixture(scope="module")
def gpu():
    return wg.Device("h100")


def test_a_grid_barrier_costs_each_block_one_look(gpu):
    counts = gpu.zeros(2, "i4")
    with gpu.profile() as profiled:
        gpu.compile(SOURCE).meet.configure(8, 32, cooperative=True)(counts)
    (launch,) = profiled.launches
    assert counts[1] == 256
    assert launch.metrics[LOADS] == 8 + 1
    assert launch.time_us == pytest.approx(2.05, rel=0.3)  # as an H100 measured


def test_a_loop_that_moves_on_is_counted_in_full(gpu):
    with gpu.profile() as profiled:
        gpu.compile(SOURCE).search[1, 1](gpu.array(np.arange(100) == 99, "i4"), gpu.zeros(1, "i4"))
    assert profiled.launches[0].metrics[LOADS] == 100


def test_a_queue_with_fewer_tasks_than_warps_is_shared_out_too(gpu):
    drain = gpu.compile(SOURCE).drain
    with gpu.profile() as profiled:
        for tasks in (500, 2000):
            drain[1000, 1](gpu.zeros(1, "i4"), tasks, gpu.zeros(tasks))
    few, many = profiled.launches
    assert few.time_us < many.time_us


def test_no_count_is_lost_when_another_thread_takes_a_block_over(gpu):
    tally = gpu.compile(SOURCE).tally
    with gpu.profile() as profiled:
        for _ in range(20):
            tally[64, 1](gpu.zeros(64, "i4"), gpu.zeros(64))
    assert {launch.metrics[LOADS] for launch in profiled.launches} == {64 * 4000}
