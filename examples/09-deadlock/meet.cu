// Every block waits until all have arrived. With too many blocks, this hangs a real GPU.
#include "../lesson.h"

constexpr int THREADS = 1024;

__global__ void meet(int *arrived) {
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (*(volatile int *)arrived < gridDim.x) {}
    }
    __syncthreads();
}

int main(int argc, char **argv) {
    int blocks_each;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, meet, THREADS, 0));
    const int room = blocks_each * multiprocessors();
    const int blocks = argc > 1 ? number_argument(argv[1], 1, 1 << 20) : room;
    printf("launching %d blocks; the device holds %d\n", blocks, room);

    DeviceArray<int> arrived(1);
    meet<<<blocks, THREADS>>>(arrived);
    CHECK(cudaDeviceSynchronize());
    require_equal(arrived, {blocks});

    puts("correct");
    return 0;
}
