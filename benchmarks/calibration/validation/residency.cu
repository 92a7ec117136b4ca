// One job in grids of different shapes: small blocks, few blocks, a tail, and little room.
#include "../program.cuh"

constexpr int N = 3 << 20;

__device__ __forceinline__ void smooth(const float* in, float* out, int n) {
    for (int i = THREAD; i < n; i += THREADS) {
        float x = in[i];
        for (int k = 0; k < 12; k++) x = x * (1.5f - 0.5f * x * x);
        out[i] = x;
    }
}

KERNEL blocks_of_64(const float* in, float* out, int n) { smooth(in, out, n); }

KERNEL blocks_of_100(const float* in, float* out, int n) { smooth(in, out, n); }

KERNEL blocks_of_768(const float* in, float* out, int n) { smooth(in, out, n); }

KERNEL sixteen_blocks(const float* in, float* out, int n) { smooth(in, out, n); }

KERNEL one_wave_and_a_block(const float* in, float* out, int n) { smooth(in, out, n); }

KERNEL room_for_four(const float* in, float* out, int n) { smooth(in, out, n); }

KERNEL tiny(const float* in, float* out, int n) { smooth(in, out, n); }

int main() {
    float *in = reals(N), *out = reals(N);
    blocks_of_64<<<N / 64, 64>>>(in, out, N), collect(out, N);
    blocks_of_100<<<N / 100 + 1, 100>>>(in, out, N), collect(out, N);
    blocks_of_768<<<N / 768, 768>>>(in, out, N), collect(out, N);
    sixteen_blocks<<<16, 512>>>(in, out, N), collect(out, N);
    one_wave_and_a_block<<<2 * SMS + 1, 1024>>>(in, out, N), collect(out, N);
    room_for_four<<<N / 128, 128, 48 << 10>>>(in, out, N), collect(out, N);
    tiny<<<4, 256>>>(in, out, 1000), collect(out, 1000);
    return 0;
}
