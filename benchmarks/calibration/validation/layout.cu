// Moving particles stored as structures, as arrays and as float4; then bytes, scalars and a grid-stride loop.
#include "../program.cuh"

constexpr int N = 2 << 20;

struct Particle { float x, y, z, vx, vy, vz; };

KERNEL layout_structures(Particle* p, float dt) {
    Particle& mine = p[THREAD];
    mine.x += mine.vx * dt;
    mine.y += mine.vy * dt;
    mine.z += mine.vz * dt;
}

KERNEL layout_arrays(float* at, const float* speed, float dt) {
    for (int axis = 0; axis < 3; axis++) at[axis * N + THREAD] += speed[axis * N + THREAD] * dt;
}

KERNEL layout_float4(float4* at, const float4* speed, float dt) {
    float4 p = at[THREAD], v = speed[THREAD];
    at[THREAD] = make_float4(p.x + v.x * dt, p.y + v.y * dt, p.z + v.z * dt, p.w);
}

KERNEL layout_bytes(const unsigned char* rgb, unsigned char* grey) {
    int i = THREAD;
    grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

KERNEL layout_triad(const float* a, const float* b, float* c, int n) {
    if (THREAD < n) c[THREAD] = a[THREAD] + 3.0f * b[THREAD];
}

KERNEL layout_triad_loop(const float* a, const float* b, float* c, int n) {
    for (int i = THREAD; i < n; i += THREADS) c[i] = a[i] + 3.0f * b[i];
}

KERNEL layout_strided_store(const float* a, float* c, int stride) { c[THREAD * stride] = a[THREAD]; }

int main() {
    float *a = reals(8 * N), *b = reals(8 * N), *c = reals(8 * N);
    layout_structures<<<N / 256, 256>>>((Particle*)a, 0.1f), collect(a, 6 * N);
    layout_arrays<<<N / 256, 256>>>(a, b, 0.1f), collect(a, 3 * N);
    layout_float4<<<N / 256, 256>>>((float4*)a, (float4*)b, 0.1f), collect(a, 4 * N);
    layout_bytes<<<4 * N / 512, 512>>>((unsigned char*)b, (unsigned char*)c), collect(c, N);
    layout_triad<<<8 * N / 256, 256>>>(a, b, c, 8 * N), collect(c, 8 * N);
    layout_triad_loop<<<SMS * 2, 256>>>(a, b, c, 4 * N), collect(c, 4 * N);
    layout_strided_store<<<N / 256, 256>>>(b, c, 4), collect(c, 4 * N);
    return 0;
}
