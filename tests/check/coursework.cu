// Mistakes from course assignments, one for each argument.
#include <cstdlib>
#include <string>

__constant__ float weights[5];

struct Total { float sum; int count; };

__global__ void average(float* data) {
    Total total;
    total.count = 1;
    total.sum += data[threadIdx.x];  // FIELD
    data[threadIdx.x] = total.sum / total.count;
}

__global__ void wait(volatile float* flag) {
    while (!*flag) {}
}

__global__ void clear(float* data) {
    data[threadIdx.x] = 0;  // KERNEL
}

struct Shape { __host__ __device__ virtual float area() const { return 1; } };

__global__ void measure(Shape* shape, float* area) {
    *area = shape->area();  // VIRTUAL
}

int main(int argc, char** argv) {
    std::string mode = argc > 1 ? argv[1] : "";
    float *device, host[64] = {};
    cudaMalloc(&device, sizeof host);
    cudaMemset(device, 0, sizeof host);
    if (mode == "symbol") return cudaMemcpyToSymbol(weights, host, sizeof host);  // SYMBOL
    if (mode == "free") free(device);  // FREE
    if (mode == "field") average<<<1, 32>>>(device);
    if (mode == "wait") wait<<<1, 1>>>(device);
    float* unset;
    cudaEvent_t event;
    if (mode == "ampersand") cudaMalloc((void**)unset, 4);  // AMPERSAND
    if (mode == "copy") cudaMemcpy(unset, host, 4, cudaMemcpyHostToDevice);  // COPY
    if (mode == "kernel") clear<<<1, 32>>>(unset);
    if (mode == "event") { cudaEventRecord(event); clear<<<1, 32>>>(device); }  // EVENT
    if (Shape shape; mode == "virtual") {
        cudaMemcpy(device, &shape, sizeof shape, cudaMemcpyHostToDevice);
        measure<<<1, 1>>>((Shape*)device, device + 8);
    }
    cudaDeviceSynchronize();
    cudaFree(device);
}
