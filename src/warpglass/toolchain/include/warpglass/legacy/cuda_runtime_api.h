/* Stands in front of NVIDIA's header while old code is compiled, and restores host calls that were removed. */
#pragma once
#pragma GCC system_header

#include <driver_types.h>
#include_next <cuda_runtime_api.h>

#ifdef WARPGLASS_OLD_PROPERTIES
static __inline__ cudaError_t warpglassGetOldProperties(struct cudaDeviceProp *properties, int device) {
    cudaError_t status = cudaGetDeviceProperties(properties, device);
    if (status != cudaSuccess) return status;
    cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
    cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
    cudaDeviceGetAttribute(&properties->deviceOverlap, cudaDevAttrGpuOverlap, device);
    cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
    cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
    cudaDeviceGetAttribute(&properties->maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth, device);
    cudaDeviceGetAttribute(&properties->singleToDoublePrecisionPerfRatio,
                           cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
    properties->cooperativeMultiDeviceLaunch = 0; /* That kind of launch is gone too. */
    return cudaSuccess;
}
#define cudaGetDeviceProperties warpglassGetOldProperties
#endif

#ifdef WARPGLASS_OLD_THREAD_CALLS
static __inline__ cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
#define cudaThreadExit cudaDeviceReset
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#endif

#if defined(WARPGLASS_OLD_MEMORY_HINTS) && defined(__cplusplus)
static inline cudaMemLocation warpglassLocationOf(int device) {
    cudaMemLocation location = {cudaMemLocationTypeDevice, device};
    cudaMemLocation host = {cudaMemLocationTypeHost, 0};
    return device == cudaCpuDeviceId ? host : location;
}

static inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t count, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(pointer, count, warpglassLocationOf(device), 0u, stream);
}

static inline cudaError_t cudaMemAdvise(const void *pointer, size_t count, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(pointer, count, advice, warpglassLocationOf(device));
}
#endif

#if defined(WARPGLASS_OLD_GRAPH_CALLS) && defined(__cplusplus)
static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                   const cudaGraphNode_t *to, size_t count) {
    return cudaGraphAddDependencies(graph, from, to, 0, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to, size_t count) {
    return cudaGraphRemoveDependencies(graph, from, to, 0, count);
}

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                            size_t *count) {
    return cudaGraphGetEdges(graph, from, to, 0, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *found, size_t *count) {
    return cudaGraphNodeGetDependencies(node, found, 0, count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *found, size_t *count) {
    return cudaGraphNodeGetDependentNodes(node, found, 0, count);
}

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                           size_t count, cudaGraphNodeParams *parameters) {
    return cudaGraphAddNode(node, graph, after, 0, count, parameters);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **nodes, size_t *count) {
    return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, 0, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                              size_t count, unsigned int flags = 0) {
    return cudaStreamUpdateCaptureDependencies(stream, nodes, 0, count, flags);
}
#endif
