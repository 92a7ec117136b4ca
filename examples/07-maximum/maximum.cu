// The maximum of an array of unsigned numbers, four ways, beside a plain copy of it.
#include "../lesson.h"

constexpr int THREADS = 256, WARPS = THREADS / 32;

__global__ void atomic_each(const unsigned *values, int, unsigned *result) {
    atomicMax(result, values[blockIdx.x * THREADS + threadIdx.x]);
}

// Half of the remaining threads drop out at each step.
__global__ void shared_tree(const unsigned *values, int, unsigned *result) {
    __shared__ unsigned best[THREADS];
    int t = threadIdx.x;
    best[t] = values[blockIdx.x * THREADS + t];
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) best[t] = max(best[t], best[t + half]);
    }
    if (t == 0) atomicMax(result, best[0]);
}

// Lanes read each other's registers, which takes no memory and no barrier.
__device__ unsigned warp_max(unsigned mine) {
    for (int distance = 16; distance > 0; distance /= 2) mine = max(mine, __shfl_xor_sync(0xffffffff, mine, distance));
    return mine;
}

__device__ void submit_block_max(unsigned mine, unsigned *result) {
    __shared__ unsigned best[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    mine = warp_max(mine);
    if (lane == 0) best[warp] = mine;
    __syncthreads();
    if (warp > 0) return;
    mine = warp_max(best[lane % WARPS]);
    if (lane == 0) atomicMax(result, mine);
}

__global__ void shuffles(const unsigned *values, int, unsigned *result) {
    submit_block_max(values[blockIdx.x * THREADS + threadIdx.x], result);
}

// Each thread first folds many values by itself, 16 bytes at a load.
__global__ void many_each(const unsigned *values, int n, unsigned *result) {
    const uint4 *fours = reinterpret_cast<const uint4 *>(values);
    unsigned mine = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n / 4; i += gridDim.x * THREADS) {
        uint4 four = fours[i];
        mine = max(mine, max(max(four.x, four.y), max(four.z, four.w)));
    }
    submit_block_max(mine, result);
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 20);
    const int n = lesson.size;

    const auto numbers = random_values<unsigned>(n, 4000000000);
    const unsigned expected = *std::max_element(numbers.begin(), numbers.end());
    DeviceArray<unsigned> values(numbers), spare(n), result(1);
    const size_t bytes = values.bytes();

    auto run = [&](const char *name, auto kernel, int blocks) {
        lesson.time(name, [&] { kernel<<<blocks, THREADS>>>(values, n, result); }, bytes);
        require_equal(result, {expected});
    };
    lesson.time("copy", [&] { CHECK(cudaMemcpyAsync(spare, values, bytes, cudaMemcpyDeviceToDevice)); }, 2.0 * bytes);
    run("one atomic each", atomic_each, n / THREADS);
    run("tree in shared memory", shared_tree, n / THREADS);
    run("shuffles", shuffles, n / THREADS);
    run("many values each", many_each, 8 * multiprocessors());

    puts("correct");
    return 0;
}
