import re

import pytest
from matrix import matrix_cases
from support import programs, recordings

# Each of these sums in a way of its own, so the sample always has them.
DISTINCT = re.compile(
    r"m16n8k16.row.col.(f32.f16|f16.f16|f32.bf16)|m16n8k8.row.col.f32.tf32|k32.row.col.f32.e4m3.e5m2"
    r"|m8n8k4.row.col.f32.f16.f16.f32|row.col.m16n16k8|row.col.m16n16k16.f16.f32|matrix.*x4.trans|movmatrix"
)
CASES = [
    case
    for index, case in enumerate(matrix_cases.all_cases().values())
    if recordings.EXHAUSTIVE or index % 11 == 0 or DISTINCT.search(case.name)
]

FAULTS = r"""
#include <cstdio>
#include <mma.h>
using namespace nvcuda;
__global__ void load(const half* a, int stride, half* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fragment;
  wmma::load_matrix_sync(fragment, a, stride);
  out[threadIdx.x] = fragment.x[0] + fragment.x[7];
}
__global__ void rows(unsigned offset, unsigned* out) {
  __shared__ __align__(16) unsigned tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp();
  unsigned row = threadIdx.x < 8 ? __cvta_generic_to_shared(tile) + 16 * threadIdx.x + offset : ~0u;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(row) : "memory");
}
int main(int, char** arguments) {
  half* memory;
  cudaMalloc(&memory, 4096);
  if (arguments[1][0] == 's') load<<<1, 32>>>(memory, 1 << 30, memory);
  else rows<<<1, 32>>>(atoi(arguments[1]), (unsigned*)memory);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
"""


@pytest.fixture(scope="module")
def answers():
    return recordings.ours(matrix_cases, CASES), recordings.recorded(matrix_cases)


def test_every_sampled_form_gives_the_hardwares_bits(answers):
    ours, hardware = answers
    assert [case.name for case in CASES if ours[recordings.key(case)] != hardware[recordings.key(case)]] == []


@pytest.mark.parametrize(
    ("argument", "error"),
    [
        ("0", "cudaSuccess"),
        ("4", "cudaErrorMisalignedAddress"),
        ("65536", "cudaErrorIllegalAddress"),
        ("stride", "cudaErrorIllegalAddress"),
    ],
)
def test_only_the_addresses_in_use_can_fault(argument, error):
    assert programs.run(FAULTS, arguments=[argument]).stdout.strip() == error
