"""Generated from cuda.h by scripts/generate_bindings.py. Do not edit."""

import ctypes


class CUuuid_st(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_char * 16),)


CUuuid = CUuuid_st


class CUmemFabricHandle_st(ctypes.Structure):
    _fields_ = (("data", ctypes.c_uint8 * 64),)


CUmemFabricHandle_v1 = CUmemFabricHandle_st

CUmemFabricHandle = CUmemFabricHandle_st


class CUipcEventHandle_st(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_char * 64),)


CUipcEventHandle_v1 = CUipcEventHandle_st

CUipcEventHandle = CUipcEventHandle_st


class CUipcMemHandle_st(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_char * 64),)


CUipcMemHandle_v1 = CUipcMemHandle_st

CUipcMemHandle = CUipcMemHandle_st


class CUstreamMemOpWaitValueParams_st_unnamed2(ctypes.Union):
    _fields_ = (
        ("value", ctypes.c_uint32),
        ("value64", ctypes.c_uint64),
    )


class CUstreamMemOpWaitValueParams_st(ctypes.Structure):
    _anonymous_ = ("unnamed2",)
    _fields_ = (
        ("operation", ctypes.c_int32),
        ("address", ctypes.c_uint64),
        ("unnamed2", CUstreamMemOpWaitValueParams_st_unnamed2),
        ("flags", ctypes.c_uint32),
        ("alias", ctypes.c_uint64),
    )


class CUstreamMemOpWriteValueParams_st_unnamed2(ctypes.Union):
    _fields_ = (
        ("value", ctypes.c_uint32),
        ("value64", ctypes.c_uint64),
    )


class CUstreamMemOpWriteValueParams_st(ctypes.Structure):
    _anonymous_ = ("unnamed2",)
    _fields_ = (
        ("operation", ctypes.c_int32),
        ("address", ctypes.c_uint64),
        ("unnamed2", CUstreamMemOpWriteValueParams_st_unnamed2),
        ("flags", ctypes.c_uint32),
        ("alias", ctypes.c_uint64),
    )


class CUstreamMemOpFlushRemoteWritesParams_st(ctypes.Structure):
    _fields_ = (
        ("operation", ctypes.c_int32),
        ("flags", ctypes.c_uint32),
    )


class CUstreamMemOpMemoryBarrierParams_st(ctypes.Structure):
    _fields_ = (
        ("operation", ctypes.c_int32),
        ("flags", ctypes.c_uint32),
    )


class CUstreamBatchMemOpParams_union(ctypes.Union):
    _fields_ = (
        ("operation", ctypes.c_int32),
        ("waitValue", CUstreamMemOpWaitValueParams_st),
        ("writeValue", CUstreamMemOpWriteValueParams_st),
        ("flushRemoteWrites", CUstreamMemOpFlushRemoteWritesParams_st),
        ("memoryBarrier", CUstreamMemOpMemoryBarrierParams_st),
        ("pad", ctypes.c_uint64 * 6),
    )


CUstreamBatchMemOpParams_v1 = CUstreamBatchMemOpParams_union

CUstreamBatchMemOpParams = CUstreamBatchMemOpParams_union


class CUDA_BATCH_MEM_OP_NODE_PARAMS_v1_st(ctypes.Structure):
    _fields_ = (
        ("ctx", ctypes.c_size_t),
        ("count", ctypes.c_uint32),
        ("paramArray", ctypes.c_size_t),
        ("flags", ctypes.c_uint32),
    )


CUDA_BATCH_MEM_OP_NODE_PARAMS_v1 = CUDA_BATCH_MEM_OP_NODE_PARAMS_v1_st

CUDA_BATCH_MEM_OP_NODE_PARAMS = CUDA_BATCH_MEM_OP_NODE_PARAMS_v1_st


class CUDA_BATCH_MEM_OP_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("ctx", ctypes.c_size_t),
        ("count", ctypes.c_uint32),
        ("paramArray", ctypes.c_size_t),
        ("flags", ctypes.c_uint32),
    )


CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 = CUDA_BATCH_MEM_OP_NODE_PARAMS_v2_st


class CUasyncNotificationInfo_st_info_overBudget(ctypes.Structure):
    _fields_ = (("bytesOverBudget", ctypes.c_uint64),)


class CUasyncNotificationInfo_st_info(ctypes.Union):
    _fields_ = (("overBudget", CUasyncNotificationInfo_st_info_overBudget),)


class CUasyncNotificationInfo_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("info", CUasyncNotificationInfo_st_info),
    )


CUasyncNotificationInfo = CUasyncNotificationInfo_st


class CUdevprop_st(ctypes.Structure):
    _fields_ = (
        ("maxThreadsPerBlock", ctypes.c_int32),
        ("maxThreadsDim", ctypes.c_int32 * 3),
        ("maxGridSize", ctypes.c_int32 * 3),
        ("sharedMemPerBlock", ctypes.c_int32),
        ("totalConstantMemory", ctypes.c_int32),
        ("SIMDWidth", ctypes.c_int32),
        ("memPitch", ctypes.c_int32),
        ("regsPerBlock", ctypes.c_int32),
        ("clockRate", ctypes.c_int32),
        ("textureAlign", ctypes.c_int32),
    )


CUdevprop_v1 = CUdevprop_st

CUdevprop = CUdevprop_st


class CUaccessPolicyWindow_st(ctypes.Structure):
    _fields_ = (
        ("base_ptr", ctypes.c_size_t),
        ("num_bytes", ctypes.c_uint64),
        ("hitRatio", ctypes.c_float),
        ("hitProp", ctypes.c_int32),
        ("missProp", ctypes.c_int32),
    )


CUaccessPolicyWindow_v1 = CUaccessPolicyWindow_st

CUaccessPolicyWindow = CUaccessPolicyWindow_st


