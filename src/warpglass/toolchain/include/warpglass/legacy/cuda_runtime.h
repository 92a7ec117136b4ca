/* Stands in front of NVIDIA's header while old code is compiled. toolchain/legacy.py chooses the parts. */
#pragma once
#pragma GCC system_header

#include <cuda_runtime_api.h>
#include_next <cuda_runtime.h>

#ifdef WARPGLASS_OLD_TEXTURE_REFERENCES
#include <warpglass/texture_references.h>
#endif

#ifdef __CUDACC__
#include "device_code.h"
#endif
