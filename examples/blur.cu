// Blurs three frames, each in its own stream. It has three classic faults for the profiler to find.
//
//     warpglass profile examples/blur.cu --html blur.html
#include <cstdio>

#include "check.h"

const int SIZE = 1024, TILE = 32, STEP = 8, FRAMES = 3, PASSES = 2;

// Neighbouring threads take neighbouring rows, so their pixels are far apart.
__global__ void blur_rows(const float *in, float *out) {
    int y = blockIdx.x * TILE + threadIdx.x;
    int x = blockIdx.y * STEP + threadIdx.y;
    float left = in[y * SIZE + max(x - 1, 0)];
    float right = in[y * SIZE + min(x + 1, SIZE - 1)];
    out[y * SIZE + x] = 0.5f * (left + right);
}

// A column of the tile lies in one bank.
__global__ void transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    for (int y = threadIdx.y; y < TILE; y += STEP)
        tile[y][x] = in[(top + y) * SIZE + left + x];
    __syncthreads();

    for (int y = threadIdx.y; y < TILE; y += STEP)
        out[(left + y) * SIZE + top + x] = tile[x][y];
}

// Dark and light pixels are mixed within each warp.
__global__ void raise_contrast(float *pixels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = pixels[i];
    if (value < 0.5f) {
        for (int k = 0; k < 100; k++) value -= 0.02f * value * value;
    } else {
        for (int k = 0; k < 100; k++) value += 0.02f * value * (1 - value);
    }
    pixels[i] = value;
}

int main() {
    const int pixels = SIZE * SIZE;
    const size_t bytes = pixels * sizeof(float);
    float *frames, *images, *scratch;
    CHECK(cudaMallocHost(&frames, FRAMES * bytes));
    CHECK(cudaMalloc(&images, FRAMES * bytes));
    CHECK(cudaMalloc(&scratch, FRAMES * bytes));
    unsigned noise = 1;
    for (int i = 0; i < FRAMES * pixels; i++) {
        noise = noise * 1664525 + 1013904223;
        frames[i] = (noise >> 8) / 16777216.0f;
    }

    const dim3 block(TILE, STEP), strips(SIZE / TILE, SIZE / STEP), tiles(SIZE / TILE, SIZE / TILE);
    for (int f = 0; f < FRAMES; f++) {
        float *frame = frames + f * pixels, *image = images + f * pixels, *blurred = scratch + f * pixels;
        cudaStream_t stream;
        CHECK(cudaStreamCreate(&stream));
        CHECK(cudaMemcpyAsync(image, frame, bytes, cudaMemcpyHostToDevice, stream));
        for (int pass = 0; pass < PASSES; pass++) {
            blur_rows<<<strips, block, 0, stream>>>(image, blurred);
            transpose<<<tiles, block, 0, stream>>>(blurred, image);
        }
        raise_contrast<<<pixels / 256, 256, 0, stream>>>(image);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(frame, image, bytes, cudaMemcpyDeviceToHost, stream));
        CHECK(cudaStreamDestroy(stream));
    }
    CHECK(cudaDeviceSynchronize());

    int grey = 0;
    for (int i = 0; i < FRAMES * pixels; i++) grey += frames[i] > 0.3f && frames[i] < 0.8f;
    printf("blur: %d frames of %d x %d pixels, %d left grey\n", FRAMES, SIZE, SIZE, grey);

    CHECK(cudaFree(images));
    CHECK(cudaFree(scratch));
    CHECK(cudaFreeHost(frames));
    return grey != 0;
}
