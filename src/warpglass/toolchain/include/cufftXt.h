/* The part of cuFFT's extended interface that concerns one device. */
#pragma once
#define _CUFFTXT_H_ /* programs test for this name */
#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif

cufftResult CUFFTAPI cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
    long long istride, long long idist, cudaDataType inputType, long long *onembed, long long ostride, long long odist,
    cudaDataType outputType, long long batch, size_t *workSize, cudaDataType executionType);
cufftResult CUFFTAPI cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

#ifdef __cplusplus
}
#endif
