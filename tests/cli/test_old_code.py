"""Code that a current toolkit refuses."""

import pytest
from support import programs

from warpglass.toolchain import legacy

COURSE_PROGRAM = r"""
#include <cstdio>
#include <nvToolsExt.h>
#include <sm_11_atomic_functions.h>

__global__ void warp(float *out) {
    float value = threadIdx.x;
    for (int distance = 16; distance; distance /= 2) value += __shfl_xor(value, distance);
    unsigned low = __ballot(threadIdx.x < 4);
    int votes = 2 * __any(threadIdx.x == 5) + __all(threadIdx.x == 5);
    int moved = __shfl_down(threadIdx.x, 3) + __shfl(threadIdx.x, 10) + __shfl_up(threadIdx.x, 1, 8);
    if (threadIdx.x == 0) out[0] = value, out[1] = low, out[2] = votes, out[3] = moved;
}

int main() {
    struct cudaDeviceProp properties;
    int clockRate, memory;
    cudaGetDeviceProperties(&properties, 0);
    cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, 0);
    cudaDeviceGetAttribute(&memory, cudaDevAttrMemoryClockRate, 0);
    printf("%d %d ", properties.clockRate == clockRate, properties.memoryClockRate == memory);
    printf("%d %zu\n", properties.deviceOverlap, sizeof properties);

    float *out;
    cudaMallocManaged(&out, 4 * sizeof *out);
    int hints = cudaMemAdvise(out, 16, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
    hints += cudaMemPrefetchAsync(out, 16, 0);
    nvtxRangePushA("warp");
    warp<<<1, 32>>>(out);
    cudaThreadSynchronize();
    nvtxRangePop();
    printf("%d %g %g %g %g\n", hints, out[0], out[1], out[2], out[3]);
    return cudaThreadExit();
}
"""

HOST_PROGRAM = r"""
#include <cuda.h>
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>
using namespace std;

int size = 2;

int main() {
    CUcontext context;
    cudaGraph_t graph;
    cudaGraphNode_t nodes[2];
    size_t edges;
    cuInit(0);
    int failures = cuCtxCreate(&context, 0, 0);
    cudaGraphCreate(&graph, 0);
    for (int i = 0; i < size; i++) cudaGraphAddEmptyNode(&nodes[i], graph, 0, 0);
    failures += cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], 1);
    failures += cudaGraphGetEdges(graph, 0, 0, &edges);
    printf("%d %zu\n", failures, edges);
}
"""

THRUST_PROGRAM = r"""
#include <cstdio>
#include <cub/thread/thread_operators.cuh>
#include <thrust/functional.h>

struct Square : thrust::unary_function<int, int> {
    result_type operator()(argument_type x) const { return x * x; }
};

int main() { printf("%d\n", cub::Max()(Square()(thrust::identity<int>()(3)), 4)); }
"""

CURRENT_PROGRAM = r"""
#include <cstdio>

// Its own stand-ins and variables, with names that old CUDA had.
int cudaThreadSynchronize() { return 7; }
int texture = 1, clockRate = 2;

int main() { printf("%d %zu\n", cudaThreadSynchronize() + texture + clockRate, sizeof(cudaDeviceProp)); }
"""


@pytest.fixture(scope="module")
def current():
    return programs.run(CURRENT_PROGRAM, "-arch=sm_80")


def test_current_code_is_left_alone(current):
    assert (current.status, current.stdout.split()[0], current.stderr) == (0, "10", "")


def test_a_course_program_runs_with_one_note(current):
    result = programs.run(COURSE_PROGRAM, "-arch=sm_20", "-deviceemu", "-lnvToolsExt")
    size = current.stdout.split()[1]
    assert (result.status, result.stdout) == (0, f"1 1 1 {size}\n0 496 15 2 13\n"), result.stderr
    assert result.stderr.count("warpglass: note:") == 1
    for advice in ("sm_75", "-deviceemu", "cudaDeviceSynchronize", "cudaDeviceGetAttribute", "__shfl_sync", "nvtx3"):
        assert advice in result.stderr


def test_host_files_get_old_signatures_too():
    assert programs.output(programs.source_file(HOST_PROGRAM, "host.cpp"), "-lcuda") == "0 1\n"


def test_old_thrust_and_cub_build_with_an_old_standard():
    result = programs.run(THRUST_PROGRAM, "-std=c++0x")
    assert (result.status, result.stdout) == (0, "9\n"), result.stderr
    assert "-std=c++17" in result.stderr


def test_only_the_real_error_of_an_old_program_is_shown():
    source = "#include <cuda_runtime.h>\nint main() {\n  cudaThreadSynchronize();\n  return misspelt;\n}"
    result = programs.run(programs.source_file(source, "old.cpp"))
    assert result.status == 2
    assert "misspelt" in result.stderr
    assert "cudaThreadSynchronize" not in result.stderr


def test_a_name_in_the_quoted_source_is_no_symptom():
    assert legacy.diagnose('a.cu(3): error: identifier "x" is undefined\n    x = cudaThreadSynchronize();\n') == []
