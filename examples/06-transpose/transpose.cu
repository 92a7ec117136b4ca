// Transposes an n x n matrix four ways, beside a plain copy of the same bytes.
#include "../lesson.h"

constexpr int ROWS = 8;  // of threads in a block

// A warp reads along a row, but writes down a column.
__global__ void direct(const float *in, float *out, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * ROWS + threadIdx.y;
    out[x * n + y] = in[y * n + x];
}

// Turning a tile in shared memory lets both the reads and the writes run along rows.
template <int TILE, int PADDING> __global__ void tiled(const float *in, float *out, int n) {
    __shared__ float tile[TILE][TILE + PADDING];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int x = threadIdx.x;

    for (int step = 0; step < TILE; step += ROWS) {
        int y = threadIdx.y + step;
        tile[y][x] = in[(top + y) * n + left + x];
    }
    __syncthreads();
    for (int step = 0; step < TILE; step += ROWS) {
        int y = threadIdx.y + step;
        out[(left + y) * n + top + x] = tile[x][y];
    }
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1024, 64, 16384);
    const int n = lesson.size;

    std::vector<float> matrix(n * n), expected(n * n);
    auto element = [](int row, int column) { return row * 1021 + column; };
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            matrix[y * n + x] = element(y, x);
            expected[y * n + x] = element(x, y);
        }
    DeviceArray<float> in(matrix), out(n * n);
    const double moved = 2.0 * in.bytes();

    auto run = [&](const char *name, auto kernel, dim3 tile) {
        dim3 grid(n / tile.x, n / tile.y), block(tile.x, ROWS);
        lesson.time(name, [&] { kernel<<<grid, block>>>(in, out, n); }, moved);
        require_equal(out, expected);
    };
    lesson.time("copy", [&] { CHECK(cudaMemcpyAsync(out, in, in.bytes(), cudaMemcpyDeviceToDevice)); }, moved);
    run("direct", direct, {32, ROWS});
    run("tiled", tiled<32, 0>, {32, 32});
    run("padded", tiled<32, 1>, {32, 32});
    run("padded, larger tile", tiled<64, 1>, {64, 64});

    puts("correct");
    return 0;
}
