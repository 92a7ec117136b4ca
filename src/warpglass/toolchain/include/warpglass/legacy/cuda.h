/* Stands in front of NVIDIA's header while old code is compiled, and restores a driver call's old signature. */
#pragma once
#pragma GCC system_header

#include_next <cuda.h>

#ifdef WARPGLASS_OLD_CONTEXT_CALL
#undef cuCtxCreate
#define cuCtxCreate(context, flags, device) cuCtxCreate_v4(context, 0, flags, device)
#endif