class CUDA_KERNEL_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("func", ctypes.c_size_t),
        ("gridDimX", ctypes.c_uint32),
        ("gridDimY", ctypes.c_uint32),
        ("gridDimZ", ctypes.c_uint32),
        ("blockDimX", ctypes.c_uint32),
        ("blockDimY", ctypes.c_uint32),
        ("blockDimZ", ctypes.c_uint32),
        ("sharedMemBytes", ctypes.c_uint32),
        ("kernelParams", ctypes.c_size_t),
        ("extra", ctypes.c_size_t),
    )


CUDA_KERNEL_NODE_PARAMS_v1 = CUDA_KERNEL_NODE_PARAMS_st


class CUDA_KERNEL_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("func", ctypes.c_size_t),
        ("gridDimX", ctypes.c_uint32),
        ("gridDimY", ctypes.c_uint32),
        ("gridDimZ", ctypes.c_uint32),
        ("blockDimX", ctypes.c_uint32),
        ("blockDimY", ctypes.c_uint32),
        ("blockDimZ", ctypes.c_uint32),
        ("sharedMemBytes", ctypes.c_uint32),
        ("kernelParams", ctypes.c_size_t),
        ("extra", ctypes.c_size_t),
        ("kern", ctypes.c_size_t),
        ("ctx", ctypes.c_size_t),
    )


CUDA_KERNEL_NODE_PARAMS_v2 = CUDA_KERNEL_NODE_PARAMS_v2_st

CUDA_KERNEL_NODE_PARAMS = CUDA_KERNEL_NODE_PARAMS_v2_st


class CUDA_KERNEL_NODE_PARAMS_v3_st(ctypes.Structure):
    _fields_ = (
        ("func", ctypes.c_size_t),
        ("gridDimX", ctypes.c_uint32),
        ("gridDimY", ctypes.c_uint32),
        ("gridDimZ", ctypes.c_uint32),
        ("blockDimX", ctypes.c_uint32),
        ("blockDimY", ctypes.c_uint32),
        ("blockDimZ", ctypes.c_uint32),
        ("sharedMemBytes", ctypes.c_uint32),
        ("kernelParams", ctypes.c_size_t),
        ("extra", ctypes.c_size_t),
        ("kern", ctypes.c_size_t),
        ("ctx", ctypes.c_size_t),
    )


CUDA_KERNEL_NODE_PARAMS_v3 = CUDA_KERNEL_NODE_PARAMS_v3_st


class CUDA_MEMSET_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("dst", ctypes.c_uint64),
        ("pitch", ctypes.c_uint64),
        ("value", ctypes.c_uint32),
        ("elementSize", ctypes.c_uint32),
        ("width", ctypes.c_uint64),
        ("height", ctypes.c_uint64),
    )


CUDA_MEMSET_NODE_PARAMS_v1 = CUDA_MEMSET_NODE_PARAMS_st

CUDA_MEMSET_NODE_PARAMS = CUDA_MEMSET_NODE_PARAMS_st


class CUDA_MEMSET_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("dst", ctypes.c_uint64),
        ("pitch", ctypes.c_uint64),
        ("value", ctypes.c_uint32),
        ("elementSize", ctypes.c_uint32),
        ("width", ctypes.c_uint64),
        ("height", ctypes.c_uint64),
        ("ctx", ctypes.c_size_t),
    )


CUDA_MEMSET_NODE_PARAMS_v2 = CUDA_MEMSET_NODE_PARAMS_v2_st


class CUDA_HOST_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("fn", ctypes.c_size_t),
        ("userData", ctypes.c_size_t),
    )


CUDA_HOST_NODE_PARAMS_v1 = CUDA_HOST_NODE_PARAMS_st

CUDA_HOST_NODE_PARAMS = CUDA_HOST_NODE_PARAMS_st


class CUDA_HOST_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("fn", ctypes.c_size_t),
        ("userData", ctypes.c_size_t),
    )


CUDA_HOST_NODE_PARAMS_v2 = CUDA_HOST_NODE_PARAMS_v2_st


class CUDA_CONDITIONAL_NODE_PARAMS(ctypes.Structure):
    _fields_ = (
        ("handle", ctypes.c_uint64),
        ("type", ctypes.c_int32),
        ("size", ctypes.c_uint32),
        ("phGraph_out", ctypes.c_size_t),
        ("ctx", ctypes.c_size_t),
    )


class CUgraphEdgeData_st(ctypes.Structure):
    _fields_ = (
        ("from_port", ctypes.c_uint8),
        ("to_port", ctypes.c_uint8),
        ("type", ctypes.c_uint8),
        ("reserved", ctypes.c_uint8 * 5),
    )


CUgraphEdgeData = CUgraphEdgeData_st


class CUDA_GRAPH_INSTANTIATE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("flags", ctypes.c_uint64),
        ("hUploadStream", ctypes.c_size_t),
        ("hErrNode_out", ctypes.c_size_t),
        ("result_out", ctypes.c_int32),
    )


CUDA_GRAPH_INSTANTIATE_PARAMS = CUDA_GRAPH_INSTANTIATE_PARAMS_st


class CUlaunchMemSyncDomainMap_st(ctypes.Structure):
    _fields_ = (
        ("default_", ctypes.c_uint8),
        ("remote", ctypes.c_uint8),
    )


CUlaunchMemSyncDomainMap = CUlaunchMemSyncDomainMap_st


class CUlaunchAttributeValue_union_clusterDim(ctypes.Structure):
    _fields_ = (
        ("x", ctypes.c_uint32),
        ("y", ctypes.c_uint32),
        ("z", ctypes.c_uint32),
    )


class CUlaunchAttributeValue_union_programmaticEvent(ctypes.Structure):
    _fields_ = (
        ("event", ctypes.c_size_t),
        ("flags", ctypes.c_int32),
        ("triggerAtBlockStart", ctypes.c_int32),
    )


class CUlaunchAttributeValue_union_launchCompletionEvent(ctypes.Structure):
    _fields_ = (
        ("event", ctypes.c_size_t),
        ("flags", ctypes.c_int32),
    )


