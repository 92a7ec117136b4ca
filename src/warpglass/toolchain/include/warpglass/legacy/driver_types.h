/* Stands in front of NVIDIA's header while old code is compiled. */
#pragma once
#pragma GCC system_header

#ifdef WARPGLASS_OLD_PROPERTIES
/* Put the removed fields into the reserved words that end cudaDeviceProp, so that its name and size stay the same in
   every source file. The macro replaces the last named field; NVIDIA's reserved words land in an unused struct. */
#define hostNumaMultinodeIpcSupported                \
    hostNumaMultinodeIpcSupported;                   \
    int clockRate;                                   \
    int memoryClockRate;                             \
    int deviceOverlap;                               \
    int kernelExecTimeoutEnabled;                    \
    int computeMode;                                 \
    int maxTexture1DLinear;                          \
    int singleToDoublePrecisionPerfRatio;            \
    int cooperativeMultiDeviceLaunch;                \
    int reserved[48];                                \
    };                                               \
    struct __device_builtin__ warpglassUnusedWords { \
    int unused
#endif

#include_next <driver_types.h>
#undef hostNumaMultinodeIpcSupported
