// y = a * x + y, with one thread for each element.
//
//     warpglass run examples/saxpy.cu
#include <cstdio>
#include <vector>

#include "check.h"

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
    const int n = 1000000, threads = 256;
    const size_t bytes = n * sizeof(float);
    std::vector<float> x(n), y(n, 1.0f);
    for (int i = 0; i < n; i++) x[i] = i;

    float *device_x, *device_y;
    CHECK(cudaMalloc(&device_x, bytes));
    CHECK(cudaMalloc(&device_y, bytes));
    CHECK(cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice));

    saxpy<<<(n + threads - 1) / threads, threads>>>(n, 2.0f, device_x, device_y);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(device_x));
    CHECK(cudaFree(device_y));

    int wrong = 0;
    for (int i = 0; i < n; i++) wrong += y[i] != 2.0f * i + 1.0f;

    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("saxpy on %s: %d elements, %d wrong\n", device.name, n, wrong);
    return wrong != 0;
}
