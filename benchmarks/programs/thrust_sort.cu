// Sorts twice. The first sort also pays for turning its kernels into machine code, or for fetching them.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <chrono>
#include <cstdio>
#include <vector>

double sort_seconds(const std::vector<unsigned>& keys) {
    auto start = std::chrono::steady_clock::now();
    thrust::device_vector<unsigned> on_device(keys);
    thrust::sort(on_device.begin(), on_device.end());
    if (on_device[0] > on_device[keys.size() - 1]) exit(1);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main() {
    std::vector<unsigned> keys(1 << 20);
    for (unsigned i = 0; i < keys.size(); i++) keys[i] = (i + 1) * 2654435761u;
    cudaFree(nullptr);
    double first = sort_seconds(keys), second = sort_seconds(keys);
    printf("compiling %g\nsorting %g\n", first - second, second);
}
