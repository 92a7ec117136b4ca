#include <cstdio>

extern __device__ int offset;
extern __device__ int twice(int value);
int count_devices();

__global__ void show(int value) { printf("%d\n", twice(value) + offset); }

int main() {
    show<<<1, 1>>>(20 + count_devices());
    return cudaDeviceSynchronize();
}
