// One warp-wide access pattern at a time, repeated by 32 warps of every multiprocessor: shared memory, L1, constants.
#include <functional>
#include <string>

#include "micro.cuh"

constexpr int ROUNDS = 256, WARPS = 32, BYTES = 32768;

struct Lanes {
    int element[32];  // negative: the lane is off
};

enum Access { SHARED_LOAD, SHARED_STORE, GLOBAL_LOAD, CONSTANT_LOAD, SHARED_ADD, SHARED_COUNT, SHARED_FETCH_ADD, SHARED_FLOAT_ADD };
static const char* NAMES[] = {"shared_load", "shared_store", "global_load", "constant_load",
                              "shared_add", "shared_count", "shared_fetch_add", "shared_float_add"};

__constant__ unsigned constants[BYTES / 4];

__device__ unsigned fold(unsigned v) { return v; }
__device__ unsigned fold(uint2 v) { return v.x ^ v.y; }
__device__ unsigned fold(uint4 v) { return v.x ^ v.y ^ v.z ^ v.w; }

// `zero` keeps the compiler from knowing that every round has the same addresses.
template <Access ACCESS, class T> __global__ void repeat(Lanes lanes, T* global, int zero) {
    __shared__ T shared[BYTES / sizeof(T)];
    int at = lanes.element[threadIdx.x % 32];
    if (at < 0) return;
    unsigned sum = 0;
    T value = global[0];
#pragma unroll 16
    for (int round = 0; round < ROUNDS; round++, at += zero) {
        if constexpr (ACCESS == SHARED_LOAD) sum ^= fold(shared[at]);
        if constexpr (ACCESS == SHARED_STORE) shared[at] = value;
        if constexpr (ACCESS == GLOBAL_LOAD) sum ^= fold(global[at]);
        if constexpr (ACCESS == CONSTANT_LOAD) sum ^= constants[at];
        if constexpr (ACCESS == SHARED_ADD) atomicAdd(&shared[at], value);
        if constexpr (ACCESS == SHARED_COUNT) atomicAdd(&shared[at], 1u);
        if constexpr (ACCESS == SHARED_FETCH_ADD) sum ^= atomicAdd(&shared[at], value);
        if constexpr (ACCESS == SHARED_FLOAT_ADD)
            if (round % 8 == 0) atomicAdd(reinterpret_cast<float*>(&shared[at]), 1.0f);
    }
    if (zero || sum == 12345) global[1] = shared[sum % 64];
}

using Pattern = std::function<int(int)>;

template <Access ACCESS, class T> static void measure(const Pattern& pattern) {
    static T* global = zeros<T>(1 << 16);
    Lanes lanes;
    std::string listed;
    for (int lane = 0; lane < 32; lane++) {
        lanes.element[lane] = pattern(lane);
        listed += (lane ? "," : "") + std::to_string(pattern(lane));
    }
    int requests = WARPS * ROUNDS / (ACCESS == SHARED_FLOAT_ADD ? 8 : 1);
    LABEL("%s bytes=%zu requests=%d elements=%s", NAMES[ACCESS], sizeof(T), requests, listed.c_str());
    repeat<ACCESS, T><<<SMS, 32 * WARPS>>>(lanes, global, 0);
}

static Pattern stride(int elements) { return [=](int lane) { return lane * elements; }; }
static Pattern random_below(int limit) { return [=](int lane) { return scramble(lane + limit) % limit; }; }

template <class T> static void wide_patterns() {
    std::vector<Pattern> patterns = {
        stride(0), stride(1), stride(2), stride(3), stride(8), random_below(8), random_below(1024),
        [](int l) { return l / 2; }, [](int l) { return l / 4; }, [](int l) { return l / 8; },
        [](int l) { return l / 16; }, [](int l) { return l / 16 * 16; }, [](int l) { return l / 8 * 16; },
        [](int l) { return l % 2; }, [](int l) { return l % 4; }, [](int l) { return l % 8; }, [](int l) { return l % 16; },
        [](int l) { return l / 4 * 2 + l % 2; }, [](int l) { return l < 16 ? l / 2 : l / 4 * 2 + l % 2; },
        [](int l) { return l < 1 ? l : -1; }, [](int l) { return l < 8 ? l : -1; }, [](int l) { return l < 16 ? l : -1; },
        [](int l) { return l % 2 ? -1 : l / 2; }, [](int l) { return l % 8 ? -1 : l / 8; },
    };
    for (const Pattern& pattern : patterns) {
        measure<SHARED_LOAD, T>(pattern);
        measure<SHARED_STORE, T>(pattern);
        measure<GLOBAL_LOAD, T>(pattern);
    }
}

int main() {
    for (int step : {0, 1, 2, 3, 4, 8, 16, 17, 32, 33, 40, 64, 65, 96, 128, 129, 256, 257, 1024, 1025}) {
        if (step <= 33) measure<SHARED_LOAD, unsigned>(stride(step));
        if (step <= 2) measure<SHARED_STORE, unsigned>(stride(step));
        measure<GLOBAL_LOAD, unsigned>(stride(step));
    }
    measure<GLOBAL_LOAD, unsigned>([](int l) { return l + 3; });
    measure<GLOBAL_LOAD, unsigned>([](int l) { return l / 16 * 1024 + l % 16; });
    measure<GLOBAL_LOAD, unsigned>([](int l) { return l / 8 * 1024 + l % 8; });
    for (int limit : {64, 256, 1024, 8192}) measure<GLOBAL_LOAD, unsigned>(random_below(limit));
    wide_patterns<uint2>();
    wide_patterns<uint4>();
    for (const Pattern& pattern : {stride(0), stride(1), stride(2), stride(32), random_below(4), random_below(256)}) {
        measure<CONSTANT_LOAD, unsigned>(pattern);
        measure<SHARED_ADD, unsigned>(pattern);
        measure<SHARED_COUNT, unsigned>(pattern);
        measure<SHARED_FETCH_ADD, unsigned>(pattern);
        measure<SHARED_FLOAT_ADD, unsigned>(pattern);
    }
    return cudaDeviceSynchronize();
}