class CUlaunchAttributeValue_union_preferredClusterDim(ctypes.Structure):
    _fields_ = (
        ("x", ctypes.c_uint32),
        ("y", ctypes.c_uint32),
        ("z", ctypes.c_uint32),
    )


class CUlaunchAttributeValue_union_deviceUpdatableKernelNode(ctypes.Structure):
    _fields_ = (
        ("deviceUpdatable", ctypes.c_int32),
        ("devNode", ctypes.c_size_t),
    )


class CUlaunchAttributeValue_union(ctypes.Union):
    _fields_ = (
        ("pad", ctypes.c_char * 64),
        ("accessPolicyWindow", CUaccessPolicyWindow_st),
        ("cooperative", ctypes.c_int32),
        ("syncPolicy", ctypes.c_int32),
        ("clusterDim", CUlaunchAttributeValue_union_clusterDim),
        ("clusterSchedulingPolicyPreference", ctypes.c_int32),
        ("programmaticStreamSerializationAllowed", ctypes.c_int32),
        ("programmaticEvent", CUlaunchAttributeValue_union_programmaticEvent),
        ("launchCompletionEvent", CUlaunchAttributeValue_union_launchCompletionEvent),
        ("priority", ctypes.c_int32),
        ("memSyncDomainMap", CUlaunchMemSyncDomainMap_st),
        ("memSyncDomain", ctypes.c_int32),
        ("preferredClusterDim", CUlaunchAttributeValue_union_preferredClusterDim),
        ("deviceUpdatableKernelNode", CUlaunchAttributeValue_union_deviceUpdatableKernelNode),
        ("sharedMemCarveout", ctypes.c_uint32),
        ("nvlinkUtilCentricScheduling", ctypes.c_uint32),
    )


CUlaunchAttributeValue = CUlaunchAttributeValue_union


class CUlaunchAttribute_st(ctypes.Structure):
    _fields_ = (
        ("id", ctypes.c_int32),
        ("pad", ctypes.c_char * 4),
        ("value", CUlaunchAttributeValue_union),
    )


CUlaunchAttribute = CUlaunchAttribute_st


class CUlaunchConfig_st(ctypes.Structure):
    _fields_ = (
        ("gridDimX", ctypes.c_uint32),
        ("gridDimY", ctypes.c_uint32),
        ("gridDimZ", ctypes.c_uint32),
        ("blockDimX", ctypes.c_uint32),
        ("blockDimY", ctypes.c_uint32),
        ("blockDimZ", ctypes.c_uint32),
        ("sharedMemBytes", ctypes.c_uint32),
        ("hStream", ctypes.c_size_t),
        ("attrs", ctypes.c_size_t),
        ("numAttrs", ctypes.c_uint32),
    )


CUlaunchConfig = CUlaunchConfig_st

CUkernelNodeAttrValue_v1 = CUlaunchAttributeValue_union

CUkernelNodeAttrValue = CUlaunchAttributeValue_union

CUstreamAttrValue_v1 = CUlaunchAttributeValue_union

CUstreamAttrValue = CUlaunchAttributeValue_union


class CUexecAffinitySmCount_st(ctypes.Structure):
    _fields_ = (("val", ctypes.c_uint32),)


CUexecAffinitySmCount_v1 = CUexecAffinitySmCount_st

CUexecAffinitySmCount = CUexecAffinitySmCount_st


class CUexecAffinityParam_st_param(ctypes.Union):
    _fields_ = (("smCount", CUexecAffinitySmCount_st),)


class CUexecAffinityParam_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("param", CUexecAffinityParam_st_param),
    )


CUexecAffinityParam_v1 = CUexecAffinityParam_st

CUexecAffinityParam = CUexecAffinityParam_st


class CUctxCigParam_st(ctypes.Structure):
    _fields_ = (
        ("sharedDataType", ctypes.c_int32),
        ("sharedData", ctypes.c_size_t),
    )


CUctxCigParam = CUctxCigParam_st


class CUctxCreateParams_st(ctypes.Structure):
    _fields_ = (
        ("execAffinityParams", ctypes.c_size_t),
        ("numExecAffinityParams", ctypes.c_int32),
        ("cigParams", ctypes.c_size_t),
    )


CUctxCreateParams = CUctxCreateParams_st


class CUlibraryHostUniversalFunctionAndDataTable_st(ctypes.Structure):
    _fields_ = (
        ("functionTable", ctypes.c_size_t),
        ("functionWindowSize", ctypes.c_uint64),
        ("dataTable", ctypes.c_size_t),
        ("dataWindowSize", ctypes.c_uint64),
    )


CUlibraryHostUniversalFunctionAndDataTable = CUlibraryHostUniversalFunctionAndDataTable_st


class CUDA_MEMCPY2D_st(ctypes.Structure):
    _fields_ = (
        ("srcXInBytes", ctypes.c_uint64),
        ("srcY", ctypes.c_uint64),
        ("srcMemoryType", ctypes.c_int32),
        ("srcHost", ctypes.c_size_t),
        ("srcDevice", ctypes.c_uint64),
        ("srcArray", ctypes.c_size_t),
        ("srcPitch", ctypes.c_uint64),
        ("dstXInBytes", ctypes.c_uint64),
        ("dstY", ctypes.c_uint64),
        ("dstMemoryType", ctypes.c_int32),
        ("dstHost", ctypes.c_size_t),
        ("dstDevice", ctypes.c_uint64),
        ("dstArray", ctypes.c_size_t),
        ("dstPitch", ctypes.c_uint64),
        ("WidthInBytes", ctypes.c_uint64),
        ("Height", ctypes.c_uint64),
    )


CUDA_MEMCPY2D_v2 = CUDA_MEMCPY2D_st

CUDA_MEMCPY2D = CUDA_MEMCPY2D_st


