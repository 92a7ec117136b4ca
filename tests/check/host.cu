// The host's side: correct with no argument, with the marked bugs for "mutate", or with one of the bad endings.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>
constexpr int N = 256, BYTES = N * sizeof(int);

__global__ void fill(int* data, int step) {
    data[threadIdx.x] = threadIdx.x * step;
}
__global__ void flood(int* data) {
    data[N + blockIdx.x * blockDim.x + threadIdx.x] = 1;  // FLOOD
}
__global__ void wait(volatile int* flag) {
    while (!*flag) {}  // WAIT
}
__global__ void accepted(int* data) {
    // warpglass: ignore race
    *data = threadIdx.x;
    data[1] = threadIdx.x;  // warpglass: ignore rase
}
__global__ void order(int* next) {
    if (threadIdx.x == 0) printf("%d ", atomicAdd(next, 1));
}

void hostBugs(int* device, bool mutate) {
    int *pinned, *managed, *brief, pageable[N + 1] = {};
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&done);
    cudaMallocHost(&pinned, 2 * BYTES);
    cudaMallocManaged(&managed, BYTES);

    cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, first);
    pinned[mutate ? 3 : N] = 1;  // BUG: race
    cudaStreamSynchronize(first);

    fill<<<1, N, 0, first>>>(device, 1);
    cudaEventRecord(done, first);
    if (!mutate) cudaStreamWaitEvent(second, done);
    cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, second);  // BUG: race
    cudaDeviceSynchronize();

    fill<<<1, N>>>(managed, 2);
    if (!mutate) cudaDeviceSynchronize();
    printf("%d\n", managed[5]);  // BUG: race

    cudaMemcpy(device, pageable, BYTES + mutate, cudaMemcpyHostToDevice);  // BUG: out-of-bounds
    cudaMallocAsync(&brief, BYTES, first);
    if (mutate) cudaFreeAsync(brief, first);
    cudaMemsetAsync(brief, 0, BYTES, first);  // BUG: use-after-free
    if (!mutate) cudaFreeAsync(brief, first);

    if (cudaSetDevice(7) != cudaSuccess) cudaGetLastError();
    fill<<<0, N>>>(device, 1);
    cudaGetLastError();
    cudaSetDevice(7 * mutate);  // BUG: api-error
    fill<<<1, N + 1024 * mutate>>>(device, 1);  // BUG: api-error

    cudaMalloc(&brief, BYTES);  // BUG: leak
    cudaFree(brief + mutate);  // BUG: invalid-free
    cudaFreeHost(pinned);
    if (mutate) cudaFree(managed);
    printf("%d\n", managed[1]);  // BUG: use-after-free
    if (!mutate) cudaFree(managed);
}

int main(int argc, char** argv) {
    std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "nothing") return 0;
    int* device;
    cudaMalloc(&device, BYTES);
    cudaMemset(device, 0, BYTES);
    if (mode == "" || mode == "mutate") hostBugs(device, mode == "mutate");
    if (mode == "flood" || mode == "abort" || mode == "kill" || mode == "sleep") flood<<<4000, 250>>>(device);
    if (mode == "deadlock") wait<<<1, 1>>>(device);
    if (mode == "accepted") accepted<<<1, 2>>>(device);
    if (mode == "trace") fill<<<1, 8>>>(device, 3);
    if (mode == "order") order<<<16, 32>>>(device);
    cudaDeviceSynchronize();
    if (mode == "dereference") printf("%d\n", *device);  // DEREFERENCE
    if (mode == "abort") abort();
    if (mode == "kill") _exit(0);
    if (mode == "sleep") pause();
    cudaFree(device);
}
