// Prints what the driver API answers to good and bad calls. It faults no GPU, so it can run on a real one.
// answers.out is what it printed on an H200.
#include <cuda.h>
#include <stdio.h>
#include <string.h>

#define SHOW(call) printf("%s -> %d\n", #call, (int)(call))
#define VALUE(expression) printf("  %s = %lld\n", #expression, (long long)(expression))
#define HEAD ".version 8.0\n.target sm_75\n.address_size 64\n"

static const char *ptx = HEAD R"(
.visible .global .u32 counter = 41;
.global .u32 hidden[3];
.visible .const .f32 table[4];
.extern .shared .align 4 .b8 dynamic[];
.visible .entry fill(.param .u32 value, .param .u64 to) {
    .reg .b32 i, v; .reg .b64 p;
    ld.param.u32 v, [value]; ld.param.u64 p, [to]; mov.u32 i, %tid.x;
    mad.wide.u32 p, i, 4, p; add.u32 v, v, i; st.u32 [p], v;
}
.visible .entry bounded() .maxntid 64 {
    .shared .align 4 .b8 tile[1024]; .reg .b32 v;
    ld.volatile.shared.u32 v, [tile]; st.global.u32 [hidden], v;
}
.visible .func helper() { ret; }
)";
static const char *caller = HEAD R"(
.extern .func (.param .b32 r) seven();
.visible .entry store(.param .u64 to) {
    .reg .b32 v; .reg .b64 p; .param .b32 r;
    call (r), seven, (); ld.param.b32 v, [r]; ld.param.u64 p, [to]; st.u32 [p], v;
}
)";
static const char *callee = HEAD ".visible .func (.param .b32 r) seven() { st.param.b32 [r], 7; ret; }\n";

static CUcontext context, other, seen;
static CUdevice device;
static CUdeviceptr memory, address;
static CUmodule module, spare;
static CUfunction fill, bounded, function;
static CUstream stream;
static CUevent event, later;
static size_t size, pitch;
static int number, second, words[64];
static unsigned flags;
static const char *text;
static void *pointer;

static int word(int index) {
    cuCtxSynchronize();
    cuMemcpyDtoH(words, memory, sizeof words);
    return words[index];
}

static void before_a_context() {
    SHOW(cuDriverGetVersion(&number));
    SHOW(cuDriverGetVersion(NULL));
    SHOW(cuDeviceGetCount(&number));
    SHOW(cuCtxGetCurrent(&seen));
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuStreamCreate(&stream, 0));
    SHOW(cuGetErrorName((CUresult)12345, &text));
    VALUE(text == NULL);
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    SHOW(cuDeviceGet(NULL, 0));
    SHOW(cuDeviceGet(&device, 0));
    char name[8];
    SHOW(cuDeviceGetName(name, sizeof name, 99));
    SHOW(cuDeviceGetName(name, 4, 0));
    VALUE(strlen(name));
    SHOW(cuDeviceGetAttribute(&number, (CUdevice_attribute)9999, 0));
    SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
    SHOW(cuDeviceCanAccessPeer(&number, 0, 0));
    VALUE(number);
    SHOW(cuDeviceGetByPCIBusId(&number, "nonsense"));
    SHOW(cuCtxGetCurrent(&seen));
    VALUE(seen == NULL);
    SHOW(cuCtxGetDevice(&number));
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxPopCurrent(&seen));
    SHOW(cuCtxPushCurrent(NULL));
    SHOW(cuCtxSetCurrent(NULL));
    SHOW(cuCtxDestroy(NULL));
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuMemAllocHost(&pointer, 4));
    SHOW(cuMemGetInfo(&size, &pitch));
    SHOW(cuMemFree(0));
    SHOW(cuStreamCreate(&stream, 0));
    SHOW(cuStreamSynchronize(0));
    SHOW(cuEventCreate(&event, 0));
    SHOW(cuModuleLoadData(&module, ptx));
    CUlibrary library;
    SHOW(cuLibraryLoadData(&library, ptx, 0, 0, 0, 0, 0, 0));
    SHOW(cuLibraryGetGlobal(&address, &size, library, "counter"));
    SHOW(cuLibraryUnload(library));
    CUgraph graph;
    SHOW(cuGraphCreate(&graph, 0));
}

