// Squares an array, and times the journey to the GPU and back beside the work itself.
#include "../lesson.h"

__global__ void square(float *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] *= values[i];
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 20);
    const int n = lesson.size;
    const size_t bytes = n * sizeof(float);

    // Pinned memory crosses the bus fastest, so this is the best case.
    float *host;
    CHECK(cudaMallocHost(&host, bytes));
    for (int i = 0; i < n; i++) host[i] = i % 1000;
    DeviceArray<float> values(n);

    auto copy_in = [&] { CHECK(cudaMemcpyAsync(values, host, bytes, cudaMemcpyHostToDevice)); };
    auto compute = [&] { square<<<n / 256, 256>>>(values); };
    auto copy_out = [&] { CHECK(cudaMemcpyAsync(host, values, bytes, cudaMemcpyDeviceToHost)); };

    copy_in();
    compute();
    copy_out();
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < n; i++) require(host[i] == (i % 1000) * (i % 1000));

    lesson.time("copy in", copy_in, bytes);
    lesson.time("square", compute, 2.0 * bytes);
    lesson.time("copy out", copy_out, bytes);

    CHECK(cudaFreeHost(host));
    puts("correct");
    return 0;
}
