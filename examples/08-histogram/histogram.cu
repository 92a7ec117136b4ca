// Counts how often each byte occurs.
#include "../lesson.h"

constexpr int BINS = 256, THREADS = BINS;

__global__ void global_bins(const unsigned char *bytes, int n, int *bins) {
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
#ifdef FORGET_ATOMIC
        bins[bytes[i]]++;
#else
        atomicAdd(&bins[bytes[i]], 1);
#endif
    }
}

// Each block counts by itself, and adds its counts to the total once.
__global__ void shared_bins(const unsigned char *bytes, int n, int *bins) {
    __shared__ int ours[BINS];
    ours[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) atomicAdd(&ours[bytes[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], ours[threadIdx.x]);
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 20);
    const int n = lesson.size, blocks = std::min(n / THREADS, 4 * multiprocessors());

    const auto text = random_values<unsigned char>(n, BINS);
    std::vector<int> expected(BINS);
    for (unsigned char byte : text) expected[byte]++;
    DeviceArray<unsigned char> bytes(text);
    DeviceArray<int> bins(BINS);

    auto run = [&](const char *name, auto kernel) {
        lesson.time(name, [&] {
            bins.clear();
            kernel<<<blocks, THREADS>>>(bytes, n, bins);
        });
        require_equal(bins, expected);
    };
    run("global bins", global_bins);
    run("shared bins", shared_bins);

    puts("correct");
    return 0;
}
