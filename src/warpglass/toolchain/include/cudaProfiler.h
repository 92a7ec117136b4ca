/* warpglass's declarations of the driver's profiler control. */
#pragma once
#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { CU_OUT_KEY_VALUE_PAIR, CU_OUT_CSV } CUoutput_mode;

CUresult cuProfilerInitialize(const char *configuration, const char *output, CUoutput_mode mode);
CUresult CUDAAPI cuProfilerStart(void);
CUresult CUDAAPI cuProfilerStop(void);

#ifdef __cplusplus
}
#endif
