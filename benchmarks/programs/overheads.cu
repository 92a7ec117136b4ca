// With no argument, times a small launch and its synchronise. With a number of blocks, runs saxpy over them.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void saxpy(float a, const float* x, float* y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i] + 1;
}

int main(int count, char** arguments) {
    const size_t blocks = count > 1 ? atol(arguments[1]) : 1, bytes = blocks * 256 * sizeof(float);
    float *x, *y;
    cudaMalloc(&x, bytes), cudaMalloc(&y, bytes);
    cudaMemset(x, 1, bytes), cudaMemset(y, 1, bytes);
    const int batches = count > 1 ? 1 : 21, launches = count > 1 ? 1 : 1000;
    double times[21];
    for (int batch = 0; batch < batches; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++) {
            saxpy<<<blocks, 256>>>(2, x, y);
            if (cudaDeviceSynchronize()) return 1;
        }
        times[batch] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / launches;
    }
    std::sort(times, times + batches);
    printf("seconds %g\nallocated %zu\n", times[batches / 2], 2 * bytes);
}