class CUDA_MEMCPY3D_st(ctypes.Structure):
    _fields_ = (
        ("srcXInBytes", ctypes.c_uint64),
        ("srcY", ctypes.c_uint64),
        ("srcZ", ctypes.c_uint64),
        ("srcLOD", ctypes.c_uint64),
        ("srcMemoryType", ctypes.c_int32),
        ("srcHost", ctypes.c_size_t),
        ("srcDevice", ctypes.c_uint64),
        ("srcArray", ctypes.c_size_t),
        ("reserved0", ctypes.c_size_t),
        ("srcPitch", ctypes.c_uint64),
        ("srcHeight", ctypes.c_uint64),
        ("dstXInBytes", ctypes.c_uint64),
        ("dstY", ctypes.c_uint64),
        ("dstZ", ctypes.c_uint64),
        ("dstLOD", ctypes.c_uint64),
        ("dstMemoryType", ctypes.c_int32),
        ("dstHost", ctypes.c_size_t),
        ("dstDevice", ctypes.c_uint64),
        ("dstArray", ctypes.c_size_t),
        ("reserved1", ctypes.c_size_t),
        ("dstPitch", ctypes.c_uint64),
        ("dstHeight", ctypes.c_uint64),
        ("WidthInBytes", ctypes.c_uint64),
        ("Height", ctypes.c_uint64),
        ("Depth", ctypes.c_uint64),
    )


CUDA_MEMCPY3D_v2 = CUDA_MEMCPY3D_st

CUDA_MEMCPY3D = CUDA_MEMCPY3D_st


class CUDA_MEMCPY3D_PEER_st(ctypes.Structure):
    _fields_ = (
        ("srcXInBytes", ctypes.c_uint64),
        ("srcY", ctypes.c_uint64),
        ("srcZ", ctypes.c_uint64),
        ("srcLOD", ctypes.c_uint64),
        ("srcMemoryType", ctypes.c_int32),
        ("srcHost", ctypes.c_size_t),
        ("srcDevice", ctypes.c_uint64),
        ("srcArray", ctypes.c_size_t),
        ("srcContext", ctypes.c_size_t),
        ("srcPitch", ctypes.c_uint64),
        ("srcHeight", ctypes.c_uint64),
        ("dstXInBytes", ctypes.c_uint64),
        ("dstY", ctypes.c_uint64),
        ("dstZ", ctypes.c_uint64),
        ("dstLOD", ctypes.c_uint64),
        ("dstMemoryType", ctypes.c_int32),
        ("dstHost", ctypes.c_size_t),
        ("dstDevice", ctypes.c_uint64),
        ("dstArray", ctypes.c_size_t),
        ("dstContext", ctypes.c_size_t),
        ("dstPitch", ctypes.c_uint64),
        ("dstHeight", ctypes.c_uint64),
        ("WidthInBytes", ctypes.c_uint64),
        ("Height", ctypes.c_uint64),
        ("Depth", ctypes.c_uint64),
    )


CUDA_MEMCPY3D_PEER_v1 = CUDA_MEMCPY3D_PEER_st

CUDA_MEMCPY3D_PEER = CUDA_MEMCPY3D_PEER_st


class CUDA_MEMCPY_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("flags", ctypes.c_int32),
        ("reserved", ctypes.c_int32),
        ("copyCtx", ctypes.c_size_t),
        ("copyParams", CUDA_MEMCPY3D_st),
    )


CUDA_MEMCPY_NODE_PARAMS = CUDA_MEMCPY_NODE_PARAMS_st


class CUDA_ARRAY_DESCRIPTOR_st(ctypes.Structure):
    _fields_ = (
        ("Width", ctypes.c_uint64),
        ("Height", ctypes.c_uint64),
        ("Format", ctypes.c_int32),
        ("NumChannels", ctypes.c_uint32),
    )


CUDA_ARRAY_DESCRIPTOR_v2 = CUDA_ARRAY_DESCRIPTOR_st

CUDA_ARRAY_DESCRIPTOR = CUDA_ARRAY_DESCRIPTOR_st


class CUDA_ARRAY3D_DESCRIPTOR_st(ctypes.Structure):
    _fields_ = (
        ("Width", ctypes.c_uint64),
        ("Height", ctypes.c_uint64),
        ("Depth", ctypes.c_uint64),
        ("Format", ctypes.c_int32),
        ("NumChannels", ctypes.c_uint32),
        ("Flags", ctypes.c_uint32),
    )


CUDA_ARRAY3D_DESCRIPTOR_v2 = CUDA_ARRAY3D_DESCRIPTOR_st

CUDA_ARRAY3D_DESCRIPTOR = CUDA_ARRAY3D_DESCRIPTOR_st


class CUDA_ARRAY_SPARSE_PROPERTIES_st_tileExtent(ctypes.Structure):
    _fields_ = (
        ("width", ctypes.c_uint32),
        ("height", ctypes.c_uint32),
        ("depth", ctypes.c_uint32),
    )


class CUDA_ARRAY_SPARSE_PROPERTIES_st(ctypes.Structure):
    _fields_ = (
        ("tileExtent", CUDA_ARRAY_SPARSE_PROPERTIES_st_tileExtent),
        ("miptailFirstLevel", ctypes.c_uint32),
        ("miptailSize", ctypes.c_uint64),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 4),
    )


CUDA_ARRAY_SPARSE_PROPERTIES_v1 = CUDA_ARRAY_SPARSE_PROPERTIES_st

CUDA_ARRAY_SPARSE_PROPERTIES = CUDA_ARRAY_SPARSE_PROPERTIES_st


class CUDA_ARRAY_MEMORY_REQUIREMENTS_st(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint64),
        ("alignment", ctypes.c_uint64),
        ("reserved", ctypes.c_uint32 * 4),
    )


CUDA_ARRAY_MEMORY_REQUIREMENTS_v1 = CUDA_ARRAY_MEMORY_REQUIREMENTS_st

CUDA_ARRAY_MEMORY_REQUIREMENTS = CUDA_ARRAY_MEMORY_REQUIREMENTS_st


