// Shared memory by rows and by columns, in words, doubles and float4; and a sorting network.
#include "../program.cuh"

constexpr int GRID = SMS * 8;

template <class T, int PITCH> __device__ __forceinline__ void row_sums(const T* in, T* out) {
    __shared__ T rows[128 * PITCH];
    for (int k = 0; k < PITCH; k++) rows[k * 128 + threadIdx.x] = in[k * 128 + threadIdx.x];
    __syncthreads();
    T sum = 0;
#pragma unroll 1
    for (int pass = 0; pass < 32; pass++)
        for (int k = 0; k < 16; k++) sum += rows[(threadIdx.x + pass) % 128 * PITCH + k];
    out[THREAD] = sum;
}

KERNEL rows_of_16(const float* in, float* out) { row_sums<float, 16>(in, out); }

KERNEL rows_of_17(const float* in, float* out) { row_sums<float, 17>(in, out); }

KERNEL rows_of_18(const float* in, float* out) { row_sums<float, 18>(in, out); }

KERNEL rows_of_16_doubles(const double* in, double* out) { row_sums<double, 16>(in, out); }

KERNEL rows_of_17_doubles(const double* in, double* out) { row_sums<double, 17>(in, out); }

KERNEL store_runs(const float* in, float* out) {
    __shared__ float runs[128 * 8];
    float x = in[threadIdx.x];
#pragma unroll 1
    for (int pass = 0; pass < 32; pass++) {
        for (int k = 0; k < 8; k++) runs[threadIdx.x * 8 + k] = x + k;
        __syncthreads();
        x = runs[threadIdx.x + pass];
        __syncthreads();
    }
    out[THREAD] = x;
}

KERNEL bitonic(const float* in, float* out) {
    __shared__ float keys[512];
    int t = threadIdx.x;
    keys[t] = in[THREAD];
    for (int size = 2; size <= 512; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            __syncthreads();
            int other = t ^ gap;
            if (other > t) {
                float a = keys[t], b = keys[other];
                if ((a > b) == ((t & size) == 0)) keys[t] = b, keys[other] = a;
            }
        }
    __syncthreads();
    out[THREAD] = keys[t];
}

int main() {
    float *in = reals(GRID * 512), *out = reals(GRID * 512);
    double* wide = reals<double>(4096);
    rows_of_16<<<GRID, 128>>>(in, out), collect(out, GRID * 128);
    rows_of_17<<<GRID, 128>>>(in, out), collect(out, GRID * 128);
    rows_of_18<<<GRID, 128>>>(in, out), collect(out, GRID * 128);
    rows_of_16_doubles<<<GRID, 128>>>(wide, (double*)out), collect(out, GRID * 256);
    rows_of_17_doubles<<<GRID, 128>>>(wide, (double*)out), collect(out, GRID * 256);
    store_runs<<<GRID, 128>>>(in, out), collect(out, GRID * 128);
    bitonic<<<GRID, 512>>>(in, out), collect(out, GRID * 512);
    return 0;
}
