// Global atomics: how they queue on one word, one sector, one line, and across L2.
#include "micro.cuh"

constexpr int WARPS = SMS * 64, ROUNDS = 4;

enum Spread { RANDOM, CONSECUTIVE, ONE_LANE };
static const char* SPREADS[] = {"random", "consecutive", "one_lane"};

template <class T, bool FETCH> __global__ void add(T* bins, Spread spread, unsigned count, unsigned spacing, T* out) {
    if (spread == ONE_LANE && threadIdx.x % 32) return;
    T sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        unsigned i = thread_index() + round * 32 * WARPS;
        T old = atomicAdd(&bins[((spread == CONSECUTIVE ? i : scramble(i)) & (count - 1)) * spacing], T(1));
        if (FETCH) sum += old;
    }
    if (FETCH && sum == T(1)) *out = sum;
}

// The compiler can see that all lanes have one address.
template <class T> __global__ void add_uniform(T* total, const T* in) {
    for (int round = 0; round < ROUNDS; round++) atomicAdd(total, in[threadIdx.x + round]);
}

__global__ void chain(unsigned* word, int hops) {
    unsigned at = threadIdx.x;
    for (int hop = 0; hop < hops; hop++) at = atomicAdd(word + at, 0);
}

static void* memory;

template <class T, bool FETCH = false> static void measure(const char* type, Spread spread, unsigned count, unsigned spacing = 1) {
    LABEL("atomic %s %s bins=%u spacing=%u requests=%d", type, SPREADS[spread], count, spacing, WARPS * ROUNDS);
    T* bins = static_cast<T*>(memory);
    add<T, FETCH><<<WARPS / 8, 256>>>(bins, spread, count, spacing, bins);
}

template <class T> static void measure_uniform(const char* type) {
    LABEL("atomic_uniform %s requests=%d", type, WARPS * ROUNDS);
    add_uniform<<<WARPS / 8, 256>>>(static_cast<T*>(memory), static_cast<T*>(memory) + 4096);
}

int main() {
    memory = zeros<char>(16 * MIB);
    LABEL("atomic_chain hops=512"), chain<<<1, 1>>>(static_cast<unsigned*>(memory), 512);
    for (unsigned count : {1, 2, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 16384, 65536, 1 << 20}) {
        for (Spread spread : {RANDOM, CONSECUTIVE, ONE_LANE}) measure<unsigned>("u32", spread, count);
        measure<float>("f32", RANDOM, count);
        measure<float>("f32", CONSECUTIVE, count);
    }
    for (unsigned count : {1, 32, 1024, 1 << 20}) {
        measure<unsigned, true>("u32_fetch", RANDOM, count);
        measure<double>("f64", RANDOM, count);
        measure<unsigned long long>("u64", RANDOM, count);
    }
    measure<float>("f32", ONE_LANE, 1);
    for (unsigned count : {2, 32})
        for (unsigned spacing : {8, 16, 32, 64, 128, 256, 512, 1024, 4096}) measure<unsigned>("u32", RANDOM, count, spacing);
    measure_uniform<unsigned>("u32");
    measure_uniform<unsigned long long>("u64");
    measure_uniform<float>("f32");
    measure_uniform<double>("f64");
    return cudaDeviceSynchronize();
}
