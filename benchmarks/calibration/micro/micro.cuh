// Every launch of a microbenchmark is preceded by one printed label, which record.py pairs with its time.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int SMS = 132;
constexpr size_t MIB = 1 << 20;

#define LABEL(...) (printf("launch "), printf(__VA_ARGS__), printf("\n"))
#define UNMEASURED() LABEL("-")

template <class T> static T* zeros(size_t count) {
    T* device;
    if (cudaMalloc(&device, count * sizeof(T)) != cudaSuccess) exit(1);
    cudaMemset(device, 0, count * sizeof(T));
    return device;
}

template <class T> static void upload(T* device, const std::vector<T>& host) {
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
}

__host__ __device__ inline unsigned scramble(unsigned x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
