// A matrix times a vector, by thread, column and warp; and products of a matrix with a transpose.
#include "../program.cuh"

constexpr int ROWS = 8192, COLUMNS = 1024, M = 512, T = 32;

KERNEL matvec_thread_per_row(const float* a, const float* x, float* y, int columns) {
    float sum = 0;
    for (int c = 0; c < columns; c++) sum += a[THREAD * columns + c] * x[c];
    y[THREAD] = sum;
}

KERNEL matvec_column_major(const float* a, const float* x, float* y, int columns) {
    float sum = 0;
    for (int c = 0; c < columns; c++) sum += a[c * ROWS + THREAD] * x[c];
    y[THREAD] = sum;
}

KERNEL matvec_warp_per_row(const float* a, const float* x, float* y, int columns) {
    int row = THREAD / 32, lane = THREAD % 32;
    float sum = 0;
    for (int c = lane; c < columns; c += 32) sum += a[row * columns + c] * x[c];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (lane == 0) y[row] = sum;
}

template <class F, int PITCH> __device__ __forceinline__ void gram(const F* a, F* c) {
    __shared__ F left[T][PITCH], right[T][PITCH];
    int x = threadIdx.x, y = threadIdx.y;
    F sum = 0;
    for (int k0 = 0; k0 < M; k0 += T) {
        left[y][x] = a[(blockIdx.y * T + y) * M + k0 + x];
        right[y][x] = a[(blockIdx.x * T + y) * M + k0 + x];
        __syncthreads();
        for (int k = 0; k < T; k++) sum += left[y][k] * right[x][k];
        __syncthreads();
    }
    c[(blockIdx.y * T + y) * M + blockIdx.x * T + x] = sum;
}

KERNEL gram_unpadded(const float* a, float* c) { gram<float, T>(a, c); }

KERNEL gram_padded(const float* a, float* c) { gram<float, T + 1>(a, c); }

KERNEL gram_double(const double* a, double* c) { gram<double, T + 1>(a, c); }

int main() {
    float *a = reals(ROWS * COLUMNS), *x = reals(COLUMNS), *y = reals(M * M);
    matvec_thread_per_row<<<ROWS / 128, 128>>>(a, x, y, COLUMNS), collect(y, ROWS);
    matvec_column_major<<<ROWS / 128, 128>>>(a, x, y, COLUMNS), collect(y, ROWS);
    matvec_warp_per_row<<<ROWS / 8, 256>>>(a, x, y, COLUMNS), collect(y, ROWS);
    dim3 grid(M / T, M / T), block(T, T);
    gram_unpadded<<<grid, block>>>(a, y), collect(y, M * M);
    gram_padded<<<grid, block>>>(a, y), collect(y, M * M);
    double *wide = reals<double>(M * M), *product = reals<double>(M * M);
    gram_double<<<grid, block>>>(wide, product), collect(product, M * M);
    return 0;
}
