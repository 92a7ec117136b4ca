// Indirect access: gathers, a scatter, a binary search, and tables in constant, shared and local memory.
#include "../program.cuh"

constexpr int N = 4 << 20, TABLE = 256;
__constant__ float constant_table[TABLE];

KERNEL gather_in_order(const int* index, const float* in, float* out) { out[THREAD] = in[index[THREAD]]; }

KERNEL gather_random(const int* index, const float* in, float* out) { out[THREAD] = in[index[THREAD]]; }

KERNEL gather_random_large(const int* index, const float* in, float* out) { out[THREAD] = in[index[THREAD] * 8]; }

KERNEL scatter_random(const int* index, const float* in, float* out) { out[index[THREAD]] = in[THREAD]; }

KERNEL binary_search(const int* sorted, const int* keys, int* out, int n) {
    int key = keys[THREAD], low = 0, high = n;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (sorted[middle] <= key) low = middle;
        else high = middle;
    }
    out[THREAD] = low;
}

__device__ __forceinline__ void look_up(const float* table, unsigned key, float* out) {
    float sum = 0;
#pragma unroll 8
    for (int i = 0; i < 32; i++, key = key * 1664525u + 1013904223u) sum += table[key >> 24];
    out[THREAD] = sum;
}

KERNEL table_constant(const int* keys, float* out) { look_up(constant_table, keys[THREAD], out); }

KERNEL table_global(const int* keys, const float* table, float* out) { look_up(table, keys[THREAD], out); }

KERNEL table_shared(const int* keys, const float* table, float* out) {
    __shared__ float copy[TABLE];
    copy[threadIdx.x] = table[threadIdx.x];
    __syncthreads();
    look_up(copy, keys[THREAD], out);
}

KERNEL table_local(const int* keys, float* out) {
    float counts[16] = {};
    unsigned key = keys[THREAD];
    for (int i = 0; i < 32; i++, key = key * 1664525u + 1013904223u) counts[key >> 28] += i;
    out[THREAD] = counts[key >> 28];
}

int main() {
    float *large = reals(8 * N), *in = reals(N), *out = reals(N);
    int *ordered = input<int>(N, [](size_t i) { return i; }), *mixed = integers(N, N);
    gather_in_order<<<N / 256, 256>>>(ordered, in, out), collect(out, N);
    gather_random<<<N / 256, 256>>>(mixed, in, out), collect(out, N);
    gather_random_large<<<N / 256, 256>>>(mixed, large, out), collect(out, N);
    scatter_random<<<N / 256, 256>>>(mixed, in, out), collect(out, N);
    binary_search<<<N / 2048, 256>>>(ordered, mixed, (int*)out, N), collect(out, N / 8);
    table_constant<<<N / 4096, 256>>>(mixed, out), collect(out, N / 16);
    table_global<<<N / 1024, 256>>>(mixed, in, out), collect(out, N / 4);
    table_shared<<<N / 1024, 256>>>(mixed, in, out), collect(out, N / 4);
    table_local<<<N / 2048, 256>>>(mixed, out), collect(out, N / 8);
    return 0;
}