static void contexts() {
    SHOW(cuDevicePrimaryCtxGetState(0, &flags, &number));
    VALUE(number);
    SHOW(cuDevicePrimaryCtxRelease(0));
    SHOW(cuDevicePrimaryCtxRetain(&context, 99));
    SHOW(cuDevicePrimaryCtxSetFlags(0, 0xFFFF));
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    SHOW(cuDevicePrimaryCtxRetain(&context, 0));
    SHOW(cuDevicePrimaryCtxGetState(0, &flags, &number));
    VALUE(flags);
    VALUE(number);
    SHOW(cuCtxSetCurrent(context));
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuDevicePrimaryCtxRelease(0));
    SHOW(cuDevicePrimaryCtxGetState(0, &flags, &number));
    VALUE(number);
    SHOW(cuMemAlloc(&address, 4));
    SHOW(cuDevicePrimaryCtxRetain(&seen, 0));
    VALUE(seen == context);
    SHOW(cuMemFree(memory));
    SHOW(cuDevicePrimaryCtxReset(0));
    SHOW(cuDevicePrimaryCtxGetState(0, &flags, &number));
    VALUE(number);
    SHOW(cuMemAlloc(&address, 4));
    SHOW(cuDevicePrimaryCtxRetain(&context, 0));
    SHOW(cuCtxDestroy(context));
    SHOW(cuCtxSetCurrent(context));
    SHOW(cuCtxCreate(&other, NULL, 0xFFFF, 0));
    SHOW(cuCtxCreate(&other, NULL, 0, 99));
    SHOW(cuCtxCreate(&other, NULL, CU_CTX_SCHED_SPIN, 0));
    SHOW(cuCtxGetFlags(&flags));
    VALUE(flags);
    SHOW(cuCtxGetApiVersion(other, &flags));
    VALUE(flags);
    SHOW(cuCtxPopCurrent(&seen));
    VALUE(seen == other);
    SHOW(cuCtxPushCurrent(other));
    SHOW(cuCtxSetCurrent(NULL));
    SHOW(cuCtxGetCurrent(&seen));
    VALUE(seen == context);
    SHOW(cuCtxPushCurrent(other));
    SHOW(cuCtxDestroy(other));
    SHOW(cuCtxGetCurrent(&seen));
    VALUE(seen == context);
    SHOW(cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE));
    VALUE(size);
    SHOW(cuCtxGetLimit(&size, (CUlimit)99));
    SHOW(cuCtxSetCacheConfig((CUfunc_cache)9));
    SHOW(cuCtxGetStreamPriorityRange(&number, &second));
    VALUE(second);
    SHOW(cuCtxEnablePeerAccess(context, 0));
    SHOW(cuCtxDisablePeerAccess(context));
}

static void allocations() {
    SHOW(cuMemAlloc(&memory, 0));
    SHOW(cuMemAlloc(NULL, 4));
    SHOW(cuMemAlloc(&memory, 1ULL << 50));
    SHOW(cuMemAlloc(&memory, sizeof words));
    SHOW(cuMemFree(0));
    SHOW(cuMemFree(memory + 4));
    SHOW(cuMemGetAddressRange(&address, &size, memory + 9));
    VALUE(address == memory && size == sizeof words);
    SHOW(cuMemGetAddressRange(&address, &size, (CUdeviceptr)words));
    SHOW(cuMemAllocPitch(&address, &pitch, 100, 3, 3));
    SHOW(cuMemAllocPitch(&address, &pitch, 0, 3, 4));
    SHOW(cuMemAllocPitch(&address, &pitch, 100, 3, 4));
    VALUE(pitch);
    SHOW(cuMemFree(address));
    SHOW(cuMemFree(address));
    SHOW(cuMemAllocHost(&pointer, 0));
    SHOW(cuMemHostAlloc(&pointer, 64, 0xFF));
    SHOW(cuMemHostAlloc(&pointer, 64, CU_MEMHOSTALLOC_PORTABLE));
    SHOW(cuMemHostGetFlags(&flags, pointer));
    VALUE(flags);
    SHOW(cuMemHostGetDevicePointer(&address, pointer, 0));
    VALUE(address == (CUdeviceptr)pointer);
    SHOW(cuMemHostGetDevicePointer(&address, pointer, 1));
    SHOW(cuMemHostGetDevicePointer(&address, words, 0));
    SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pointer));
    VALUE(number);
    SHOW(cuMemFreeHost(words));
    SHOW(cuMemFreeHost(NULL));
    SHOW(cuMemFreeHost(pointer));
    SHOW(cuMemHostUnregister(words));
    SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory + 4));
    VALUE(number);
    SHOW(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT, memory));
    VALUE(seen == context);
    SHOW(cuPointerGetAttribute(&address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, memory + 4));
    VALUE(address - memory);
    SHOW(cuPointerGetAttribute(&pointer, CU_POINTER_ATTRIBUTE_HOST_POINTER, memory));
    SHOW(cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, memory));
    VALUE(size);
    SHOW(cuPointerGetAttribute(&size, (CUpointer_attribute)99, memory));
    SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)words));
    CUpointer_attribute kinds[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                   CU_POINTER_ATTRIBUTE_HOST_POINTER, CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
    void *places[] = {&number, &second, &pointer, &address};
    SHOW(cuPointerGetAttributes(4, kinds, places, (CUdeviceptr)words));
    VALUE(number);
    VALUE(second);
    VALUE(pointer == words);
    VALUE(address == 0);
}

