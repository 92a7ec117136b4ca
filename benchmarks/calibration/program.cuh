// What the programs of validation/ and held_out/ share: inputs from the host, and a look at each result.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int SMS = 132;

static unsigned random_bits() {
    static unsigned state = 12345;
    state = state * 1664525u + 1013904223u;
    return state >> 8;
}

template <class T, class Make> static T* input(size_t count, Make make) {
    std::vector<T> host(count);
    for (size_t i = 0; i < count; i++) host[i] = make(i);
    T* device;
    if (cudaMalloc(&device, count * sizeof(T)) != cudaSuccess) exit(1);
    cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

template <class T = float> static T* reals(size_t count) {
    return input<T>(count, [](size_t) { return (random_bits() + 1) / T(1 << 24); });
}

template <class T = int> static T* integers(size_t count, unsigned below) {
    return input<T>(count, [=](size_t) { return (unsigned long long)random_bits() * below >> 24; });
}

// Reads a result back, and then clears it from the host, as a program that compares variants does.
template <class T> static void collect(T* device, size_t count) {
    std::vector<T> host(count);
    if (cudaGetLastError() || cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost)) exit(1);
    std::fill(host.begin(), host.end(), T());
    cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
}

#define KERNEL extern "C" __global__ void
#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS int(gridDim.x * blockDim.x)
