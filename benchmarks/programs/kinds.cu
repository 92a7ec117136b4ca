// Kernels of many kinds. Prints each one's name, best time in seconds, and the bytes and operations that it needs.
#include <cuda_fp16.h>
#include <mma.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <vector>

__device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 15) * 0x85EBCA6Bu;
    x = (x ^ x >> 13) * 0xC2B2AE35u;
    return x ^ x >> 16;
}

__global__ void fill(float* reals, unsigned* integers, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) integers[i] = scramble(i + 1), reals[i] = (integers[i] >> 8) / 16777216.0f;
}

__global__ void stencil_2d(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}

__global__ void stencil_3d(const float* in, float* out, int n) {
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z = blockIdx.z * 8 + threadIdx.z;
    if (!x || !y || !z || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    size_t i = ((size_t)z * n + y) * n + x, plane = (size_t)n * n;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane] - 6 * in[i];
}

__global__ void blur_clamped(const unsigned char* in, unsigned char* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, sum = 0;
    if (x >= width || y >= height) return;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) sum += in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    }
    out[y * width + x] = sum / 9;
}

__global__ void scan_blocks(const float* in, float* out) {
    __shared__ float sums[512];
    int t = threadIdx.x, base = blockIdx.x * 512;
    sums[t] = in[base + t], sums[t + 256] = in[base + t + 256];
    for (int step = 1; step < 512; step *= 2) {
        __syncthreads();
        int i = (t + 1) * step * 2 - 1;
        if (i < 512) sums[i] += sums[i - step];
    }
    for (int step = 128; step; step /= 2) {
        __syncthreads();
        int i = (t + 1) * step * 2 - 1;
        if (i + step < 512) sums[i + step] += sums[i];
    }
    __syncthreads();
    out[base + t] = sums[t], out[base + t + 256] = sums[t + 256];
}

__global__ void sort_blocks(const unsigned* in, unsigned* out) {
    __shared__ unsigned keys[256];
    unsigned t = threadIdx.x;
    keys[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned size = 2; size <= blockDim.x; size *= 2) {
        for (unsigned step = size / 2; step; step /= 2) {
            unsigned other = t ^ step;
            if (other > t) {
                unsigned a = keys[t], b = keys[other];
                if ((a > b) == !(t & size)) keys[t] = b, keys[other] = a;
            }
            __syncthreads();
        }
    }
    out[blockIdx.x * blockDim.x + t] = keys[t];
}

__global__ void search_level(const unsigned* edges, int* levels, int vertices, int level) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= vertices || levels[v] != level) return;
    for (int e = v * 8, end = e + 1 + edges[v] % 8; e < end; e++) {
        int next = edges[e] % vertices;
        if (levels[next] < 0) levels[next] = level + 1;
    }
}

__global__ void product_naive(const float* a, const float* b, float* c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void product_in_registers(const float* a, const float* b, float* c, int n) {
    __shared__ float left[64][16], right[16][64];
    int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    float sums[4][4] = {};
    for (int base = 0; base < n; base += 16) {
        for (int i = 0; i < 4; i++) {
            left[ty + 16 * i][tx] = a[(blockIdx.y * 64 + ty + 16 * i) * n + base + tx];
            right[ty][tx + 16 * i] = b[(base + ty) * n + blockIdx.x * 64 + tx + 16 * i];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            for (int i = 0; i < 4; i++) {
                for (int j = 0; j < 4; j++) sums[i][j] += left[ty * 4 + i][k] * right[k][tx * 4 + j];
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) c[(blockIdx.y * 64 + ty * 4 + i) * n + blockIdx.x * 64 + tx * 4 + j] = sums[i][j];
    }
}

__global__ void product_on_tensor_cores(const half* a, const half* b, float* c, int n) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0.0f);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(left, a + blockIdx.y * 16 * n + k, n);
        load_matrix_sync(right, b + k * n + blockIdx.x * 16, n);
        mma_sync(sums, left, right, sums);
    }
    store_matrix_sync(c + blockIdx.y * 16 * n + blockIdx.x * 16, sums, n, mem_row_major);
}

__global__ void to_halves(const float* in, half* out) { out[blockIdx.x * 256 + threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x]; }

__global__ void dot_by_warps(const float* a, const float* b, float* total, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
    for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void softmax_rows(const float* in, float* out, int width) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float most = -INFINITY, sum = 0;
    for (int i = lane; i < width; i += 32) most = fmaxf(most, in[row * width + i]);
    for (int step = 16; step; step /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, step));
    for (int i = lane; i < width; i += 32) sum += expf(in[row * width + i] - most);
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int i = lane; i < width; i += 32) out[row * width + i] = expf(in[row * width + i] - most) / sum;
}

__global__ void nearest_centre(const float* points, const float* centres, int* nearest, int dimensions, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float least = INFINITY;
    int best = 0;
    for (int c = 0; c < count; c++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = points[i * dimensions + d] - centres[c * dimensions + d];
            distance += difference * difference;
        }
        if (distance < least) least = distance, best = c;
    }
    nearest[i] = best;
}