class CUDA_RESOURCE_DESC_st_res_array(ctypes.Structure):
    _fields_ = (("hArray", ctypes.c_size_t),)


class CUDA_RESOURCE_DESC_st_res_mipmap(ctypes.Structure):
    _fields_ = (("hMipmappedArray", ctypes.c_size_t),)


class CUDA_RESOURCE_DESC_st_res_linear(ctypes.Structure):
    _fields_ = (
        ("devPtr", ctypes.c_uint64),
        ("format", ctypes.c_int32),
        ("numChannels", ctypes.c_uint32),
        ("sizeInBytes", ctypes.c_uint64),
    )


class CUDA_RESOURCE_DESC_st_res_pitch2D(ctypes.Structure):
    _fields_ = (
        ("devPtr", ctypes.c_uint64),
        ("format", ctypes.c_int32),
        ("numChannels", ctypes.c_uint32),
        ("width", ctypes.c_uint64),
        ("height", ctypes.c_uint64),
        ("pitchInBytes", ctypes.c_uint64),
    )


class CUDA_RESOURCE_DESC_st_res_reserved(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_int32 * 32),)


class CUDA_RESOURCE_DESC_st_res(ctypes.Union):
    _fields_ = (
        ("array", CUDA_RESOURCE_DESC_st_res_array),
        ("mipmap", CUDA_RESOURCE_DESC_st_res_mipmap),
        ("linear", CUDA_RESOURCE_DESC_st_res_linear),
        ("pitch2D", CUDA_RESOURCE_DESC_st_res_pitch2D),
        ("reserved", CUDA_RESOURCE_DESC_st_res_reserved),
    )


class CUDA_RESOURCE_DESC_st(ctypes.Structure):
    _fields_ = (
        ("resType", ctypes.c_int32),
        ("res", CUDA_RESOURCE_DESC_st_res),
        ("flags", ctypes.c_uint32),
    )


CUDA_RESOURCE_DESC_v1 = CUDA_RESOURCE_DESC_st

CUDA_RESOURCE_DESC = CUDA_RESOURCE_DESC_st


class CUDA_TEXTURE_DESC_st(ctypes.Structure):
    _fields_ = (
        ("addressMode", ctypes.c_int32 * 3),
        ("filterMode", ctypes.c_int32),
        ("flags", ctypes.c_uint32),
        ("maxAnisotropy", ctypes.c_uint32),
        ("mipmapFilterMode", ctypes.c_int32),
        ("mipmapLevelBias", ctypes.c_float),
        ("minMipmapLevelClamp", ctypes.c_float),
        ("maxMipmapLevelClamp", ctypes.c_float),
        ("borderColor", ctypes.c_float * 4),
        ("reserved", ctypes.c_int32 * 12),
    )


CUDA_TEXTURE_DESC_v1 = CUDA_TEXTURE_DESC_st

CUDA_TEXTURE_DESC = CUDA_TEXTURE_DESC_st


