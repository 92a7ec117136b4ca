// Reads a small table from constant memory, and through a texture.
#include "../lesson.h"

constexpr int ENTRIES = 64;

__constant__ float table[ENTRIES];

// Every thread adds up the whole table. With a `skew` of 1, each lane starts at a different entry.
__global__ void from_constant(int skew, float *out) {
    float sum = 0;
    for (int k = 0; k < ENTRIES; k++) sum += table[(k + skew * threadIdx.x) % ENTRIES];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Entry k is centred on k + 0.5. The texture unit blends neighbours, and clamps at the ends.
__global__ void from_texture(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex1D<float>(texture, 0.5f + threadIdx.x / 4.0f);
}

void read_constants(const Lesson &lesson, const std::vector<float> &squares) {
    const int n = lesson.size;
    CHECK(cudaMemcpyToSymbol(table, squares.data(), sizeof table));
    const std::vector<float> expected(n, (ENTRIES - 1) * ENTRIES * (2 * ENTRIES - 1) / 6);
    DeviceArray<float> out(n);

    lesson.time("one entry for a warp", [&] { from_constant<<<n / 256, 256>>>(0, out); });
    require_equal(out, expected);
    lesson.time("one entry for each lane", [&] { from_constant<<<n / 256, 256>>>(1, out); });
    require_equal(out, expected);
}

void read_texture(const std::vector<float> &squares) {
    cudaArray_t array;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMallocArray(&array, &format, ENTRIES));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, squares.data(), sizeof table, sizeof table, 1, cudaMemcpyHostToDevice));

    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

    DeviceArray<float> out(4 * ENTRIES);
    from_texture<<<1, 4 * ENTRIES>>>(texture, out);
    const auto samples = out.to_host();
    printf("from 1 to 4 by texture: %g %g %g %g %g\n", samples[4], samples[5], samples[6], samples[7], samples[8]);
    for (int i = 0; i < 4 * ENTRIES; i++) {
        float left = squares[i / 4], right = squares[std::min(i / 4 + 1, ENTRIES - 1)];
        require(samples[i] == left + (right - left) * (i % 4) / 4);
    }

    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFreeArray(array));
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 16);
    std::vector<float> squares(ENTRIES);
    for (int k = 0; k < ENTRIES; k++) squares[k] = k * k;
    read_constants(lesson, squares);
    read_texture(squares);

    puts("correct");
    return 0;
}
