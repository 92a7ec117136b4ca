// Gravity with exact and fast roots, integer remainders, powers and logarithms, and chains of dependent work.
#include "../program.cuh"

constexpr int BODIES = 16384, SOURCES = 1024, N = 1 << 19;

template <class Inverse> __device__ __forceinline__ void attract(const float4* bodies, float4* out, Inverse inverse_root) {
    __shared__ float4 tile[128];
    float4 me = bodies[THREAD], pull = {};
    for (int first = 0; first < SOURCES; first += 128) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < 128; j++) {
            float dx = tile[j].x - me.x, dy = tile[j].y - me.y, dz = tile[j].z - me.z;
            float r = inverse_root(dx * dx + dy * dy + dz * dz + 0.01f), s = tile[j].w * r * r * r;
            pull.x += dx * s, pull.y += dy * s, pull.z += dz * s;
        }
        __syncthreads();
    }
    out[THREAD] = pull;
}

KERNEL gravity_exact(const float4* bodies, float4* out) { attract(bodies, out, [](float d) { return 1.0f / sqrtf(d); }); }

KERNEL gravity_fast(const float4* bodies, float4* out) { attract(bodies, out, [](float d) { return rsqrtf(d); }); }

__device__ __forceinline__ void residues(const int* in, int* out, unsigned modulus) {
    unsigned x = in[THREAD];
#pragma unroll 4
    for (int i = 0; i < 64; i++) x = (x * x + i) % modulus;
    out[THREAD] = x;
}

KERNEL remainder_variable(const int* in, int* out, unsigned modulus) { residues(in, out, modulus); }

KERNEL remainder_constant(const int* in, int* out) { residues(in, out, 10007); }

template <class Curve> __device__ __forceinline__ void sample(const float* in, float* out, Curve curve) {
    float x = in[THREAD], sum = 0;
#pragma unroll 2
    for (int i = 0; i < 32; i++, x += 0.03f) sum += curve(x);
    out[THREAD] = sum;
}

KERNEL curve_division(const float* in, float* out) { sample(in, out, [](float x) { return (x + 2) / (x * x + 1); }); }

KERNEL curve_power(const float* in, float* out) { sample(in, out, [](float x) { return powf(x, 1.7f) + logf(x); }); }

KERNEL curve_double_literals(const float* in, float* out) { sample(in, out, [](float x) -> float { return 0.3 * x * x + 0.1; }); }

KERNEL curve_double_library(const float* in, float* out) { sample(in, out, [](double x) -> float { return exp(-x) / sqrt(x); }); }

template <int CHAINS> __device__ __forceinline__ void chains(const float* in, float* out) {
    float x[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++) x[c] = in[THREAD] + c;
#pragma unroll 16
    for (int i = 0; i < 16384 / CHAINS; i++)
        for (int c = 0; c < CHAINS; c++) x[c] = x[c] * 0.999f + 0.5f;
    for (int c = 0; c < CHAINS; c++) sum += x[c];
    out[THREAD] = sum;
}

KERNEL one_chain(const float* in, float* out) { chains<1>(in, out); }

KERNEL eight_chains(const float* in, float* out) { chains<8>(in, out); }

int main() {
    float *in = reals(N), *out = reals(N);
    int* seeds = integers(N, 10000);
    gravity_exact<<<BODIES / 128, 128>>>((float4*)in, (float4*)out), collect(out, N);
    gravity_fast<<<BODIES / 128, 128>>>((float4*)in, (float4*)out), collect(out, N);
    remainder_variable<<<N / 256, 256>>>(seeds, (int*)out, 10007), collect(out, N);
    remainder_constant<<<N / 256, 256>>>(seeds, (int*)out), collect(out, N);
    curve_division<<<N / 256, 256>>>(in, out), collect(out, N);
    curve_power<<<N / 256, 256>>>(in, out), collect(out, N);
    curve_double_literals<<<N / 256, 256>>>(in, out), collect(out, N);
    curve_double_library<<<N / 256, 256>>>(in, out), collect(out, N);
    one_chain<<<SMS, 128>>>(in, out), collect(out, N);
    eight_chains<<<SMS, 128>>>(in, out), collect(out, N);
    return 0;
}