static void copies() {
    SHOW(cuMemsetD32(memory, 5, 64));
    SHOW(cuMemsetD32(memory, 5, 65));
    SHOW(cuMemsetD32(memory + 2, 5, 1));
    SHOW(cuMemsetD16(memory + 4, 0x0102, 2));
    SHOW(cuMemsetD2D8(memory + 8, 16, 1, 1, 2));
    VALUE(word(1));
    VALUE(word(6));
    SHOW(cuMemcpyHtoD(memory + 4, words, sizeof words));
    SHOW(cuMemcpyHtoD(memory, NULL, 4));
    SHOW(cuMemcpyHtoD(0, words, 4));
    SHOW(cuMemcpyHtoD(0, NULL, 0));
    SHOW(cuMemcpyDtoD(memory, memory + 4, 4));
    VALUE(word(0));
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = words, copy.srcPitch = 16, copy.srcXInBytes = 4;
    copy.dstDevice = memory, copy.dstPitch = 32, copy.dstY = 2, copy.WidthInBytes = 8, copy.Height = 2;
    SHOW(cuMemcpy2D(&copy));
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    SHOW(cuMemcpy2DUnaligned(&copy));
    VALUE(word(16));
    VALUE(word(25));
    copy.WidthInBytes = 20;
    SHOW(cuMemcpy2D(&copy));
}