__global__ void throw_darts(unsigned* hits, int throws) {
    unsigned state = scramble(blockIdx.x * blockDim.x + threadIdx.x), inside = 0;
    for (int i = 0; i < throws; i++) {
        float x = ((state = state * 1664525u + 1013904223u) >> 8) / 16777216.0f;
        float y = ((state = state * 1664525u + 1013904223u) >> 8) / 16777216.0f;
        inside += x * x + y * y <= 1;
    }
    atomicAdd(hits, inside);
}

__global__ void binary_search(const unsigned* keys, int* found, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (found[n + middle] < keys[i] % n) low = middle + 1;
        else high = middle;
    }
    found[i] = low;
}

__global__ void count_up(int* numbers) { numbers[blockIdx.x * 256 + threadIdx.x] = blockIdx.x * 256 + threadIdx.x; }

__global__ void nudge(float* values) { values[threadIdx.x] += 1; }

// The two roofs, as kernels that do nothing else.
__global__ void copy(const float* in, float* out) { out[blockIdx.x * 256 + threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x]; }

__global__ void multiply_add(float* values, int rounds) {
    float a = values[threadIdx.x], b = a + 1, c = a + 2, scale = values[0];
    for (int i = 0; i < rounds; i++) a = fmaf(a, scale, scale), b = fmaf(b, scale, scale), c = fmaf(c, scale, scale);
    values[256 + blockIdx.x * 256 + threadIdx.x] = a + b + c;
}

static const char* only;

template <class Launch>
void time(const char* name, double bytes, double operations, Launch launch) {
    if (only && !strstr(only, name)) return;
    double best = 1e9;
    for (int round = 0; round < 5; round++) {
        auto start = std::chrono::steady_clock::now();
        launch();
        if (cudaDeviceSynchronize() || cudaGetLastError()) exit(1);
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    printf("%s %.6f %.0f %.0f\n", name, best, bytes, operations);
}

int main(int count, char** arguments) {
    only = count > 1 ? arguments[1] : nullptr;
    const int n = 1 << 24, side = 4096, cube = 256, m = 512, million = 1 << 20;
    float *in, *out;
    unsigned* keys;
    half* halves;
    cudaMalloc(&in, 4 * n), cudaMalloc(&out, 4 * n), cudaMalloc(&keys, 4 * n), cudaMalloc(&halves, 2 * m * m);
    fill<<<n / 256, 256>>>(in, keys, n);
    to_halves<<<m * m / 256, 256>>>(in, halves);
    int* integers = (int*)out;
    const dim3 tile(16, 16), image(side / 16, side / 16);
    const double product = 2.0 * m * m * m;

    time("copy", 8.0 * n, 0, [&] { copy<<<n / 256, 256>>>(in, out); });
    time("multiply_add", 0, 6.0 * 4096 * 65536, [&] { multiply_add<<<256, 256>>>(out, 4096); });
    time("stencil_2d", 8.0 * n, 5.0 * n, [&] { stencil_2d<<<image, tile>>>(in, out, side, side); });
    time("stencil_3d", 8.0 * n, 7.0 * n, [&] { stencil_3d<<<dim3(32, 32, 32), dim3(8, 8, 8)>>>(in, out, cube); });
    time("blur_clamped", 2.0 * n, 9.0 * n, [&] { blur_clamped<<<image, tile>>>((unsigned char*)keys, (unsigned char*)out, side, side); });
    time("scan_blocks", 2.0 * n, n / 2, [&] { scan_blocks<<<n / 4 / 512, 256>>>(in, out); });
    time("sort_blocks", 8.0 * million, 18.0 * million, [&] { sort_blocks<<<million / 256, 256>>>(keys, (unsigned*)out); });
    time("graph_search", 100.0 * million, 0, [&] {
        cudaMemset(integers, 0xFF, 4 * million), cudaMemset(integers, 0, 4);
        for (int level = 0; level < 16; level++) search_level<<<million / 256, 256>>>(keys, integers, million, level);
    });
    time("product_naive", 12.0 * m * m, product, [&] { product_naive<<<dim3(m / 16, m / 16), tile>>>(in, in, out, m); });
    time("product_in_registers", 12.0 * m * m, product, [&] { product_in_registers<<<dim3(m / 64, m / 64), 256>>>(in, in, out, m); });
    time("product_on_tensor_cores", 8.0 * m * m, product, [&] { product_on_tensor_cores<<<dim3(m / 16, m / 16), 32>>>(halves, halves, out, m); });
    time("dot_by_warps", 4.0 * n, n, [&] { dot_by_warps<<<512, 256>>>(in, in + n / 2, out, n / 2); });
    time("softmax_rows", 2.0 * n, 30.0 * n / 4, [&] { softmax_rows<<<n / 4 / 512 / 8, 256>>>(in, out, 512); });
    time("nearest_centre", 9.0 * million, 96.0 * million, [&] { nearest_centre<<<million / 4 / 256, 256>>>(in, in, integers, 8, 16); });
    time("random_numbers", 0, 14.0 * 65536 * 512, [&] { throw_darts<<<256, 256>>>((unsigned*)out, 512); });
    count_up<<<million / 4 / 256, 256>>>(integers + million / 4);
    time("binary_search", 19.0 * million, 18.0 * million, [&] { binary_search<<<million / 4 / 256, 256>>>(keys, integers, million / 4); });
    time("tiny_launches", 512.0 * 2000, 64.0 * 2000, [&] { for (int i = 0; i < 2000; i++) nudge<<<1, 64>>>(out); });
}
