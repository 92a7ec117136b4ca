// Image work: a rotation, halving, a separable filter in both directions, and the game of life.
#include "../program.cuh"

constexpr int W = 3072, H = 2048, R = 4;
#define ROW int(blockIdx.y * blockDim.y + threadIdx.y)

KERNEL rotate_direct(const float* in, float* out) { out[THREAD * H + H - 1 - ROW] = in[ROW * W + THREAD]; }

KERNEL rotate_tiled(const float* in, float* out) {
    __shared__ float tile[16][17];
    tile[threadIdx.y][threadIdx.x] = in[ROW * W + THREAD];
    __syncthreads();
    out[(blockIdx.x * 16 + threadIdx.y) * H + H - 1 - blockIdx.y * 16 - threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

KERNEL halve(const float* in, float* out) {
    const float* corner = in + 2 * ROW * W + 2 * THREAD;
    out[ROW * W / 2 + THREAD] = 0.25f * (corner[0] + corner[1] + corner[W] + corner[W + 1]);
}

__device__ __forceinline__ void box(const float* in, float* out, int step) {
    float sum = 0;
    for (int k = 0; k <= 2 * R; k++) sum += in[ROW * W + THREAD + k * step];
    out[ROW * W + THREAD] = sum / (2 * R + 1);
}

KERNEL box_across(const float* in, float* out) { box(in, out, 1); }

KERNEL box_down(const float* in, float* out) { box(in, out, W); }

KERNEL life(const unsigned char* in, unsigned char* out, int w, int h) {
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) alive += in[(ROW + dy + h) % h * w + (THREAD + dx + w) % w];
    out[ROW * w + THREAD] = alive == 3 || (alive == 4 && in[ROW * w + THREAD]);
}

int main() {
    float *in = reals(W * (H + 2 * R)), *out = reals(W * H);
    dim3 square(16, 16), squares(W / 16, H / 16), flat(64, 4), flats(W / 64, H / 4);
    rotate_direct<<<squares, square>>>(in, out), collect(out, W * H);
    rotate_tiled<<<squares, square>>>(in, out), collect(out, W * H);
    halve<<<dim3(W / 128, H / 8), flat>>>(in, out), collect(out, W * H / 4);
    box_across<<<flats, flat>>>(in, out), collect(out, W * H);
    box_down<<<flats, flat>>>(in, out), collect(out, W * H);
    unsigned char* cells = integers<unsigned char>(W * H, 2);
    life<<<flats, flat>>>(cells, (unsigned char*)out, W, H), collect(out, W * H / 4);
    return 0;
}
