// Host programs that end badly, or use the runtime in awkward ways. The first argument picks one.
#include <atomic>
#include <cfenv>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

__global__ void count_for_ever(volatile unsigned long long *counter) {
    for (;;) ++*counter;  // spinning
}

__global__ void store(int *to, int value) { *to = value; }

__attribute__((noinline)) int read_through(volatile int *pointer) {
    return *pointer;  // bad read
}

__attribute__((noinline)) int recurse(volatile int depth) { return depth < 0 ? 0 : recurse(depth + 1) + depth; }

struct Early {
    int *memory = nullptr;
    Early() {
        if (getenv("EARLY")) printf("constructor %d\n", cudaMalloc(&memory, 4));
    }
    ~Early() {
        if (!memory) return;
        int value = 0;
        store<<<1, 1>>>(memory, 42);
        cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost);
        printf("destructor %d %d\n", value, cudaFree(memory));
    }
} early;

void say_ready() { fputs("ready\n", stderr); }

void use_many_threads() {
    std::vector<std::thread> threads;
    int wrong[8] = {};
    for (int t = 0; t < 8; t++)
        threads.emplace_back([t, &wrong] {
            for (int i = 0; i < 50; i++) {
                if (t % 2) cudaSetDevice(1000);
                void *memory;
                wrong[t] += cudaMalloc(&memory, 64) != cudaSuccess || cudaFree(memory) != cudaSuccess;
                wrong[t] += cudaGetLastError() != (t % 2 ? cudaErrorInvalidDevice : cudaSuccess);
            }
        });
    for (auto &thread : threads) thread.join();
    for (int count : wrong) printf("%d", count);
}

void fork_and_allocate() {
    fflush(stdout);
    void *memory;
    if (fork() == 0) {
        printf("child %s\n", cudaGetErrorName(cudaMalloc(&memory, 4)));
        exit(0);
    }
    int status;
    wait(&status);
    printf("parent %d %s\n", status, cudaGetErrorName(cudaMalloc(&memory, 4)));
}

// Eight threads use CUDA for ever. The main thread never does, but forks from their first call to well after it.
void fork_among_threads() {
    static std::atomic<int> rounds;
    for (int t = 0; t < 8; t++)
        std::thread([] {
            for (int *memory; cudaMalloc(&memory, 4) == cudaSuccess; cudaFree(memory), rounds++) {
                store<<<1, 1, 0, cudaStreamPerThread>>>(memory, 1);
                cudaLaunchHostFunc(cudaStreamPerThread, [](void *) {}, nullptr);
            }
            abort();
        }).detach();
    fflush(stdout);
    int failed = 0;
    for (int late = 0, status; late < 10; late += rounds > 0, failed += status != 0) {
        if (fork() == 0) {
            void *memory;
            alarm(120);
            cudaError_t error = cudaMalloc(&memory, 4);
            _exit(error != cudaSuccess && error != cudaErrorInitializationError);
        }
        wait(&status);
        usleep(20000);
    }
    printf("%d failed\n", failed);
}

void show_surroundings() {
    signal(SIGINT, SIG_DFL);
    fesetround(FE_UPWARD);
    errno = 1234;
    int count;
    cudaGetDeviceCount(&count);
    printf("errno %d, rounding %d, locale %s, ", errno, fegetround() == FE_UPWARD, setlocale(LC_CTYPE, nullptr));
    printf("signals %d %d\n", signal(SIGINT, SIG_DFL) == SIG_DFL, signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}

int main(int, char **arguments) {
    std::string which = arguments[1];
    int *memory = nullptr;
    if (which == "cout") {
        std::ios::sync_with_stdio(false);
        std::cout << "unsynchronised\n";
        abort();
    }
    printf("before\n");
    if (which == "null") return read_through(memory);  // null call
    if (which == "overflow") return recurse(0);
    if (which == "device-pointer") {
        cudaMalloc(&memory, 400);
        return read_through(memory + 2);
    }
    if (which == "bad-argument") cudaGetDeviceCount((int *)0x10000);  // bad argument
    if (which == "double-free") {
        cudaFree(nullptr);
        void *volatile block = malloc(5000), *volatile guard = malloc(5000);
        free(block);
        free(block);  // second free
        free(guard);
    }
    if (which == "hang") {
        say_ready();
        for (;;) pause();
    }
    if (which == "spin") {
        cudaMalloc(&memory, 8);
        count_for_ever<<<1, 1>>>((unsigned long long *)memory);
        say_ready();
        cudaDeviceSynchronize();
        printf("after\n");
    }
    if (which == "fault") {
        store<<<1, 1>>>(memory, 1);
        cudaDeviceSynchronize();
        return atoi(arguments[2]);
    }
    if (which == "unsupported") {
        cudaIpcMemHandle_t handle;
        for (int i = 0; i < 2; i++) printf("%s\n", cudaGetErrorName(cudaIpcGetMemHandle(&handle, memory)));
    }
    if (which == "threads") use_many_threads();
    if (which == "fork") {
        fork_and_allocate();
        fork_and_allocate();
    }
    if (which == "fork-among-threads") fork_among_threads();
    if (which == "fork-after-a-thread") {
        std::thread([] { cudaGetLastError(); }).join();
        fork_and_allocate();
    }
    if (which == "pthread-exit") {
        cudaMalloc(&memory, 4);
        store<<<1, 1>>>(memory, 1);
        std::thread([] { usleep(100000), printf("last %d\n", cudaDeviceSynchronize()); }).detach();
        pthread_exit(nullptr);
    }
    if (which == "surroundings") show_surroundings();
}