class CUDA_RESOURCE_VIEW_DESC_st(ctypes.Structure):
    _fields_ = (
        ("format", ctypes.c_int32),
        ("width", ctypes.c_uint64),
        ("height", ctypes.c_uint64),
        ("depth", ctypes.c_uint64),
        ("firstMipmapLevel", ctypes.c_uint32),
        ("lastMipmapLevel", ctypes.c_uint32),
        ("firstLayer", ctypes.c_uint32),
        ("lastLayer", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_RESOURCE_VIEW_DESC_v1 = CUDA_RESOURCE_VIEW_DESC_st

CUDA_RESOURCE_VIEW_DESC = CUDA_RESOURCE_VIEW_DESC_st


class CUtensorMap_st(ctypes.Structure):
    _fields_ = (("opaque", ctypes.c_uint64 * 16),)


CUtensorMap = CUtensorMap_st


class CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_st(ctypes.Structure):
    _fields_ = (
        ("p2pToken", ctypes.c_uint64),
        ("vaSpaceToken", ctypes.c_uint32),
    )


CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_v1 = CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_st

CUDA_POINTER_ATTRIBUTE_P2P_TOKENS = CUDA_POINTER_ATTRIBUTE_P2P_TOKENS_st


class CUDA_LAUNCH_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("function", ctypes.c_size_t),
        ("gridDimX", ctypes.c_uint32),
        ("gridDimY", ctypes.c_uint32),
        ("gridDimZ", ctypes.c_uint32),
        ("blockDimX", ctypes.c_uint32),
        ("blockDimY", ctypes.c_uint32),
        ("blockDimZ", ctypes.c_uint32),
        ("sharedMemBytes", ctypes.c_uint32),
        ("hStream", ctypes.c_size_t),
        ("kernelParams", ctypes.c_size_t),
    )


CUDA_LAUNCH_PARAMS_v1 = CUDA_LAUNCH_PARAMS_st

CUDA_LAUNCH_PARAMS = CUDA_LAUNCH_PARAMS_st


class CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st_handle_win32(ctypes.Structure):
    _fields_ = (
        ("handle", ctypes.c_size_t),
        ("name", ctypes.c_size_t),
    )


class CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st_handle(ctypes.Union):
    _fields_ = (
        ("fd", ctypes.c_int32),
        ("win32", CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st_handle_win32),
        ("nvSciBufObject", ctypes.c_size_t),
    )


class CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("handle", CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st_handle),
        ("size", ctypes.c_uint64),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_EXTERNAL_MEMORY_HANDLE_DESC_v1 = CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st

CUDA_EXTERNAL_MEMORY_HANDLE_DESC = CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st


class CUDA_EXTERNAL_MEMORY_BUFFER_DESC_st(ctypes.Structure):
    _fields_ = (
        ("offset", ctypes.c_uint64),
        ("size", ctypes.c_uint64),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_EXTERNAL_MEMORY_BUFFER_DESC_v1 = CUDA_EXTERNAL_MEMORY_BUFFER_DESC_st

CUDA_EXTERNAL_MEMORY_BUFFER_DESC = CUDA_EXTERNAL_MEMORY_BUFFER_DESC_st


class CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_st(ctypes.Structure):
    _fields_ = (
        ("offset", ctypes.c_uint64),
        ("arrayDesc", CUDA_ARRAY3D_DESCRIPTOR_st),
        ("numLevels", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_v1 = CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_st

CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC = CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC_st


class CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st_handle_win32(ctypes.Structure):
    _fields_ = (
        ("handle", ctypes.c_size_t),
        ("name", ctypes.c_size_t),
    )


class CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st_handle(ctypes.Union):
    _fields_ = (
        ("fd", ctypes.c_int32),
        ("win32", CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st_handle_win32),
        ("nvSciSyncObj", ctypes.c_size_t),
    )


class CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("handle", CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st_handle),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_v1 = CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st

CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC = CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st


class CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params_fence(ctypes.Structure):
    _fields_ = (("value", ctypes.c_uint64),)


class CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params_nvSciSync(ctypes.Union):
    _fields_ = (
        ("fence", ctypes.c_size_t),
        ("reserved", ctypes.c_uint64),
    )


class CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params_keyedMutex(ctypes.Structure):
    _fields_ = (("key", ctypes.c_uint64),)


class CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params(ctypes.Structure):
    _fields_ = (
        ("fence", CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params_fence),
        ("nvSciSync", CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params_nvSciSync),
        ("keyedMutex", CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params_keyedMutex),
        ("reserved", ctypes.c_uint32 * 12),
    )


class CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("params", CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st_params),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_v1 = CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st

CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS = CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st


class CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params_fence(ctypes.Structure):
    _fields_ = (("value", ctypes.c_uint64),)


class CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params_nvSciSync(ctypes.Union):
    _fields_ = (
        ("fence", ctypes.c_size_t),
        ("reserved", ctypes.c_uint64),
    )


class CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params_keyedMutex(ctypes.Structure):
    _fields_ = (
        ("key", ctypes.c_uint64),
        ("timeoutMs", ctypes.c_uint32),
    )


class CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params(ctypes.Structure):
    _fields_ = (
        ("fence", CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params_fence),
        ("nvSciSync", CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params_nvSciSync),
        ("keyedMutex", CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params_keyedMutex),
        ("reserved", ctypes.c_uint32 * 10),
    )


class CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("params", CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st_params),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 16),
    )


CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_v1 = CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st

CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS = CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st


class CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("extSemArray", ctypes.c_size_t),
        ("paramsArray", ctypes.c_size_t),
        ("numExtSems", ctypes.c_uint32),
    )


CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v1 = CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_st

CUDA_EXT_SEM_SIGNAL_NODE_PARAMS = CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_st


class CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("extSemArray", ctypes.c_size_t),
        ("paramsArray", ctypes.c_size_t),
        ("numExtSems", ctypes.c_uint32),
    )


CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2 = CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2_st


class CUDA_EXT_SEM_WAIT_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("extSemArray", ctypes.c_size_t),
        ("paramsArray", ctypes.c_size_t),
        ("numExtSems", ctypes.c_uint32),
    )


CUDA_EXT_SEM_WAIT_NODE_PARAMS_v1 = CUDA_EXT_SEM_WAIT_NODE_PARAMS_st

CUDA_EXT_SEM_WAIT_NODE_PARAMS = CUDA_EXT_SEM_WAIT_NODE_PARAMS_st


class CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("extSemArray", ctypes.c_size_t),
        ("paramsArray", ctypes.c_size_t),
        ("numExtSems", ctypes.c_uint32),
    )


CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2 = CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2_st


class CUarrayMapInfo_st_resource(ctypes.Union):
    _fields_ = (
        ("mipmap", ctypes.c_size_t),
        ("array", ctypes.c_size_t),
    )


class CUarrayMapInfo_st_subresource_sparseLevel(ctypes.Structure):
    _fields_ = (
        ("level", ctypes.c_uint32),
        ("layer", ctypes.c_uint32),
        ("offsetX", ctypes.c_uint32),
        ("offsetY", ctypes.c_uint32),
        ("offsetZ", ctypes.c_uint32),
        ("extentWidth", ctypes.c_uint32),
        ("extentHeight", ctypes.c_uint32),
        ("extentDepth", ctypes.c_uint32),
    )


class CUarrayMapInfo_st_subresource_miptail(ctypes.Structure):
    _fields_ = (
        ("layer", ctypes.c_uint32),
        ("offset", ctypes.c_uint64),
        ("size", ctypes.c_uint64),
    )


class CUarrayMapInfo_st_subresource(ctypes.Union):
    _fields_ = (
        ("sparseLevel", CUarrayMapInfo_st_subresource_sparseLevel),
        ("miptail", CUarrayMapInfo_st_subresource_miptail),
    )


class CUarrayMapInfo_st_memHandle(ctypes.Union):
    _fields_ = (("memHandle", ctypes.c_uint64),)


class CUarrayMapInfo_st(ctypes.Structure):
    _fields_ = (
        ("resourceType", ctypes.c_int32),
        ("resource", CUarrayMapInfo_st_resource),
        ("subresourceType", ctypes.c_int32),
        ("subresource", CUarrayMapInfo_st_subresource),
        ("memOperationType", ctypes.c_int32),
        ("memHandleType", ctypes.c_int32),
        ("memHandle", CUarrayMapInfo_st_memHandle),
        ("offset", ctypes.c_uint64),
        ("deviceBitMask", ctypes.c_uint32),
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32 * 2),
    )


CUarrayMapInfo_v1 = CUarrayMapInfo_st

CUarrayMapInfo = CUarrayMapInfo_st


class CUmemLocation_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("id", ctypes.c_int32),
    )


CUmemLocation_v1 = CUmemLocation_st

CUmemLocation = CUmemLocation_st


