// Each operation as one dependent chain in one warp (latency), and as four chains in 64 warps (throughput).
#include "micro.cuh"

constexpr int ROUNDS = 32, UNROLL = 16;

template <int CHAINS, class T, class Step> __global__ void repeat(T* data, int rounds, Step step) {
    T x[CHAINS], y = data[threadIdx.x], z = data[threadIdx.x + 256];
    for (int c = 0; c < CHAINS; c++) x[c] = data[threadIdx.x + 512 + c];
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < UNROLL; i++)
#pragma unroll
            for (int c = 0; c < CHAINS; c++) x[c] = step(x[c], y, z);
    }
    for (int c = 0; c < CHAINS; c++)
        if (x[c] == T(123)) data[1000] = x[c];
}

template <class T, class Step> static void measure(const char* name, T value, Step step) {
    static T* data = zeros<T>(1024);
    upload(data, std::vector<T>(1024, value));
    LABEL("latency %s steps=%d", name, 16 * ROUNDS * UNROLL);
    repeat<1><<<1, 32>>>(data, 16 * ROUNDS, step);
    LABEL("throughput %s steps=%d", name, 64 * 4 * ROUNDS * UNROLL);
    repeat<4><<<SMS * 8, 256>>>(data, ROUNDS, step);
    if (name[0] != 'f') return;
    LABEL("one_chain %s steps=%d", name, 64 * 4 * ROUNDS * UNROLL);
    repeat<1><<<SMS * 8, 256>>>(data, 4 * ROUNDS, step);
}

#define PTX(T, letter, name, value, text)                                  \
    measure<T>(name, value, [] __device__(T x, T y, T z) {                 \
        asm volatile(text : "+" letter(x) : letter(y), letter(z));         \
        return x;                                                          \
    })
#define F32(name, text) PTX(float, "f", name, 1.0f, text)
#define F64(name, text) PTX(double, "d", name, 1.0, text)
#define B32(name, text) PTX(unsigned, "r", name, 3, text)
#define B64(name, text) PTX(unsigned long long, "l", name, 3, text)

int main() {
    F32("fma_1_register", "fma.rn.f32 %0, %0, %0, 0f3f000000;");
    F32("fma_2_registers", "fma.rn.f32 %0, %0, %1, 0f3f000000;");
    F32("fma_3_registers", "fma.rn.f32 %0, %0, %1, %2;");
    F32("fadd", "add.rn.f32 %0, %0, %1;");
    F32("fmul", "mul.rn.f32 %0, %0, %1;");
    F32("fmul_fmin", "{mul.rn.f32 %0, %0, %2; min.f32 %0, %0, %1;}");
    F32("ex2", "ex2.approx.ftz.f32 %0, %0;");
    F32("ex2_denormal", "ex2.approx.f32 %0, %0;");
    F32("lg2_denormal", "lg2.approx.f32 %0, %0;");
    F32("sin", "sin.approx.f32 %0, %0;");
    F32("rsqrt_denormal", "rsqrt.approx.f32 %0, %0;");
    F32("sqrt_approx", "sqrt.approx.f32 %0, %0;");
    F32("div_approx", "div.approx.f32 %0, %1, %0;");
    F32("div_full", "div.full.f32 %0, %1, %0;");
    F32("div_rn", "div.rn.f32 %0, %1, %0;");
    F32("rcp_rn", "rcp.rn.f32 %0, %0;");
    F32("sqrt_rn", "sqrt.rn.f32 %0, %0;");
    F32("round_add", "{cvt.rni.f32.f32 %0, %0; add.rn.f32 %0, %0, %1;}");
    F32("to_double_add_back", "{.reg .f64 d; cvt.f64.f32 d, %0; add.f64 d, d, 0d3ff0000000000001; cvt.rn.f32.f64 %0, d;}");
    F64("dfma", "fma.rn.f64 %0, %0, %1, %2;");
    F64("dadd", "add.rn.f64 %0, %0, %1;");
    F64("ddiv", "div.rn.f64 %0, %1, %0;");
    F64("drcp", "rcp.rn.f64 %0, %0;");
    F64("dsqrt", "sqrt.rn.f64 %0, %0;");
    F64("drsqrt", "rsqrt.approx.f64 %0, %0;");
    B32("imad", "mad.lo.s32 %0, %0, %0, %2;");
    B32("mul_hi", "mul.hi.u32 %0, %0, %1;");
    B32("add_xor", "{add.s32 %0, %0, %1; xor.b32 %0, %0, %2;}");
    B32("shift_xor", "{.reg .b32 t; shr.u32 t, %0, 3; xor.b32 %0, %0, t;}");
    B32("left_shift_xor", "{.reg .b32 t; shl.b32 t, %0, 3; xor.b32 %0, %0, t;}");
    B32("compare_select", "{.reg .pred p; setp.lt.u32 p, %0, %1; selp.b32 %0, %2, %0, p;}");
    B32("popc", "popc.b32 %0, %0;");
    B32("clz", "clz.b32 %0, %0;");
    B32("int_to_float", "{.reg .f32 f; cvt.rn.f32.s32 f, %0; mov.b32 %0, f;}");
    B32("to_int", "{.reg .f32 f; mov.b32 f, %0; cvt.rzi.s32.f32 %0, f;}");
    B32("udiv", "div.u32 %0, %1, %0;");
    B32("udiv_same_divisor", "div.u32 %0, %0, %1;");
    B32("sdiv", "div.s32 %0, %1, %0;");
    B32("srem_same_divisor", "{rem.s32 %0, %0, %1; add.s32 %0, %0, %2;}");
    B32("half2_fma", "fma.rn.f16x2 %0, %0, %1, %2;");
    B32("shuffle", "shfl.sync.bfly.b32 %0, %0, 1, 31, -1;");
    B32("ballot", "{.reg .pred p; setp.lt.u32 p, %0, %1; vote.sync.ballot.b32 %0, p, -1;}");
    B32("redux", "{redux.sync.add.u32 %0, %0, -1; xor.b32 %0, %0, %1;}");
    B64("mul64", "mul.lo.s64 %0, %0, %0;");
    B64("add64_xor", "{add.s64 %0, %0, %1; xor.b64 %0, %0, %2;}");
    B64("mad_wide", "{.reg .b32 a; cvt.u32.u64 a, %0; mad.wide.u32 %0, a, a, %1;}");
    PTX(unsigned long long, "l", "div64", 3ull << 40, "{div.u64 %0, %1, %0; add.s64 %0, %0, %2;}");
    measure<float>("mma_m16n8k16", 1.0f, [] __device__(float x, float y, float z) {
        unsigned a = __float_as_uint(y);
        float b, c, d;
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%5,%5,%5};"
                     : "+f"(x), "=f"(b), "=f"(c), "=f"(d) : "r"(a), "f"(z));
        return x;
    });
    return cudaDeviceSynchronize();
}
