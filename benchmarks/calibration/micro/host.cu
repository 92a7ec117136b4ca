// What the host sees: copies over PCIe, the cost of calls, and what events add. It prints its own times.
#include <algorithm>
#include <chrono>

#include "micro.cuh"

__global__ void nothing() {}

__global__ void wait_ns(unsigned long long duration) {
    for (long long start = clock64(); clock64() - start < duration * 1.98;) {}
}

__global__ void read_mapped(const uint4* in, uint4* out) { out[thread_index()] = in[thread_index()]; }

template <class Work> static double median_of(Work work) {
    std::vector<double> times;
    for (int i = 0; i < 7; i++) cudaDeviceSynchronize(), times.push_back(work());
    std::sort(times.begin(), times.end());
    return times[3];
}

template <class Work> static double host_us(Work work) {
    return median_of([&] {
        auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    });
}

template <class Work> static double event_us(Work work, bool queue_first = false) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    return median_of([&] {
        if (queue_first) wait_ns<<<1, 1>>>(1000000);
        cudaEventRecord(start), work(), cudaEventRecord(stop), cudaEventSynchronize(stop);
        float ms;
        cudaEventElapsedTime(&ms, start, stop);
        return 1e3 * ms;
    });
}

int main() {
    char *device = zeros<char>(128 * MIB), *pinned;
    cudaMallocHost(&pinned, 64 * MIB);
    std::vector<char> pageable(32 * MIB, 1);
    for (size_t bytes : {size_t(4), MIB / 16, MIB, 32 * MIB}) {
        auto copy = [=](const char* name, void* to, void* from) {
            printf("time %s bytes=%zu %.3f\n", name, bytes, event_us([=] { cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault); }));
        };
        copy("upload_pinned", device, pinned);
        copy("download_pinned", pinned, device);
        copy("upload_pageable", device, pageable.data());
        copy("download_pageable", pageable.data(), device);
        copy("device_copy", device + 64 * MIB, device);
        printf("time fill bytes=%zu %.3f\n", bytes, event_us([=] { cudaMemsetAsync(device, 0, bytes); }));
    }
    cudaStream_t up, down;
    cudaStreamCreate(&up), cudaStreamCreate(&down);
    printf("time both_ways_pinned bytes=%zu %.3f\n", 32 * MIB, event_us([=] {
        cudaMemcpyAsync(device, pinned, 32 * MIB, cudaMemcpyDefault, up);
        cudaMemcpyAsync(pinned + 32 * MIB, device + 64 * MIB, 32 * MIB, cudaMemcpyDefault, down);
    }));
    auto hundred = [] { for (int i = 0; i < 100; i++) nothing<<<1, 32>>>(); };
    printf("time events_alone %.3f\n", event_us([] {}));
    printf("time events_around_launch %.3f\n", event_us([] { nothing<<<1, 32>>>(); }));
    printf("time launch_call %.3f\n", host_us(hundred) / 100);
    printf("time launch_queued %.3f\n", event_us(hundred, true) / 100);
    printf("time launch_and_synchronize %.3f\n", host_us([] { nothing<<<1, 32>>>(), cudaDeviceSynchronize(); }));
    printf("time read_mapped bytes=%zu %.3f\n", 32 * MIB, event_us([=] { read_mapped<<<8192, 256>>>((uint4*)pinned, (uint4*)device); }));
    return cudaDeviceSynchronize();
}
