// Does the same work with more and more warps on each multiprocessor.
#include <string>

#include "../lesson.h"

// A warp has one load in flight, and can do nothing until it returns.
__global__ void negate(const int *in, int *out, int n) {
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = -in[i];
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 20);
    const int n = lesson.size, blocks = 2 * multiprocessors();

    const auto values = random_values<int>(n, 1000);
    std::vector<int> expected(n);
    for (int i = 0; i < n; i++) expected[i] = -values[i];
    DeviceArray<int> in(values), out(n);

    for (int warps = 2; warps <= 64; warps *= 2) {
        const std::string name = std::to_string(warps) + " warps";
        lesson.time(name.c_str(), [&] { negate<<<blocks, warps / 2 * 32>>>(in, out, n); }, 2.0 * in.bytes());
        require_equal(out, expected);
    }

    puts("correct");
    return 0;
}
