// A 5 x 5 blur. Each block copies its tile of the image, and the border round it, into shared memory once.
//
//     warpglass run examples/convolution.cu
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int RADIUS = 2, TAPS = 2 * RADIUS + 1;
constexpr int TILE = 16, PADDED = TILE + 2 * RADIUS;

__constant__ float weights[TAPS][TAPS];

__host__ __device__ float pixel_or_zero(const float *image, int width, int height, int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < height ? image[y * width + x] : 0.0f;
}

__global__ void blur(const float *in, float *out, int width, int height) {
    __shared__ float tile[PADDED][PADDED];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    for (int row = threadIdx.y; row < PADDED; row += TILE)
        for (int column = threadIdx.x; column < PADDED; column += TILE)
            tile[row][column] = pixel_or_zero(in, width, height, left + column - RADIUS, top + row - RADIUS);
    __syncthreads();

    float sum = 0.0f;
    for (int row = 0; row < TAPS; row++)
        for (int column = 0; column < TAPS; column++)
            sum += weights[row][column] * tile[threadIdx.y + row][threadIdx.x + column];

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = sum;
}

int main() {
    const int width = 1000, height = 700;
    const size_t bytes = width * height * sizeof(float);
    std::vector<float> image(width * height), blurred(width * height);
    for (int i = 0; i < width * height; i++) image[i] = i * 7 % 251;

    // Multiples of 1/256 keep every sum exact, so the host's answer must match to the bit.
    const float binomial[TAPS] = {1, 4, 6, 4, 1};
    float filter[TAPS][TAPS];
    for (int row = 0; row < TAPS; row++)
        for (int column = 0; column < TAPS; column++) filter[row][column] = binomial[row] * binomial[column] / 256;

    float *in, *out;
    CHECK(cudaMalloc(&in, bytes));
    CHECK(cudaMalloc(&out, bytes));
    CHECK(cudaMemcpy(in, image.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(weights, filter, sizeof filter));

    dim3 block(TILE, TILE), grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    blur<<<grid, block>>>(in, out, width, height);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(blurred.data(), out, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));

    int wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float sum = 0.0f;
            for (int row = 0; row < TAPS; row++)
                for (int column = 0; column < TAPS; column++)
                    sum += filter[row][column] *
                           pixel_or_zero(image.data(), width, height, x + column - RADIUS, y + row - RADIUS);
            wrong += sum != blurred[y * width + x];
        }
    printf("convolution: %d x %d pixels, %d wrong\n", width, height, wrong);
    return wrong != 0;
}
