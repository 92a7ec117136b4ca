// Launches from the device.
#include <cstdio>

struct Step { int digit; char padding[100]; long scale; };

__global__ void append(long* number, Step step) { *number = *number * step.scale + step.digit; }

__global__ void nest(long* number, int depth) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, Step{9, {}, 10});
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    append<<<1, 1, 0, stream>>>(number, Step{depth, {}, 10});
    if (depth > 1) nest<<<1, 1, 0, stream>>>(number, depth - 1);
    cudaStreamDestroy(stream);
}

__global__ void count(unsigned long long* total) { atomicAdd(total, 1); }

__global__ void fan_out(unsigned long long* total) { count<<<threadIdx.x + 1, 10>>>(total); }

__global__ void launch_badly(unsigned long long* total) {
    count<<<1, 2000>>>(total);
    cudaError_t first = cudaGetLastError();
    printf("%s, then %s\n", cudaGetErrorName(first), cudaGetErrorString(cudaGetLastError()));
}

#ifdef WAITS
__global__ void wait_for_child(unsigned long long* total) {
    count<<<3, 5>>>(total + blockIdx.x);
    cudaDeviceSynchronize();
    total[blockIdx.x] *= 2;
}
#endif

int main() {
    unsigned long long *results, seen[4];
    cudaMalloc(&results, sizeof seen);
    cudaMemset(results, 0, sizeof seen);
    nest<<<1, 1>>>((long*)results, 3);
    fan_out<<<2, 40>>>(results + 1);
    launch_badly<<<1, 1>>>(results + 1);
#ifdef WAITS
    wait_for_child<<<2, 1>>>(results + 2);
#endif
    cudaMemcpy(seen, results, sizeof seen, cudaMemcpyDeviceToHost);
    printf("%llu %llu %llu %llu\n", seen[0], seen[1], seen[2], seen[3]);
}
