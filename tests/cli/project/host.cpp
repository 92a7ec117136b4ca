// Compiled by g++, not nvcc, so it needs the toolkit's headers and libraries to be found.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <curand.h>

void *volatile from_each_library[] = {(void *)cublasCreate, (void *)cufftPlan1d, (void *)curandCreateGenerator};

int count_devices() {
    int by_runtime = 0, by_driver = 0;
    cudaGetDeviceCount(&by_runtime);
    cuInit(0);
    cuDeviceGetCount(&by_driver);
    return by_runtime * by_driver;
}
