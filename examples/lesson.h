// What the lessons share: their arguments, arrays on the device, a stopwatch and a check of the answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "check.h"

inline int number_argument(const char *text, int step, int most) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end == '\0' && number >= step && number <= most && number % step == 0) return number;
    fprintf(stderr, "'%s' is not a number from %d to %d in steps of %d\n", text, step, most, step);
    exit(2);
}

// A lesson's command line is [SIZE [REPEATS]]. A real GPU needs repeats to warm up.
struct Lesson {
    int size, repeats;

    Lesson(int argc, char **argv, int default_size, int size_step = 1024, int largest_size = 1 << 28)
        : size(argc > 1 ? number_argument(argv[1], size_step, largest_size) : default_size),
          repeats(argc > 2 ? number_argument(argv[2], 1, 1000) : 1) {}

    // Prints the best time that `work` takes between two events, and the bandwidth if it moves `bytes`.
    template <class Work> void time(const char *name, Work work, double bytes = 0) const {
        cudaEvent_t start, stop;
        CHECK(cudaEventCreate(&start));
        CHECK(cudaEventCreate(&stop));
        float best_ms = INFINITY, ms;
        for (int i = 0; i < repeats; i++) {
            CHECK(cudaEventRecord(start));
            work();
            CHECK(cudaGetLastError());
            CHECK(cudaEventRecord(stop));
            CHECK(cudaEventSynchronize(stop));
            CHECK(cudaEventElapsedTime(&ms, start, stop));
            best_ms = std::min(best_ms, ms);
        }
        CHECK(cudaEventDestroy(start));
        CHECK(cudaEventDestroy(stop));
        printf("%-24s %10.1f us", name, best_ms * 1e3);
        if (bytes > 0) printf(" %8.1f GB/s", bytes / best_ms / 1e6);
        printf("\n");
    }
};

template <class T> class DeviceArray {
  public:
    explicit DeviceArray(size_t count) : count(count) {
        CHECK(cudaMalloc(&on_device, bytes()));
        clear();
    }
    explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
        CHECK(cudaMemcpy(on_device, values.data(), bytes(), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { cudaFree(on_device); }

    operator T *() const { return on_device; }
    size_t bytes() const { return count * sizeof(T); }
    void clear() { CHECK(cudaMemsetAsync(on_device, 0, bytes())); }

    std::vector<T> to_host() const {
        std::vector<T> values(count);
        CHECK(cudaMemcpy(values.data(), on_device, bytes(), cudaMemcpyDeviceToHost));
        return values;
    }

  private:
    T *on_device;
    size_t count;
};

inline void require(bool correct) {
    if (correct) return;
    fprintf(stderr, "wrong answer\n");
    exit(1);
}

// Also clears the result, so that the next kernel cannot pass on this one's answer.
template <class T> void require_equal(DeviceArray<T> &result, const std::vector<T> &expected) {
    require(result.to_host() == expected);
    result.clear();
}

// The same numbers below `limit` on every machine.
template <class T> std::vector<T> random_values(size_t count, unsigned limit) {
    std::vector<T> values(count);
    unsigned long long state = 1;
    for (T &value : values) {
        state = state * 6364136223846793005 + 1442695040888963407;
        value = (state >> 32) * limit >> 32;
    }
    return values;
}

inline int multiprocessors() {
    int count;
    CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
    return count;
}
