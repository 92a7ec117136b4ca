// Uses of the driver API that answers.cpp leaves out. The first argument picks one.
#define CUDA_ENABLE_DEPRECATED
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <thread>
#include <vector>

#define CHECK(call) \
    if (int code = (call)) printf("%s -> %d\n", #call, code), exit(1)

static const char *ptx = R"(.version 8.0
.target sm_75
.address_size 64
.visible .global .attribute(.managed) .u32 total = 5;
.visible .entry add(.param .u64 to, .param .u32 amount) {
    .reg .b32 v; .reg .b64 p;
    ld.param.u64 p, [to]; ld.param.u32 v, [amount]; red.add.u32 [p], v;
}
)";

__global__ void triple(int *value) { *value *= 3; }

static CUcontext start() {
    CUcontext context;
    CHECK(cuInit(0));
    CHECK(cuCtxCreate(&context, NULL, 0, 0));
    return context;
}

static CUdeviceptr zeroed_word() {
    CUdeviceptr word;
    CHECK(cuMemAlloc(&word, 8));
    CHECK(cuMemsetD8(word, 0, 8));
    return word;
}

static int read(CUdeviceptr word) {
    int value;
    CHECK(cuCtxSynchronize());
    CHECK(cuMemcpyDtoH(&value, word, 4));
    return value;
}

static CUfunction load_add(CUmodule *module) {
    CUfunction function;
    CHECK(cuModuleLoadData(module, ptx));
    CHECK(cuModuleGetFunction(&function, *module, "add"));
    return function;
}

static CUresult add(CUfunction function, CUdeviceptr to, int amount, CUstream stream = 0) {
    void *params[] = {&to, &amount};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, params, NULL);
}

static void beside_the_runtime() {
    int *value;
    cudaStream_t stream;
    CHECK(cudaMalloc(&value, 4));
    CHECK(cudaStreamCreate(&stream));
    CUcontext current, primary;
    CHECK(cuCtxGetCurrent(&current));
    CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
    CHECK(cuDevicePrimaryCtxRelease(0));
    CUmodule module;
    CUfunction theirs;
    CHECK(cuMemsetD32Async((CUdeviceptr)value, 1, 1, stream));
    CHECK(add(load_add(&module), (CUdeviceptr)value, 4, stream));
    triple<<<1, 1, 0, stream>>>(value);
    void *params[] = {&value};
    CHECK(cudaGetFuncBySymbol(&theirs, (void *)triple));
    CHECK(cuLaunchKernel(theirs, 1, 1, 1, 1, 1, 1, 0, stream, params, NULL));
    printf("%d %d\n", current == primary, read((CUdeviceptr)value));
}

static void stale_handles() {
    CUcontext context = start();
    CUmodule module;
    CUstream stream;
    CUfunction function = load_add(&module);
    CUdeviceptr word = zeroed_word();
    CHECK(cuStreamCreate(&stream, 0));
    printf("%d ", cuModuleUnload((CUmodule)stream));
    CHECK(cuModuleUnload(module));
    printf("%d ", cuModuleUnload(module));
    printf("%d ", add(function, word, 1));
    function = load_add(&module);
    CHECK(cuCtxDestroy(context));
    printf("%d ", cuCtxSetCurrent(context));
    start();
    printf("%d ", add(function, word, 1));
    printf("%d ", cuStreamQuery(stream));
    printf("%d\n", cuMemFree(word));
}

static void contexts_in_threads() {
    CHECK(cuInit(0));
    CUlibrary library;
    CUkernel kernel;
    CUdeviceptr total;
    CHECK(cuLibraryLoadData(&library, ptx, 0, 0, 0, 0, 0, 0));
    CHECK(cuLibraryGetKernel(&kernel, library, "add"));
    CHECK(cuLibraryGetManaged(&total, NULL, library, "total"));
    std::vector<std::thread> threads;
    for (int amount : {10, 100, 1000})
        threads.emplace_back([=] {
            CUcontext context = start();
            for (int turn = 0; turn < 7; turn++) CHECK(add((CUfunction)kernel, total, amount));
            CHECK(cuCtxDestroy(context));
        });
    for (auto &thread : threads) thread.join();
    printf("%d\n", *(int *)total);
}

static void deprecated_launch() {
    start();
    CUmodule module;
    CUfunction function = load_add(&module);
    CUdeviceptr word = zeroed_word();
    CHECK(cuFuncSetBlockShape(function, 5, 2, 1));
    CHECK(cuParamSetv(function, 0, &word, 8));
    CHECK(cuParamSeti(function, 8, 7));
    CHECK(cuParamSetSize(function, 12));
    CHECK(cuLaunchGrid(function, 3, 2));
    printf("%d\n", read(word));
}

static void mapped_twice() {
    start();
    const size_t size = 2 << 20;
    size_t before, during, after, total;
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAllocationHandleType by_file = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    properties.requestedHandleTypes = by_file;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle memory, imported;
    int file;
    CUdeviceptr ring;
    CUmodule module;
    CUfunction function = load_add(&module);
    CHECK(cuMemGetInfo(&before, &total));
    CHECK(cuMemAddressReserve(&ring, 2 * size, 0, 0, 0));
    CHECK(cuMemCreate(&memory, size, &properties, 0));
    CHECK(cuMemMap(ring, size, 0, memory, 0));
    CHECK(cuMemExportToShareableHandle(&file, memory, by_file, 0));
    printf("%d ", cuMemImportFromShareableHandle(&imported, (void *)1, by_file));
    CHECK(cuMemImportFromShareableHandle(&imported, (void *)(long)file, by_file));
    CHECK(cuMemMap(ring + size, size, 0, imported, 0));
    CHECK(cuMemRelease(imported));
    CHECK(cuMemRelease(memory));
    CHECK(cuMemSetAccess(ring, 2 * size, &access, 1));
    CHECK(cuMemsetD32(ring, 30, 1));
    CHECK(add(function, ring + size, 12));
    printf("%d ", read(ring));
    CHECK(cuMemGetInfo(&during, &total));
    CHECK(cuMemUnmap(ring, 2 * size));
    printf("%d ", cuMemsetD32(ring, 0, 1));
    CHECK(cuMemAddressFree(ring, 2 * size));
    CHECK(cuMemGetInfo(&after, &total));
    printf("%d %d\n", during < before, after == before);
}

