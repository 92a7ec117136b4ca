// Launches one kernel through the runtime API and another through the driver API, on the same array.
#include <cuda.h>

#include "../lesson.h"

#define CHECK_DRIVER(call)                                            \
    do {                                                              \
        CUresult status = (call);                                     \
        if (status != CUDA_SUCCESS) {                                 \
            const char *name;                                         \
            cuGetErrorName(status, &name);                            \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, name); \
            exit(1);                                                  \
        }                                                             \
    } while (0)

constexpr int THREADS = 256;

__global__ void number(int *values) { values[threadIdx.x] = threadIdx.x; }

// values[threadIdx.x] *= factor, as the driver takes it.
const char *SCALE_PTX = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry scale(.param .u64 values, .param .s32 factor) {
    .reg .u64 %base, %address;
    .reg .s32 %thread, %factor, %value;
    ld.param.u64 %base, [values];
    ld.param.s32 %factor, [factor];
    mov.u32 %thread, %tid.x;
    mad.wide.u32 %address, %thread, 4, %base;
    ld.s32 %value, [%address];
    mul.lo.s32 %value, %value, %factor;
    st.s32 [%address], %value;
    ret;
})";

void scale_through_driver(int *values, int factor) {
    CUdevice device;
    CUcontext context;
    CHECK_DRIVER(cuInit(0));
    CHECK_DRIVER(cuDeviceGet(&device, 0));
    // The runtime uses the primary context too, so its pointers are valid here.
    CHECK_DRIVER(cuDevicePrimaryCtxRetain(&context, device));
    CHECK_DRIVER(cuCtxSetCurrent(context));

    CUmodule module;
    CUfunction scale;
    CHECK_DRIVER(cuModuleLoadData(&module, SCALE_PTX));
    CHECK_DRIVER(cuModuleGetFunction(&scale, module, "scale"));

    void *arguments[] = {&values, &factor};
    CHECK_DRIVER(cuLaunchKernel(scale, 1, 1, 1, THREADS, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK_DRIVER(cuCtxSynchronize());

    CHECK_DRIVER(cuModuleUnload(module));
    CHECK_DRIVER(cuDevicePrimaryCtxRelease(device));
}

int main() {
    DeviceArray<int> values(THREADS);
    number<<<1, THREADS>>>(values);
    CHECK(cudaGetLastError());
    scale_through_driver(values, 7);

    std::vector<int> expected(THREADS);
    for (int i = 0; i < THREADS; i++) expected[i] = 7 * i;
    require_equal(values, expected);

    puts("correct");
    return 0;
}
