// Arithmetic on CUDA's vector types, which come with none.
#pragma once

#define COMPONENTWISE(op)                                                                                       \
    __device__ inline float2 operator op(float2 a, float2 b) { return {a.x op b.x, a.y op b.y}; }               \
    __device__ inline float3 operator op(float3 a, float3 b) { return {a.x op b.x, a.y op b.y, a.z op b.z}; }   \
    __device__ inline float4 operator op(float4 a, float4 b) {                                                  \
        return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w};                                                \
    }                                                                                                           \
    __device__ inline float2 operator op(float2 a, float b) { return a op float2{b, b}; }                       \
    __device__ inline float3 operator op(float3 a, float b) { return a op float3{b, b, b}; }                    \
    __device__ inline float4 operator op(float4 a, float b) { return a op float4{b, b, b, b}; }                 \
    __device__ inline float2 operator op(float a, float2 b) { return float2{a, a} op b; }                       \
    __device__ inline float3 operator op(float a, float3 b) { return float3{a, a, a} op b; }                    \
    __device__ inline float4 operator op(float a, float4 b) { return float4{a, a, a, a} op b; }
COMPONENTWISE(+)
COMPONENTWISE(-)
COMPONENTWISE(*)
COMPONENTWISE(/)
#undef COMPONENTWISE

__device__ inline float3 xyz(float4 a) { return {a.x, a.y, a.z}; }
__device__ inline float4 make_float4(float3 a, float w) { return {a.x, a.y, a.z, w}; }

__device__ inline float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
__device__ inline float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ inline float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__device__ inline float3 cross(float3 a, float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A vector of no length stays as it is.
__device__ inline float3 normalize(float3 a) { return a * rsqrtf(dot(a, a) + 1e-37f); }

template <class T>
__device__ inline T mix(T a, T b, float share_of_b) {
    return a + (b - a) * share_of_b;
}

__device__ inline float clamp(float a, float least, float most) { return fminf(fmaxf(a, least), most); }
__device__ inline int clamp(int a, int least, int most) { return min(max(a, least), most); }

// As NumPy lays out a 4x4 array.
struct Matrix {
    float4 rows[4];
};

__device__ inline float4 operator*(const Matrix& matrix, float4 a) {
    return {dot(matrix.rows[0], a), dot(matrix.rows[1], a), dot(matrix.rows[2], a), dot(matrix.rows[3], a)};
}

// 8-bit colours, with red in the lowest byte.
__device__ inline float4 unpack_colour(unsigned bytes) {
    int red = bytes & 255, green = bytes >> 8 & 255, blue = bytes >> 16 & 255, alpha = bytes >> 24;
    return make_float4(red, green, blue, alpha) * (1.0f / 255);
}

__device__ inline unsigned pack_channel(float value) {
    // Adding 2^23 leaves the nearest whole number in the low bits.
    return __float_as_uint(fmaf(__saturatef(value), 255, 0x1p23f)) & 255;
}

__device__ inline unsigned pack_colour(float4 a) {
    return pack_channel(a.x) | pack_channel(a.y) << 8 | pack_channel(a.z) << 16 | pack_channel(a.w) << 24;
}
