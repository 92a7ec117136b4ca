// Pieces of machine learning: softmax two ways, an activation, nearest centres, and their sums.
#include "../program.cuh"

constexpr int ROWS = 16384, WIDTH = 256, POINTS = 1 << 19, CENTRES = 32, DIMENSIONS = 8;

KERNEL softmax_by_thread(const float* in, float* out) {
    const float* row = in + THREAD * WIDTH;
    float total = 0;
    for (int c = 0; c < WIDTH; c++) total += __expf(row[c]);
    for (int c = 0; c < WIDTH; c++) out[THREAD * WIDTH + c] = __expf(row[c]) / total;
}

KERNEL softmax_by_block(const float* in, float* out) {
    __shared__ float part[WIDTH];
    float mine = part[threadIdx.x] = __expf(in[THREAD]);
    for (int half = WIDTH / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    }
    __syncthreads();
    out[THREAD] = mine / part[0];
}

KERNEL gelu(const float* in, float* out) {
    float x = in[THREAD];
    out[THREAD] = 0.5f * x * (1 + tanhf(0.79788f * (x + 0.044715f * x * x * x)));
}

__device__ __forceinline__ void nearest(const float* points, const float* centres, int* out, int across, int along) {
    float mine[DIMENSIONS], best = 1e30f;
    for (int d = 0; d < DIMENSIONS; d++) mine[d] = points[THREAD * across + d * along];
    int winner = 0;
#pragma unroll 2
    for (int c = 0; c < CENTRES; c++) {
        float distance = 0;
        for (int d = 0; d < DIMENSIONS; d++) {
            float gap = mine[d] - centres[c * DIMENSIONS + d];
            distance += gap * gap;
        }
        if (distance < best) best = distance, winner = c;
    }
    out[THREAD] = winner;
}

KERNEL nearest_global(const float* points, const float* centres, int* out) { nearest(points, centres, out, DIMENSIONS, 1); }

KERNEL nearest_shared(const float* points, const float* centres, int* out) {
    __shared__ float copy[CENTRES * DIMENSIONS];
    copy[threadIdx.x] = centres[threadIdx.x];
    __syncthreads();
    nearest(points, copy, out, 1, POINTS);
}

KERNEL centre_sums(const float* points, const int* labels, float* sums) {
    for (int d = 0; d < 2; d++) atomicAdd(&sums[labels[THREAD] * DIMENSIONS + d], points[d * POINTS + THREAD]);
}

int main() {
    float *in = reals(ROWS * WIDTH), *out = reals(ROWS * WIDTH), *centres = reals(CENTRES * DIMENSIONS);
    softmax_by_thread<<<ROWS / 128, 128>>>(in, out), collect(out, ROWS * WIDTH);
    softmax_by_block<<<ROWS, WIDTH>>>(in, out), collect(out, ROWS * WIDTH);
    gelu<<<ROWS * WIDTH / 512, 512>>>(in, out), collect(out, ROWS * WIDTH);
    nearest_global<<<POINTS / 256, 256>>>(in, centres, (int*)out), collect(out, POINTS);
    nearest_shared<<<POINTS / 256, 256>>>(in, centres, (int*)out), collect(out, POINTS);
    centre_sums<<<POINTS / 256, 256>>>(in, integers(POINTS, CENTRES), centres), collect(centres, CENTRES * DIMENSIONS);
    return 0;
}