class CUmemAllocationProp_st_allocFlags(ctypes.Structure):
    _fields_ = (
        ("compressionType", ctypes.c_uint8),
        ("gpuDirectRDMACapable", ctypes.c_uint8),
        ("usage", ctypes.c_uint16),
        ("reserved", ctypes.c_uint8 * 4),
    )


class CUmemAllocationProp_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("requestedHandleTypes", ctypes.c_int32),
        ("location", CUmemLocation_st),
        ("win32HandleMetaData", ctypes.c_size_t),
        ("allocFlags", CUmemAllocationProp_st_allocFlags),
    )


CUmemAllocationProp_v1 = CUmemAllocationProp_st

CUmemAllocationProp = CUmemAllocationProp_st


class CUmulticastObjectProp_st(ctypes.Structure):
    _fields_ = (
        ("numDevices", ctypes.c_uint32),
        ("size", ctypes.c_uint64),
        ("handleTypes", ctypes.c_uint64),
        ("flags", ctypes.c_uint64),
    )


CUmulticastObjectProp_v1 = CUmulticastObjectProp_st

CUmulticastObjectProp = CUmulticastObjectProp_st


class CUmemAccessDesc_st(ctypes.Structure):
    _fields_ = (
        ("location", CUmemLocation_st),
        ("flags", ctypes.c_int32),
    )


CUmemAccessDesc_v1 = CUmemAccessDesc_st

CUmemAccessDesc = CUmemAccessDesc_st


class CUgraphExecUpdateResultInfo_st(ctypes.Structure):
    _fields_ = (
        ("result", ctypes.c_int32),
        ("errorNode", ctypes.c_size_t),
        ("errorFromNode", ctypes.c_size_t),
    )


CUgraphExecUpdateResultInfo_v1 = CUgraphExecUpdateResultInfo_st

CUgraphExecUpdateResultInfo = CUgraphExecUpdateResultInfo_st


class CUmemPoolProps_st(ctypes.Structure):
    _fields_ = (
        ("allocType", ctypes.c_int32),
        ("handleTypes", ctypes.c_int32),
        ("location", CUmemLocation_st),
        ("win32SecurityAttributes", ctypes.c_size_t),
        ("maxSize", ctypes.c_uint64),
        ("usage", ctypes.c_uint16),
        ("reserved", ctypes.c_uint8 * 54),
    )


CUmemPoolProps_v1 = CUmemPoolProps_st

CUmemPoolProps = CUmemPoolProps_st


class CUmemPoolPtrExportData_st(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_uint8 * 64),)


CUmemPoolPtrExportData_v1 = CUmemPoolPtrExportData_st

CUmemPoolPtrExportData = CUmemPoolPtrExportData_st


class CUmemcpyAttributes_st(ctypes.Structure):
    _fields_ = (
        ("srcAccessOrder", ctypes.c_int32),
        ("srcLocHint", CUmemLocation_st),
        ("dstLocHint", CUmemLocation_st),
        ("flags", ctypes.c_uint32),
    )


CUmemcpyAttributes_v1 = CUmemcpyAttributes_st

CUmemcpyAttributes = CUmemcpyAttributes_st


class CUoffset3D_st(ctypes.Structure):
    _fields_ = (
        ("x", ctypes.c_uint64),
        ("y", ctypes.c_uint64),
        ("z", ctypes.c_uint64),
    )


CUoffset3D_v1 = CUoffset3D_st

CUoffset3D = CUoffset3D_st


class CUextent3D_st(ctypes.Structure):
    _fields_ = (
        ("width", ctypes.c_uint64),
        ("height", ctypes.c_uint64),
        ("depth", ctypes.c_uint64),
    )


CUextent3D_v1 = CUextent3D_st

CUextent3D = CUextent3D_st


class CUmemcpy3DOperand_st_op_ptr(ctypes.Structure):
    _fields_ = (
        ("ptr", ctypes.c_uint64),
        ("rowLength", ctypes.c_uint64),
        ("layerHeight", ctypes.c_uint64),
        ("locHint", CUmemLocation_st),
    )


class CUmemcpy3DOperand_st_op_array(ctypes.Structure):
    _fields_ = (
        ("array", ctypes.c_size_t),
        ("offset", CUoffset3D_st),
    )


class CUmemcpy3DOperand_st_op(ctypes.Union):
    _fields_ = (
        ("ptr", CUmemcpy3DOperand_st_op_ptr),
        ("array", CUmemcpy3DOperand_st_op_array),
    )


class CUmemcpy3DOperand_st(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("op", CUmemcpy3DOperand_st_op),
    )


CUmemcpy3DOperand_v1 = CUmemcpy3DOperand_st

CUmemcpy3DOperand = CUmemcpy3DOperand_st


class CUDA_MEMCPY3D_BATCH_OP_st(ctypes.Structure):
    _fields_ = (
        ("src", CUmemcpy3DOperand_st),
        ("dst", CUmemcpy3DOperand_st),
        ("extent", CUextent3D_st),
        ("srcAccessOrder", ctypes.c_int32),
        ("flags", ctypes.c_uint32),
    )


CUDA_MEMCPY3D_BATCH_OP_v1 = CUDA_MEMCPY3D_BATCH_OP_st

CUDA_MEMCPY3D_BATCH_OP = CUDA_MEMCPY3D_BATCH_OP_st


class CUDA_MEM_ALLOC_NODE_PARAMS_v1_st(ctypes.Structure):
    _fields_ = (
        ("poolProps", CUmemPoolProps_st),
        ("accessDescs", ctypes.c_size_t),
        ("accessDescCount", ctypes.c_uint64),
        ("bytesize", ctypes.c_uint64),
        ("dptr", ctypes.c_uint64),
    )


CUDA_MEM_ALLOC_NODE_PARAMS_v1 = CUDA_MEM_ALLOC_NODE_PARAMS_v1_st

