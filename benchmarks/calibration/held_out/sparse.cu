// A sparse product by thread and by warp, walks through a forest, and counting the degrees of a graph.
#include "../program.cuh"

constexpr int ROWS = 1 << 17, PER_ROW = 24, EDGES = ROWS * PER_ROW;

KERNEL sparse_by_thread(const int* starts, const int* columns, const float* values, const float* x, float* y) {
    float sum = 0;
    for (int e = starts[THREAD]; e < starts[THREAD + 1]; e++) sum += values[e] * x[columns[e]];
    y[THREAD] = sum;
}

KERNEL sparse_by_warp(const int* starts, const int* columns, const float* values, const float* x, float* y) {
    int row = THREAD / 32;
    float sum = 0;
    for (int e = starts[row] + THREAD % 32; e < starts[row + 1]; e += 32) sum += values[e] * x[columns[e]];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    if (THREAD % 32 == 0) y[row] = sum;
}

__device__ __forceinline__ void depths(const int* parent, int* out, int n) {
    for (int i = THREAD; i < n; i += THREADS) {
        int depth = 0;
        for (int at = EDGES - 1 - i; at > 0; at = parent[at]) depth++;
        out[i] = depth;
    }
}

KERNEL depths_few_warps(const int* parent, int* out, int n) { depths(parent, out, n); }

KERNEL depths_many_warps(const int* parent, int* out, int n) { depths(parent, out, n); }

KERNEL degrees(const int* columns, int* out) { atomicAdd(&out[columns[THREAD]], 1); }

int main() {
    int* starts = input<int>(ROWS + 1, [](size_t i) { return i == ROWS ? EDGES : i * PER_ROW + random_bits() % 16; });
    int *columns = integers(EDGES, ROWS), *parent = input<int>(EDGES, [](size_t i) { return i * random_bits() >> 24; });
    float *values = reals(EDGES), *x = reals(ROWS), *y = reals(4 * ROWS);
    sparse_by_thread<<<ROWS / 256, 256>>>(starts, columns, values, x, y), collect(y, ROWS);
    sparse_by_warp<<<ROWS / 8, 256>>>(starts, columns, values, x, y), collect(y, ROWS);
    depths_few_warps<<<SMS, 64>>>(parent, (int*)y, 4 * ROWS), collect(y, 4 * ROWS);
    depths_many_warps<<<ROWS / 64, 256>>>(parent, (int*)y, 4 * ROWS), collect(y, 4 * ROWS);
    degrees<<<EDGES / 256, 256>>>(columns, (int*)y), collect(y, ROWS);
    return 0;
}
