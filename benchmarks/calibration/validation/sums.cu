// Sums and prefix sums: the textbook sequence of reductions, and two scans.
#include "../program.cuh"

constexpr int N = 4 << 20, BLOCK = 256;

KERNEL sum_float_atomic(const float* in, float* out) { atomicAdd(out, in[THREAD]); }

KERNEL sum_modulo(const float* in, float* out) {
    extern __shared__ float part[];
    unsigned t = threadIdx.x;
    part[t] = in[THREAD];
    __syncthreads();
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0) part[t] += part[t + gap];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

KERNEL sum_strided(const float* in, float* out) {
    __shared__ float part[BLOCK];
    part[threadIdx.x] = in[THREAD];
    __syncthreads();
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        int i = 2 * gap * threadIdx.x;
        if (i < BLOCK) part[i] += part[i + gap];
        __syncthreads();
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

KERNEL sum_sequential(const float* in, float* out) {
    extern __shared__ float part[];
    part[threadIdx.x] = in[THREAD];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

KERNEL sum_shuffle(const float4* in, float* out, int n) {
    float sum = 0;
    for (int i = THREAD; i < n; i += THREADS) sum += in[i].x + in[i].y + in[i].z + in[i].w;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

KERNEL scan_doubling(const float* in, float* out) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x;
    part[t] = in[THREAD];
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        __syncthreads();
        float left = t >= gap ? part[t - gap] : 0;
        __syncthreads();
        part[t] += left;
    }
    out[THREAD] = part[t];
}

KERNEL scan_shuffle(const float* in, float* out) {
    __shared__ float totals[BLOCK / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float sum = in[THREAD];
    for (int d = 1; d < 32; d *= 2) {
        float left = __shfl_up_sync(~0u, sum, d);
        if (lane >= d) sum += left;
    }
    if (lane == 31) totals[warp] = sum;
    __syncthreads();
    for (int w = 0; w < warp; w++) sum += totals[w];
    out[THREAD] = sum;
}

int main() {
    float *in = reals(N), *out = reals(N);
    sum_float_atomic<<<N / 16 / BLOCK, BLOCK>>>(in, out), collect(out, 1);
    sum_modulo<<<N / BLOCK, BLOCK, 4 * BLOCK>>>(in, out), collect(out, N / BLOCK);
    sum_strided<<<N / BLOCK, BLOCK>>>(in, out), collect(out, N / BLOCK);
    sum_sequential<<<N / 512, 512, 4 * 512>>>(in, out), collect(out, N / BLOCK);
    sum_shuffle<<<SMS * 4, BLOCK>>>((float4*)in, out, N / 4), collect(out, 1);
    scan_doubling<<<N / BLOCK, BLOCK>>>(in, out), collect(out, N);
    scan_shuffle<<<N / BLOCK, BLOCK>>>(in, out), collect(out, N);
    return 0;
}
