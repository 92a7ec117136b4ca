// Sends an array through the GPU in pieces, so that one piece arrives while another leaves.
#include "../lesson.h"

constexpr int PIECES = 8;

__global__ void triple(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 21, PIECES * 256);
    const int n = lesson.size, piece = n / PIECES;
    const size_t piece_bytes = piece * sizeof(int);

    // Only copies of pinned memory can overlap.
    int *in, *out;
    CHECK(cudaMallocHost(&in, n * sizeof(int)));
    CHECK(cudaMallocHost(&out, n * sizeof(int)));
    for (int i = 0; i < n; i++) in[i] = i;
    DeviceArray<int> values(n);
    cudaStream_t streams[PIECES];
    for (auto &stream : streams) CHECK(cudaStreamCreate(&stream));

    auto run = [&](const char *name, int stream_count) {
        std::fill_n(out, n, -1);
        lesson.time(name, [&] {
            for (int p = 0; p < PIECES; p++) {
                cudaStream_t stream = streams[p % stream_count];
                int first = p * piece;
                CHECK(cudaMemcpyAsync(values + first, in + first, piece_bytes, cudaMemcpyHostToDevice, stream));
                triple<<<piece / 256, 256, 0, stream>>>(values + first);
                CHECK(cudaMemcpyAsync(out + first, values + first, piece_bytes, cudaMemcpyDeviceToHost, stream));
            }
        });
        for (int i = 0; i < n; i++) require(out[i] == 3 * i);
    };
    run("one stream", 1);
    run("a stream for each piece", PIECES);

    for (auto stream : streams) CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFreeHost(in));
    CHECK(cudaFreeHost(out));
    puts("correct");
    return 0;
}
