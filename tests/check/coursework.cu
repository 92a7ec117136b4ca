// Mistakes from course assignments, one for each argument.
#include <cstdlib>
#include <string>

__constant__ float weights[5];

int main(int argc, char** argv) {
    std::string mode = argc > 1 ? argv[1] : "";
    float *device, host[64] = {};
    cudaMalloc(&device, sizeof host);
    cudaMemset(device, 0, sizeof host);
    if (mode == "symbol") return cudaMemcpyToSymbol(weights, host, sizeof host);  // SYMBOL
    if (mode == "free") free(device);  // FREE
    cudaDeviceSynchronize();
    cudaFree(device);
}
