// The fixed cost of a launch, the rate at which blocks start, cold code, barriers and branches.
#include "micro.cuh"

template <int COPY> __global__ void empty() {}

template <int COPY> __global__ void load_and_store(const float* in, float* out) { out[thread_index()] = in[thread_index()]; }

template <int COPY> __global__ void store_only(float* out) { out[thread_index()] = 1.0f; }

__global__ void wait_cycles(int cycles) {
    for (unsigned start = clock(); unsigned(clock()) - start < cycles;) {}
}

template <int LENGTH, int COPY> __global__ void straight_code(float* out, float x) {
    float a = threadIdx.x, b = x, c = a + 1, d = a + 2;
#pragma unroll
    for (int i = 0; i < LENGTH / 4; i++) a = a * a + 1.0f, b = b * b + 2.0f, c = c * c + 3.0f, d = d * d + 4.0f;
    if (a + b + c + d == 0.5f) *out = a;
}

__global__ void barriers(int rounds) {
#pragma unroll 16
    for (int i = 0; i < rounds; i++) __syncthreads();
}

__global__ void tight_loop(float* out, int rounds) {
    float a = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < rounds; i++) a = a * a + 1.0f;
    if (a == 0.5f) *out = a;
}

// As in a program that launches each kernel once, between copies.
template <class Launch> static void cold_then_warm(const char* name, int size, float* buffer, Launch launch) {
    static std::vector<float> host(MIB / 4, 1.0f);
    for (const char* state : {"cold", "after_copy", "warm"}) {
        if (state[0] != 'w') upload(buffer, host);
        LABEL("%s size=%d %s", name, size, state);
        launch();
    }
}

template <int LENGTH> static void code_of_length(float* out) {
    cold_then_warm("code_one_warp", LENGTH, out, [=] { straight_code<LENGTH, 0><<<SMS, 32>>>(out, 1); });
    cold_then_warm("code_full", LENGTH, out, [=] { straight_code<LENGTH, 1><<<SMS * 8, 256>>>(out, 1); });
}

int main() {
    float *in = zeros<float>(MIB), *out = zeros<float>(MIB);
    cold_then_warm("first", 1, in, [] { empty<0><<<1, 32>>>(); });
    cold_then_warm("empty", 1, in, [] { empty<1><<<1, 32>>>(); });
    cold_then_warm("empty", SMS * 8, in, [] { empty<2><<<SMS * 8, 256>>>(); });
    cold_then_warm("store", 1, in, [=] { store_only<0><<<1, 32>>>(out); });
    cold_then_warm("store", 1024, in, [=] { store_only<1><<<1024, 256>>>(out); });
    cold_then_warm("load_store", 1, in, [=] { load_and_store<0><<<1, 32>>>(in, out); });
    cold_then_warm("load_store", SMS, in, [=] { load_and_store<1><<<SMS, 256>>>(in, out); });
    cold_then_warm("load_store", 1024, in, [=] { load_and_store<2><<<1024, 256>>>(in, out); });
    code_of_length<64>(in);
    code_of_length<256>(in);
    code_of_length<1024>(in);
    for (int threads : {32, 64, 128, 256, 512, 1024})
        for (int waves : {8, 64, 256}) {
            LABEL("blocks threads=%d per_sm=%d", threads, waves);
            empty<0><<<SMS * waves, threads>>>();
        }
    cudaFuncSetAttribute(wait_cycles, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
    for (int threads : {32, 256, 1024})
        for (int kib : {200, 100, 48, 0})
            for (int cycles : {0, 1000, 4000}) {
                LABEL("turnaround threads=%d shared_kib=%d cycles=%d per_sm=128", threads, kib, cycles);
                wait_cycles<<<SMS * 128, threads, kib << 10>>>(cycles);
            }
    for (int threads : {32, 64, 128, 256, 512, 1024})
        for (int resident : {1, 2048 / threads > 32 ? 32 : 2048 / threads}) {
            LABEL("barrier threads=%d resident=%d rounds=4096", threads, resident);
            barriers<<<SMS * resident, threads>>>(4096);
        }
    for (int warps : {1, 32}) {
        LABEL("loop warps=%d rounds=16384", warps);
        tight_loop<<<SMS, 32 * warps>>>(out, 16384);
    }
    return cudaDeviceSynchronize();
}
