// Random points, greatest common divisors, option prices, Newton's roots and a Walsh transform.
#include "../program.cuh"

constexpr int N = 1 << 20;

KERNEL circle_hits(int* out) {
    unsigned state = THREAD * 2654435761u + 1;
    int hits = 0;
    for (int i = 0; i < 64; i++) {
        state ^= state << 13, state ^= state >> 17, state ^= state << 5;
        float x = (state & 0xffff) / 65536.0f, y = (state >> 16) / 65536.0f;
        hits += x * x + y * y < 1;
    }
    out[THREAD] = hits;
}

KERNEL euclid(const int* in, int* out) {
    unsigned a = in[THREAD] + 1, b = THREAD + 1;
    while (b) {
        unsigned rest = a % b;
        a = b, b = rest;
    }
    out[THREAD] = a;
}

template <class F> __device__ __forceinline__ void price(const float* in, float* out) {
    F spot = 50 + 50 * in[THREAD], sum = 0;
#pragma unroll 1
    for (int month = 1; month <= 6; month++) {
        F years = month / F(12), spread = F(0.3) * sqrt(years), d = (log(spot / 70) + F(0.065) * years) / spread;
        sum += spot * erfc(-d * F(0.7071)) - 70 * exp(F(-0.02) * years) * erfc((spread - d) * F(0.7071));
    }
    out[THREAD] = sum;
}

KERNEL price_float(const float* in, float* out) { price<float>(in, out); }

KERNEL price_double(const float* in, float* out) { price<double>(in, out); }

KERNEL newton(const float* in, float* out) {
    float a = in[THREAD] * 1000, x = 1;
    for (int i = 0; i < 20; i++) x = 0.5f * (x + a / x);
    out[THREAD] = x;
}

KERNEL walsh(const float* in, float* out) {
    __shared__ float line[1024];
    int t = threadIdx.x;
    line[t] = in[blockIdx.x * 1024 + t], line[t + 512] = in[blockIdx.x * 1024 + t + 512];
    for (int gap = 1; gap < 1024; gap *= 2) {
        __syncthreads();
        int i = 2 * t - (t & (gap - 1));
        float a = line[i], b = line[i + gap];
        line[i] = a + b, line[i + gap] = a - b;
    }
    __syncthreads();
    out[blockIdx.x * 1024 + t] = line[t], out[blockIdx.x * 1024 + t + 512] = line[t + 512];
}

int main() {
    float *in = reals(4 * N), *out = reals(4 * N);
    int* numbers = integers(N, 1 << 24);
    circle_hits<<<N / 256, 256>>>((int*)out), collect(out, N);
    euclid<<<N / 256, 256>>>(numbers, (int*)out), collect(out, N);
    price_float<<<N / 128, 128>>>(in, out), collect(out, N);
    price_double<<<N / 128, 128>>>(in, out), collect(out, N);
    newton<<<N / 256, 256>>>(in, out), collect(out, N);
    walsh<<<4 * N / 1024, 512>>>(in, out), collect(out, 4 * N);
    return 0;
}
