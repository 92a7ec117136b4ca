// A moving sum: each output adds up TAPS neighbouring inputs, from global memory or from shared.
#include "../lesson.h"

constexpr int THREADS = 128, TAPS = 33, SUPPORT = THREADS + TAPS - 1;

__global__ void from_global(const float *in, float *out) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;
    for (int tap = 0; tap < TAPS; tap++) sum += in[i + tap];
    out[i] = sum;
}

// The block fetches each input that it needs once.
__global__ void from_shared(const float *in, float *out) {
    __shared__ float support[SUPPORT];
    int i = blockIdx.x * THREADS + threadIdx.x;
    support[threadIdx.x] = in[i];
    if (threadIdx.x < TAPS - 1) support[THREADS + threadIdx.x] = in[THREADS + i];
#ifndef FORGET_BARRIER
    __syncthreads();
#endif

    float sum = 0;
    for (int tap = 0; tap < TAPS; tap++) sum += support[threadIdx.x + tap];
    out[i] = sum;
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 17);
    const int n = lesson.size;

    // Small whole numbers keep every sum exact.
    const auto signal = random_values<float>(n + TAPS - 1, 100);
    std::vector<float> expected(n);
    for (int tap = 0; tap < TAPS; tap++) expected[0] += signal[tap];
    for (int i = 1; i < n; i++) expected[i] = expected[i - 1] - signal[i - 1] + signal[i + TAPS - 1];

    DeviceArray<float> in(signal), out(n);
    lesson.time("from global", [&] { from_global<<<n / THREADS, THREADS>>>(in, out); });
    require_equal(out, expected);
    lesson.time("from shared", [&] { from_shared<<<n / THREADS, THREADS>>>(in, out); });
    require_equal(out, expected);

    puts("correct");
    return 0;
}