static void modules() {
    SHOW(cuModuleLoad(&module, "no such file"));
    SHOW(cuModuleLoadData(&module, NULL));
    SHOW(cuModuleLoadData(&module, "this is no image of any kind, but it is long enough to be one"));
    SHOW(cuModuleLoadData(&module, HEAD ".entry k( {"));
    SHOW(cuModuleLoadData(&module, ".version 99.0\n.target sm_75\n.address_size 64\n"));
    SHOW(cuModuleLoadData(&module, ".version 8.8\n.target sm_120\n.address_size 64\n"));
    SHOW(cuModuleLoadData(&module, caller));
    char log[256] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    SHOW(cuModuleLoadDataEx(&module, HEAD "?", 2, options, values));
    VALUE(strstr(log, "line 4") != NULL);
    VALUE((size_t)values[1] - strlen(log));
    SHOW(cuModuleLoadData(&module, ptx));
    SHOW(cuModuleGetFunction(&fill, module, "absent"));
    SHOW(cuModuleGetFunction(&fill, module, "helper"));
    SHOW(cuModuleGetFunction(&fill, module, NULL));
    SHOW(cuModuleGetFunction(&fill, NULL, "fill"));
    SHOW(cuModuleGetFunction(&fill, module, "fill"));
    SHOW(cuModuleGetFunction(&bounded, module, "bounded"));
    SHOW(cuModuleGetFunctionCount(&flags, module));
    VALUE(flags);
    SHOW(cuModuleGetGlobal(&address, &size, module, "absent"));
    SHOW(cuModuleGetGlobal(NULL, &size, module, "hidden"));
    VALUE(size);
    SHOW(cuModuleGetGlobal(&address, NULL, module, "counter"));
    SHOW(cuMemcpyDtoH(&number, address, 4));
    VALUE(number);
    SHOW(cuMemFree(address));
    SHOW(cuModuleUnload(NULL));
    const int attributes[] = {0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 99};
    for (int attribute : attributes) {
        number = -7;
        SHOW(cuFuncGetAttribute(&number, (CUfunction_attribute)attribute, bounded));
        VALUE(number);
    }
    SHOW(cuFuncSetAttribute(bounded, CU_FUNC_ATTRIBUTE_NUM_REGS, 3));
    SHOW(cuFuncSetAttribute(bounded, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20));
    SHOW(cuFuncSetAttribute(bounded, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 101));
    SHOW(cuFuncGetParamInfo(fill, 1, &size, &pitch));
    VALUE(size);
    SHOW(cuFuncGetParamInfo(fill, 2, &size, &pitch));
    SHOW(cuFuncGetModule(&spare, fill));
    VALUE(spare == module);
    SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, fill, 256, 40000));
    VALUE(number);
    SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, fill, 0, 0));
    SHOW(cuOccupancyMaxPotentialBlockSize(&number, &second, fill, NULL, 0, 0));
    VALUE(number);
    VALUE(second);
    SHOW(cuOccupancyMaxPotentialBlockSize(&number, &second, fill, [](int n) { return (size_t)n * 100; }, 0, 700));
    VALUE(number);
    VALUE(second);
}

static void launches() {
    int value = 100;
    void *params[] = {&value, &memory};
    struct { int value; CUdeviceptr to; } packed = {200, memory};
    size_t packed_size = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &packed_size, NULL};
    SHOW(cuLaunchKernel(fill, 1, 1, 1, 64, 1, 1, 0, 0, params, NULL));
    VALUE(word(63));
    SHOW(cuLaunchKernel(fill, 1, 1, 1, 64, 1, 1, 0, 0, NULL, extra));
    VALUE(word(63));
    SHOW(cuLaunchKernel(fill, 1, 1, 1, 64, 1, 1, 0, 0, params, extra));
    SHOW(cuLaunchKernel(fill, 1, 1, 1, 64, 1, 1, 0, 0, NULL, NULL));
    SHOW(cuLaunchKernel(NULL, 1, 1, 1, 64, 1, 1, 0, 0, params, NULL));
    SHOW(cuLaunchKernel(fill, 0, 1, 1, 64, 1, 1, 0, 0, params, NULL));
    SHOW(cuLaunchKernel(fill, 1, 1, 1, 2048, 1, 1, 0, 0, params, NULL));
    SHOW(cuLaunchKernel(fill, 1, 1, 1, 64, 1, 1, 50000, 0, params, NULL));
    SHOW(cuLaunchKernel(bounded, 1, 1, 1, 128, 1, 1, 0, 0, NULL, NULL));
    SHOW(cuLaunchCooperativeKernel(fill, 100000, 1, 1, 64, 1, 1, 0, 0, params));
    SHOW(cuLaunchCooperativeKernel(fill, 2, 1, 1, 64, 1, 1, 0, 0, params));
    VALUE(word(1));
    SHOW(cuFuncSetAttribute(fill, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 50000));
    CUlaunchConfig config = {1, 1, 1, 64, 1, 1, 50000, 0, NULL, 0};
    SHOW(cuLaunchKernelEx(&config, fill, NULL, extra));
    VALUE(word(1));

    CUlibrary library;
    CUkernel kernel;
    SHOW(cuLibraryLoadData(&library, ptx, 0, 0, 0, 0, 0, 0));
    SHOW(cuLibraryGetKernel(&kernel, library, "absent"));
    SHOW(cuLibraryGetKernel(&kernel, library, "fill"));
    SHOW(cuKernelGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel, 0));
    VALUE(number);
    SHOW(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 64, 1, 1, 0, 0, params, NULL));
    VALUE(word(2));
    SHOW(cuKernelGetFunction(&function, kernel));
    SHOW(cuFuncGetName(&text, function));
    VALUE(strcmp(text, "fill"));
    SHOW(cuLibraryGetManaged(&address, &size, library, "counter"));
    SHOW(cuLibraryGetModule(&spare, library));
    SHOW(cuModuleUnload(spare));
    SHOW(cuLibraryUnload(library));
    SHOW(cuLibraryUnload(NULL));

    CUgraph graph;
    CUgraphExec executable;
    CUgraphNode first, next;
    CUDA_MEMSET_NODE_PARAMS clear = {memory, 0, 9, 4, 64, 1};
    CUDA_KERNEL_NODE_PARAMS node = {fill, 1, 1, 1, 8, 1, 1, 0, params, NULL};
    SHOW(cuGraphCreate(&graph, 0));
    SHOW(cuGraphAddMemsetNode(&first, graph, NULL, 0, &clear, context));
    SHOW(cuGraphAddKernelNode(&next, graph, &first, 1, &node));
    SHOW(cuGraphInstantiate(&executable, graph, 0));
    SHOW(cuGraphLaunch(executable, 0));
    VALUE(word(7) + word(8));
    value = 300;
    SHOW(cuGraphExecKernelNodeSetParams(executable, next, &node));
    SHOW(cuGraphExecKernelNodeSetParams(executable, first, &node));
    SHOW(cuGraphLaunch(executable, 0));
    VALUE(word(7));
    SHOW(cuGraphLaunch(NULL, 0));
    SHOW(cuGraphExecDestroy(executable));
    SHOW(cuGraphDestroy(graph));
}

