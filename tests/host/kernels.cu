// The kernels of the Python API's tests, in one file so that nvcc runs few times.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdio.h>

struct Tagged { short tag; };
struct Particle : Tagged { float3 position; double mass; int cells[2][2]; };
struct Image { float* pixels; int width; float gain[2]; };
struct Node { int value; Node* next; };
struct OnlyOnHost { char letter; double weight; };
enum class Mode : unsigned char { add, subtract };
enum class Side : signed char { left = -1, right = 1 };

__constant__ float factor = 3;
__device__ int launches;
namespace tables { __device__ Particle samples[3]; }

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void saxpy(int n, float a, const float* __restrict__ x, float* y) {
    int i = global_index();
    if (i < n) y[i] += a * x[i];
}

template <class T> __global__ void scale(T* values) {
    values[global_index()] *= factor;
    if (global_index() == 0) launches++;
}
template __global__ void scale<unsigned>(unsigned*);

namespace shapes {
__global__ void describe(unsigned* out) {
    unsigned sizes[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
    for (int i = 0; i < 6; i++) out[i] = sizes[i];
}
}

__global__ void mark(int* out) { *out = 1; }
__global__ void mark(double* out) { *out = 2; }

extern "C" __global__ void scalars(double* out, int8_t small, size_t large, bool flag, __half half, Mode mode, float2 pair) {
    double values[] = {(double)small, (double)large, (double)flag, __half2float(half), (double)mode, pair.x, pair.y};
    for (int i = 0; i < 7; i++) out[i] = values[i];
}

__global__ void store_bfloat(__nv_bfloat16* out, __nv_bfloat16 value) { *out = value; }
__global__ void store_side(Side* out, Side value) { *out = value; }

__global__ void drift(Particle* particles, Particle step) {
    Particle& particle = particles[global_index()];
    particle.position.y += step.position.y;
    particle.mass *= step.mass;
    particle.cells[1][0] = step.cells[1][0] + particle.tag;
}

__global__ void expose(Image image) {
    if (threadIdx.x < image.width) image.pixels[threadIdx.x] *= image.gain[threadIdx.x % 2];
}

__global__ void sum_list(const Node* node, int* total) {
    for (; node; node = node->next) *total += node->value;
}

__global__ void swap_pairs(float2* pairs) {
    float2 pair = pairs[threadIdx.x];
    pairs[threadIdx.x] = make_float2(pair.y, pair.x);
}

__global__ void reverse(int* values, int n) {
    extern __shared__ int staged[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) staged[i] = values[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) values[i] = staged[n - 1 - i];
}

__global__ void count_then_read(int* count, int* seen) {
    atomicAdd(count, 1);
    cooperative_groups::this_grid().sync();
    seen[global_index()] = *count;
}

__global__ void greet(int number) { printf("hello %d\n", number); }

__global__ void store(int* values, long index) {
    values[index] = 1;  // the stray store
}
