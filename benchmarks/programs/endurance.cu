// Repeats each kind of work, and prints how the process grew after a first tenth of the rounds, which warms it up.
#include <dirent.h>
#include <malloc.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>

#define CHECK(call) \
    if (cudaError_t error = call) fprintf(stderr, "%s: %s\n", #call, cudaGetErrorName(error)), exit(1)

const int ROUNDS_IN_FLIGHT = 25;
__managed__ int counted;
int launched;

__global__ void count() { atomicAdd(&counted, 1); }

void launch(cudaStream_t stream = 0) {
    count<<<1, 1, 0, stream>>>();
    launched++;
}

// Resident bytes, bytes that malloc has handed out, descriptors and threads.
std::array<long, 4> usage() {
    long kilobytes = 0;
    char line[256];
    FILE* file = fopen("/proc/self/smaps_rollup", "r");
    while (fgets(line, sizeof line, file)) sscanf(line, "Anonymous: %ld", &kilobytes);
    fclose(file);
    auto entries = [](const char* path) {
        long found = 0;
        DIR* folder = opendir(path);
        while (readdir(folder)) found++;
        closedir(folder);
        return found;
    };
    struct mallinfo2 heap = mallinfo2();
    return {1024 * kilobytes, long(heap.uordblks + heap.hblkhd), entries("/proc/self/fd"), entries("/proc/self/task")};
}

void repeat(const char* name, int rounds, void (*work)(int)) {
    auto usage_after = [=](int count) {
        for (int round = 0; round < count; round++) {
            work(round);
            if (round % ROUNDS_IN_FLIGHT == 0) CHECK(cudaDeviceSynchronize());
        }
        CHECK(cudaDeviceSynchronize());
        return usage();
    };
    auto before = usage_after(rounds / 10), after = usage_after(rounds);
    printf("%s %d", name, rounds);
    for (size_t i = 0; i < after.size(); i++) printf(" %ld", after[i] - before[i]);
    printf("\n");
}

void allocate(int round) {
    size_t size = 1 + round % 97 * 173;
    void* memory;
    switch (round % 4) {
    case 0: CHECK(cudaMalloc(&memory, size)); break;
    case 1: CHECK(cudaMallocManaged(&memory, size)); break;
    case 2: CHECK(cudaMallocHost(&memory, size)); break;
    case 3: CHECK(cudaMallocAsync(&memory, size, 0)); break;
    }
    CHECK(cudaMemsetAsync(memory, 1, size));
    CHECK(round % 4 == 2 ? cudaFreeHost(memory) : round % 4 == 3 ? cudaFreeAsync(memory, 0) : cudaFree(memory));
}

void use_stream(int round) {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, round % 2 ? cudaStreamNonBlocking : cudaStreamDefault));
    launch(stream);
    CHECK(cudaStreamDestroy(stream));
}

void use_event(int) {
    cudaEvent_t event;
    CHECK(cudaEventCreate(&event));
    launch();
    CHECK(cudaEventRecord(event));
    CHECK(cudaStreamWaitEvent(cudaStreamPerThread, event));
    CHECK(cudaEventDestroy(event));
}

void use_graph(int) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    launch(cudaStreamPerThread);
    CHECK(cudaLaunchHostFunc(cudaStreamPerThread, [](void*) {}, nullptr));
    CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph));
    CHECK(cudaGraphLaunch(executable, 0));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
}

int main(int, char** arguments) {
    int rounds = atoi(arguments[1]);
    repeat("launches", rounds, [](int) { launch(); });
    repeat("allocations", rounds, allocate);
    repeat("streams", rounds, use_stream);
    repeat("events", rounds, use_event);
    repeat("graphs", rounds / 10, use_graph);
    repeat("threads", rounds / 10, [](int) { std::thread(launch, cudaStreamPerThread).join(); });
    return counted != launched;
}
