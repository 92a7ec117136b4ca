// Loops whose length differs by lane, a four-way switch, and a branch on the lane or on the warp.
#include "../program.cuh"

constexpr int N = 1 << 20;

KERNEL escape_time(int* out, int limit) {
    float cx = (THREAD % 1024) / 400.0f - 2.0f, cy = (THREAD / 1024) / 400.0f - 1.28f, x = 0, y = 0;
    int steps = 0;
    for (; steps < limit && x * x + y * y < 4.0f; steps++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    out[THREAD] = steps;
}

__device__ __forceinline__ void hash_rounds(const int* rounds, int* out) {
    unsigned h = THREAD;
    for (int i = rounds[THREAD]; i > 0; i--) h = (h ^ (h >> 13)) * 0x5bd1e995u + i;
    out[THREAD] = h;
}

KERNEL rounds_random(const int* rounds, int* out) { hash_rounds(rounds, out); }

KERNEL rounds_sorted(const int* rounds, int* out) { hash_rounds(rounds, out); }

KERNEL collatz(int* out) {
    int steps = 0;
    for (unsigned n = THREAD % 100000 + 1; n != 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
    out[THREAD] = steps;
}

__device__ __forceinline__ void four_ways(int way, const float* in, float* out) {
    float x = in[THREAD], y = 1;
    switch (way) {
    case 0: for (int i = 0; i < 96; i++) y = y * x + 0.5f; break;
    case 1: for (int i = 0; i < 96; i++) y = y * 0.25f - x; break;
    case 2: for (int i = 0; i < 48; i++) y = fmaxf(y * x, 0.125f); break;
    default: for (int i = 0; i < 96; i++) y = x - y * y;
    }
    out[THREAD] = y;
}

KERNEL switch_by_lane(const float* in, float* out) { four_ways(threadIdx.x % 4, in, out); }

KERNEL switch_by_warp(const float* in, float* out) { four_ways(threadIdx.x / 32 % 4, in, out); }

int main() {
    int *mixed = integers(N, 256), *sorted = input<int>(N, [](size_t i) { return i * 256 / N; }), *out = integers(N, 2);
    float* in = reals(N);
    escape_time<<<N / 256, 256>>>(out, 256), collect(out, N);
    rounds_random<<<N / 256, 256>>>(mixed, out), collect(out, N);
    rounds_sorted<<<N / 256, 256>>>(sorted, out), collect(out, N);
    collatz<<<N / 256, 256>>>(out), collect(out, N);
    switch_by_lane<<<N / 256, 256>>>(in, (float*)out), collect(out, N);
    switch_by_warp<<<N / 256, 256>>>(in, (float*)out), collect(out, N);
    return 0;
}