static void wait_for_a_value() {
    start();
    CUmodule module;
    CUstream waiting, writing;
    CUfunction function = load_add(&module);
    CUdeviceptr flag = zeroed_word(), sum = zeroed_word();
    CHECK(cuCtxSynchronize());
    CHECK(cuStreamCreate(&waiting, CU_STREAM_NON_BLOCKING));
    CHECK(cuStreamCreate(&writing, CU_STREAM_NON_BLOCKING));
    CHECK(cuStreamWaitValue64(waiting, flag, 1ULL << 40, CU_STREAM_WAIT_VALUE_GEQ));
    CHECK(add(function, sum, 2, waiting));
    printf("%d ", cuStreamQuery(waiting));
    CHECK(cuStreamWriteValue32(writing, sum, 40, 0));
    CHECK(cuStreamWriteValue64(writing, flag, 3ULL << 40, 0));
    printf("%d\n", read(sum));
}

static void graph_parameters() {
    CUcontext context = start();
    CUmodule module;
    CUstream stream;
    CUgraph graph;
    CUgraphExec executable;
    CUgraphNode kernel, copy;
    CUfunction function = load_add(&module);
    CUdeviceptr word = zeroed_word();
    CHECK(cuStreamCreate(&stream, 0));
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CHECK(add(function, word, 9, stream));
    CHECK(cuStreamEndCapture(stream, &graph));
    size_t count = 1;
    CHECK(cuGraphGetNodes(graph, &kernel, &count));
    CUDA_KERNEL_NODE_PARAMS params;
    CHECK(cuGraphKernelNodeGetParams(kernel, &params));
    printf("%d %d ", params.func == function, *(int *)params.kernelParams[1]);
    params.blockDimX = 4;
    CHECK(cuGraphKernelNodeSetParams(kernel, &params));
    int result = 0;
    CUgraphNodeParams node = {CU_GRAPH_NODE_TYPE_MEMCPY};
    CUDA_MEMCPY3D &how = node.memcpy.copyParams;
    node.memcpy.copyCtx = context;
    how.srcMemoryType = CU_MEMORYTYPE_DEVICE, how.srcDevice = word;
    how.dstMemoryType = CU_MEMORYTYPE_HOST, how.dstHost = &result;
    how.WidthInBytes = 4, how.Height = how.Depth = 1;
    CHECK(cuGraphAddNode(&copy, graph, &kernel, NULL, 1, &node));
    CHECK(cuGraphInstantiate(&executable, graph, 0));
    CHECK(cuGraphLaunch(executable, stream));
    CHECK(cuStreamSynchronize(stream));
    printf("%d\n", result);
}

static void conditional_nodes() {
    CUcontext context = start();
    CUmodule module;
    CUgraph graph;
    CUgraphExec executable;
    CUfunction function = load_add(&module);
    CUdeviceptr word = zeroed_word();
    CHECK(cuGraphCreate(&graph, 0));
    for (int condition : {0, 1}) {
        CUgraphNode node;
        CUgraphNodeParams branch = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
        CUDA_CONDITIONAL_NODE_PARAMS &how = branch.conditional;
        CHECK(cuGraphConditionalHandleCreate(&how.handle, graph, context, condition, CU_GRAPH_COND_ASSIGN_DEFAULT));
        how.type = CU_GRAPH_COND_TYPE_IF, how.size = 1, how.ctx = context;
        CHECK(cuGraphAddNode(&node, graph, NULL, NULL, 0, &branch));
        int amount = condition ? 3 : 50;
        void *params[] = {&word, &amount};
        CUDA_KERNEL_NODE_PARAMS launch = {function, 1, 1, 1, 1, 1, 1, 0, params};
        CHECK(cuGraphAddKernelNode(&node, how.phGraph_out[0], NULL, 0, &launch));
    }
    CHECK(cuGraphInstantiate(&executable, graph, 0));
    CHECK(cuGraphLaunch(executable, 0));
    printf("%d\n", read(word));
}

static void faulting_kernel() {
    start();
    CUmodule module;
    CUdeviceptr word;
    CHECK(add(load_add(&module), 8, 1));
    printf("%d ", cuCtxSynchronize());
    printf("%d ", cuMemAlloc(&word, 4));
    start();
    printf("%d\n", cuMemAlloc(&word, 4));
}

static void load_file(const char *path) {
    start();
    CUmodule module;
    unsigned kernels = 0;
    CUresult code = cuModuleLoad(&module, path);
    if (!code) CHECK(cuModuleGetFunctionCount(&kernels, module));
    printf("%d %u\n", code, kernels);
}

int main(int, char **arguments) {
#define SCENARIO(name, ...) \
    if (!strcmp(arguments[1], #name)) name(__VA_ARGS__)
    SCENARIO(beside_the_runtime);
    SCENARIO(stale_handles);
    SCENARIO(contexts_in_threads);
    SCENARIO(deprecated_launch);
    SCENARIO(mapped_twice);
    SCENARIO(wait_for_a_value);
    SCENARIO(graph_parameters);
    SCENARIO(conditional_nodes);
    SCENARIO(faulting_kernel);
    SCENARIO(load_file, arguments[2]);
}