CUDA_MEM_ALLOC_NODE_PARAMS = CUDA_MEM_ALLOC_NODE_PARAMS_v1_st


class CUDA_MEM_ALLOC_NODE_PARAMS_v2_st(ctypes.Structure):
    _fields_ = (
        ("poolProps", CUmemPoolProps_st),
        ("accessDescs", ctypes.c_size_t),
        ("accessDescCount", ctypes.c_uint64),
        ("bytesize", ctypes.c_uint64),
        ("dptr", ctypes.c_uint64),
    )


CUDA_MEM_ALLOC_NODE_PARAMS_v2 = CUDA_MEM_ALLOC_NODE_PARAMS_v2_st


class CUDA_MEM_FREE_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (("dptr", ctypes.c_uint64),)


CUDA_MEM_FREE_NODE_PARAMS = CUDA_MEM_FREE_NODE_PARAMS_st


class CUDA_CHILD_GRAPH_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (
        ("graph", ctypes.c_size_t),
        ("ownership", ctypes.c_int32),
    )


CUDA_CHILD_GRAPH_NODE_PARAMS = CUDA_CHILD_GRAPH_NODE_PARAMS_st


class CUDA_EVENT_RECORD_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (("event", ctypes.c_size_t),)


CUDA_EVENT_RECORD_NODE_PARAMS = CUDA_EVENT_RECORD_NODE_PARAMS_st


class CUDA_EVENT_WAIT_NODE_PARAMS_st(ctypes.Structure):
    _fields_ = (("event", ctypes.c_size_t),)


CUDA_EVENT_WAIT_NODE_PARAMS = CUDA_EVENT_WAIT_NODE_PARAMS_st


class CUgraphNodeParams_st_unnamed2(ctypes.Union):
    _fields_ = (
        ("reserved1", ctypes.c_int64 * 29),
        ("kernel", CUDA_KERNEL_NODE_PARAMS_v3_st),
        ("memcpy", CUDA_MEMCPY_NODE_PARAMS_st),
        ("memset", CUDA_MEMSET_NODE_PARAMS_v2_st),
        ("host", CUDA_HOST_NODE_PARAMS_v2_st),
        ("graph", CUDA_CHILD_GRAPH_NODE_PARAMS_st),
        ("eventWait", CUDA_EVENT_WAIT_NODE_PARAMS_st),
        ("eventRecord", CUDA_EVENT_RECORD_NODE_PARAMS_st),
        ("extSemSignal", CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2_st),
        ("extSemWait", CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2_st),
        ("alloc", CUDA_MEM_ALLOC_NODE_PARAMS_v2_st),
        ("free", CUDA_MEM_FREE_NODE_PARAMS_st),
        ("memOp", CUDA_BATCH_MEM_OP_NODE_PARAMS_v2_st),
        ("conditional", CUDA_CONDITIONAL_NODE_PARAMS),
    )


class CUgraphNodeParams_st(ctypes.Structure):
    _anonymous_ = ("unnamed2",)
    _fields_ = (
        ("type", ctypes.c_int32),
        ("reserved0", ctypes.c_int32 * 3),
        ("unnamed2", CUgraphNodeParams_st_unnamed2),
        ("reserved2", ctypes.c_int64),
    )


CUgraphNodeParams = CUgraphNodeParams_st


class CUcheckpointLockArgs_st(ctypes.Structure):
    _fields_ = (
        ("timeoutMs", ctypes.c_uint32),
        ("reserved0", ctypes.c_uint32),
        ("reserved1", ctypes.c_uint64 * 7),
    )


CUcheckpointLockArgs = CUcheckpointLockArgs_st


class CUcheckpointCheckpointArgs_st(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_uint64 * 8),)


CUcheckpointCheckpointArgs = CUcheckpointCheckpointArgs_st


class CUcheckpointGpuPair_st(ctypes.Structure):
    _fields_ = (
        ("oldUuid", CUuuid_st),
        ("newUuid", CUuuid_st),
    )


CUcheckpointGpuPair = CUcheckpointGpuPair_st


class CUcheckpointRestoreArgs_st(ctypes.Structure):
    _fields_ = (
        ("gpuPairs", ctypes.c_size_t),
        ("gpuPairsCount", ctypes.c_uint32),
        ("reserved", ctypes.c_char * 44),
        ("reserved1", ctypes.c_uint64),
    )


CUcheckpointRestoreArgs = CUcheckpointRestoreArgs_st


class CUcheckpointUnlockArgs_st(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_uint64 * 8),)


CUcheckpointUnlockArgs = CUcheckpointUnlockArgs_st


class CUmemDecompressParams_st(ctypes.Structure):
    _fields_ = (
        ("srcNumBytes", ctypes.c_uint64),
        ("dstNumBytes", ctypes.c_uint64),
        ("dstActBytes", ctypes.c_size_t),
        ("src", ctypes.c_size_t),
        ("dst", ctypes.c_size_t),
        ("algo", ctypes.c_int32),
        ("padding", ctypes.c_uint8 * 20),
    )


CUmemDecompressParams = CUmemDecompressParams_st


class CUdevSmResource_st(ctypes.Structure):
    _fields_ = (
        ("smCount", ctypes.c_uint32),
        ("minSmPartitionSize", ctypes.c_uint32),
        ("smCoscheduledAlignment", ctypes.c_uint32),
    )


CUdevSmResource = CUdevSmResource_st


class CUdevResource_st_unnamed2(ctypes.Union):
    _fields_ = (
        ("sm", CUdevSmResource_st),
        ("_oversize", ctypes.c_uint8 * 48),
    )


class CUdevResource_st(ctypes.Structure):
    _anonymous_ = ("unnamed2",)
    _fields_ = (
        ("type", ctypes.c_int32),
        ("_internal_padding", ctypes.c_uint8 * 92),
        ("unnamed2", CUdevResource_st_unnamed2),
    )


CUdevResource_v1 = CUdevResource_st

CUdevResource = CUdevResource_st
