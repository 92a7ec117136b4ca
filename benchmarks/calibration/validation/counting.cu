// Atomics: byte histograms, weighted bins, and compacting a list.
#include "../program.cuh"

constexpr int N = 4 << 20;

KERNEL bytes_global(const unsigned char* in, unsigned* bins) { atomicAdd(&bins[in[THREAD]], 1); }

KERNEL bytes_shared(const unsigned char* in, unsigned* bins, int n) {
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < n; i += THREADS) atomicAdd(&mine[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

KERNEL weights_global(const int* keys, const float* weights, float* bins) { atomicAdd(&bins[keys[THREAD]], weights[THREAD]); }

KERNEL weights_shared(const int* keys, const float* weights, float* bins, int n) {
    __shared__ float mine[64];
    if (threadIdx.x < 64) mine[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < n; i += THREADS) atomicAdd(&mine[keys[i] % 64], weights[i]);
    __syncthreads();
    if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

KERNEL compact_global(const float* in, float* out, unsigned* count) {
    if (in[THREAD] < 0.3f) out[atomicAdd(count, 1)] = in[THREAD];
}

KERNEL compact_by_block(const float* in, float* out, unsigned* count) {
    __shared__ unsigned kept, first;
    if (threadIdx.x == 0) kept = 0;
    __syncthreads();
    float value = in[THREAD];
    unsigned place = value < 0.3f ? atomicAdd(&kept, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0) first = atomicAdd(count, kept);
    __syncthreads();
    if (value < 0.3f) out[first + place] = value;
}

int main() {
    unsigned char* bytes = integers<unsigned char>(N, 256);
    int* keys = integers(N, 50000);
    float *in = reals(N), *out = reals(N);
    unsigned* bins = integers<unsigned>(256, 1);
    bytes_global<<<N / 256, 256>>>(bytes, bins), collect(bins, 256);
    bytes_shared<<<SMS * 8, 256>>>(bytes, bins, N), collect(bins, 256);
    weights_global<<<N / 256, 256>>>(keys, in, out), collect(out, 50000);
    weights_shared<<<SMS * 4, 256>>>(keys, in, out, N), collect(out, 64);
    compact_global<<<N / 256, 256>>>(in, out, bins), collect(bins, 1);
    compact_by_block<<<N / 256, 256>>>(in, out, bins), collect(bins, 1);
    return 0;
}
