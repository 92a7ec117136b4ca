// Five-point and 5x5 stencils: by rows, by columns, through a shared tile.
#include "../program.cuh"

constexpr int W = 2048, H = 2048, T = 16;
__constant__ float weights[25];

__device__ __forceinline__ void relax(const float* in, float* out, int x, int y) {
    if (x > 0 && y > 0 && x < W - 1 && y < H - 1)
        out[y * W + x] = 0.2f * (in[y * W + x] + in[y * W + x - 1] + in[y * W + x + 1] + in[(y - 1) * W + x] + in[(y + 1) * W + x]);
}

KERNEL stencil_rows(const float* in, float* out) { relax(in, out, THREAD, blockIdx.y * blockDim.y + threadIdx.y); }

KERNEL stencil_columns(const float* in, float* out) { relax(in, out, blockIdx.y * blockDim.y + threadIdx.y, THREAD); }

KERNEL stencil_narrow_blocks(const float* in, float* out) { relax(in, out, THREAD, blockIdx.y * blockDim.y + threadIdx.y); }

KERNEL blur_global(const float* in, float* out) {
    int x = THREAD, y = blockIdx.y * T + threadIdx.y;
    float sum = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++) sum += weights[dy * 5 + dx] * in[min(y + dy, H - 1) * W + min(x + dx, W - 1)];
    out[y * W + x] = sum;
}

KERNEL blur_shared(const float* in, float* out) {
    __shared__ float tile[T + 4][T + 4];
    for (int i = threadIdx.y * T + threadIdx.x; i < (T + 4) * (T + 4); i += T * T) {
        int row = i / (T + 4), column = i % (T + 4);
        tile[row][column] = in[min(blockIdx.y * T + row, H - 1) * W + min(blockIdx.x * T + column, W - 1)];
    }
    __syncthreads();
    float sum = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++) sum += weights[dy * 5 + dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[(blockIdx.y * T + threadIdx.y) * W + THREAD] = sum;
}

int main() {
    float *in = reals(W * H), *out = reals(W * H);
    stencil_rows<<<dim3(W / 32, H / 8), dim3(32, 8)>>>(in, out), collect(out, W * H);
    stencil_columns<<<dim3(H / 32, W / 8), dim3(32, 8)>>>(in, out), collect(out, W * H);
    stencil_narrow_blocks<<<dim3(W / 4, H / 64), dim3(4, 64)>>>(in, out), collect(out, W * H);
    blur_global<<<dim3(W / T, H / T), dim3(T, T)>>>(in, out), collect(out, W * H);
    blur_shared<<<dim3(W / T, H / T), dim3(T, T)>>>(in, out), collect(out, W * H);
    return 0;
}
