// Adds up an array: shuffles within each warp, shared memory within each block, and an atomic across the grid.
//
//     warpglass run examples/reduction.cu
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int THREADS = 256, WARPS = THREADS / 32;

// Lane 0 gets the sum of the whole warp.
__device__ int warp_sum(int value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__global__ void sum(const int *values, int n, int *total) {
    __shared__ int partial[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    int mine = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) mine += values[i];

    mine = warp_sum(mine);
    if (lane == 0) partial[warp] = mine;
    __syncthreads();

    if (warp == 0) {
        mine = warp_sum(lane < WARPS ? partial[lane] : 0);
        if (lane == 0) atomicAdd(total, mine);
    }
}

int main() {
    const int n = 5000000;
    std::vector<int> values(n);
    int expected = 0;
    for (int i = 0; i < n; i++) expected += values[i] = i % 100;

    int *device_values, *device_total;
    CHECK(cudaMalloc(&device_values, n * sizeof(int)));
    CHECK(cudaMalloc(&device_total, sizeof(int)));
    CHECK(cudaMemcpy(device_values, values.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(device_total, 0, sizeof(int)));

    sum<<<1024, THREADS>>>(device_values, n, device_total);
    CHECK(cudaGetLastError());

    int total;
    CHECK(cudaMemcpy(&total, device_total, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(device_values));
    CHECK(cudaFree(device_total));

    printf("reduction: %d values add up to %d; the host says %d\n", n, total, expected);
    return total != expected;
}
