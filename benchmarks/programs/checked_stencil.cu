// A stencil that reads and writes two arrays of argv[1] floats in turn: about the most that `check` has to remember.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void smooth(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i > 0 && i < n - 1 ? (in[i - 1] + in[i] + in[i + 1]) / 3 : in[i];
}

int main(int, char** argv) {
    int n = atoi(argv[1]);
    float *a, *b;
    cudaMalloc(&a, n * sizeof(float));
    cudaMalloc(&b, n * sizeof(float));
    cudaMemset(a, 0, n * sizeof(float));
    double best = 1e30;
    for (int step = 0; step < 4; step++) {
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        smooth<<<n / 256, 256>>>(step % 2 ? b : a, step % 2 ? a : b, n);
        cudaDeviceSynchronize();
        best = fmin(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    printf("seconds %.6f\n", best);
    cudaFree(a);
    cudaFree(b);
}
