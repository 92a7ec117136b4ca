// As many small launches as the argument says.
#include <cstdlib>

__global__ void step(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

int main(int, char** argv) {
    float* values;
    cudaMalloc(&values, 1024 * sizeof(float));
    for (int i = atoi(argv[1]); i > 0; i--) step<<<4, 256>>>(values);
    return cudaDeviceSynchronize();
}