static void linking() {
    CUlinkState state;
    SHOW(cuLinkCreate(0, NULL, NULL, &state));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)caller, strlen(caller) + 1, "caller", 0, 0, 0));
    SHOW(cuLinkComplete(state, &pointer, &size));
    SHOW(cuLinkDestroy(state));
    SHOW(cuLinkCreate(0, NULL, NULL, &state));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)"?", 2, "bad", 0, 0, 0));
    SHOW(cuLinkAddFile(state, CU_JIT_INPUT_PTX, "no such file", 0, 0, 0));
    SHOW(cuLinkDestroy(state));
    SHOW(cuLinkCreate(0, NULL, NULL, &state));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)caller, strlen(caller) + 1, "caller", 0, 0, 0));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)callee, strlen(callee) + 1, NULL, 0, 0, 0));
    SHOW(cuLinkComplete(state, &pointer, &size));
    SHOW(cuModuleLoadData(&spare, pointer));
    SHOW(cuLinkDestroy(state));
    SHOW(cuModuleGetFunction(&function, spare, "store"));
    void *params[] = {&memory};
    SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, params, NULL));
    VALUE(word(0));
    SHOW(cuModuleUnload(spare));
}

static void streams_and_events() {
    float milliseconds;
    SHOW(cuStreamCreate(&stream, 7));
    SHOW(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -100));
    SHOW(cuStreamGetPriority(stream, &number));
    VALUE(number);
    SHOW(cuStreamGetCtx(stream, &seen));
    VALUE(seen == context);
    SHOW(cuStreamDestroy(NULL));
    SHOW(cuEventCreate(&event, 0xFF));
    SHOW(cuEventCreate(&event, 0));
    SHOW(cuEventCreate(&later, 0));
    SHOW(cuEventQuery(event));
    SHOW(cuEventRecord(NULL, stream));
    SHOW(cuEventRecord(event, stream));
    SHOW(cuEventElapsedTime(&milliseconds, event, later));
    SHOW(cuStreamWriteValue32(stream, memory, 77, 0));
    SHOW(cuLaunchHostFunc(stream, [](void *place) { *(int *)place = 88; }, &second));
    SHOW(cuEventRecord(later, stream));
    SHOW(cuEventSynchronize(later));
    SHOW(cuEventElapsedTime(&milliseconds, event, later));
    VALUE(word(0) + second);
    SHOW(cuMemAllocAsync(&address, 64, stream));
    SHOW(cuMemFreeAsync(address, stream));
    CUgraph graph;
    SHOW(cuStreamEndCapture(stream, &graph));
    SHOW(cuStreamBeginCapture(0, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(cuMemsetD8Async(memory, 1, 4, stream));
    SHOW(cuStreamEndCapture(stream, &graph));
    SHOW(cuGraphGetNodes(graph, NULL, &size));
    VALUE(size);
    SHOW(cuEventDestroy(event));
    SHOW(cuEventDestroy(NULL));
    SHOW(cuStreamDestroy(stream));
}

static void virtual_memory() {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED, properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle low, high;
    SHOW(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    VALUE(size);
    SHOW(cuMemCreate(&low, 100, &properties, 0));
    SHOW(cuMemCreate(&low, size, &properties, 0));
    SHOW(cuMemCreate(&high, size, &properties, 0));
    SHOW(cuMemAddressReserve(&address, 100, 0, 0, 0));
    SHOW(cuMemAddressReserve(&address, 2 * size, 0, 0, 0));
    SHOW(cuMemMap(address, size, 0, low, 0));
    SHOW(cuMemMap(address, size, 0, high, 0));
    SHOW(cuMemMap(address + size, size, 0, high, 0));
    SHOW(cuMemSetAccess(address, 2 * size, &access, 1));
    SHOW(cuMemsetD32(address, 12, size / 2));
    SHOW(cuMemsetD32(address + size, 13, 1));
    SHOW(cuMemAddressFree(address, 2 * size));
    SHOW(cuMemUnmap(address, 2 * size));
    SHOW(cuMemMap(address, size, 0, high, 0));
    SHOW(cuMemSetAccess(address, size, &access, 1));
    SHOW(cuMemcpyDtoH(words, address, 8));
    VALUE(words[0] * 100 + words[1]);
    SHOW(cuMemRelease(low));
    SHOW(cuMemRelease(high));
    SHOW(cuMemUnmap(address, size));
    SHOW(cuMemAddressFree(address, 2 * size));
}

static void arrays_and_textures() {
    CUarray array;
    CUtexObject texture;
    CUDA_ARRAY_DESCRIPTOR shape = {8, 2, CU_AD_FORMAT_SIGNED_INT32, 3};
    SHOW(cuArrayCreate(&array, &shape));
    shape.NumChannels = 1;
    SHOW(cuArrayCreate(&array, &shape));
    for (int index = 0; index < 16; index++) words[index] = index;
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = words, copy.srcPitch = 32;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = array, copy.WidthInBytes = 32, copy.Height = 2;
    SHOW(cuMemcpy2D(&copy));
    SHOW(cuMemcpyAtoH(&number, array, 12, 4));
    VALUE(number);
    CUDA_RESOURCE_DESC resource = {};
    CUDA_TEXTURE_DESC sampler = {};
    resource.res.array.hArray = array, sampler.flags = CU_TRSF_READ_AS_INTEGER;
    SHOW(cuTexObjectCreate(&texture, &resource, &sampler, NULL));
    SHOW(cuTexObjectGetTextureDesc(&sampler, texture));
    VALUE(sampler.flags);
    SHOW(cuTexObjectDestroy(texture));
    SHOW(cuArrayDestroy(array));
    SHOW(cuArrayDestroy(NULL));
}

static void entry_points() {
    CUdriverProcAddressQueryResult found;
#define LOOK_UP(name, version, mode) \
    pointer = words, found = (CUdriverProcAddressQueryResult)9; \
    SHOW(cuGetProcAddress(name, &pointer, version, mode, &found)); \
    VALUE(found); \
    VALUE(pointer == NULL)
    LOOK_UP("cuMemAlloc", 13000, 0);
    LOOK_UP("cuMemAlloc_v2", 13000, 0);
    LOOK_UP("cuNothing", 13000, 0);
    LOOK_UP("cuLibraryLoadData", 11000, 0);
    LOOK_UP("cuMemAlloc", 99000, 0);
    LOOK_UP("cuMemAlloc", 13000, 2);
    LOOK_UP("cuMemAlloc", 13000, 8);
    LOOK_UP("cuCtxGetDevice", 13000, 0);
    SHOW(((CUresult (*)(CUdevice *, CUcontext))pointer)(&number, context));
}

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    before_a_context();
    contexts();
    allocations();
    copies();
    modules();
    launches();
    linking();
    streams_and_events();
    virtual_memory();
    arrays_and_textures();
    entry_points();
}
