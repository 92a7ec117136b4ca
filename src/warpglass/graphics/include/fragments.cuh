// What a fragment shader knows of its pixel, and of the three others in its 2x2 quad.
#pragma once
#include "vectors.cuh"

// A warp covers a tile, row by row.
constexpr int TILE_WIDTH = 8;
constexpr int TILE_HEIGHT = 4;

struct Fragment {
    int x, y;        // the pixel, from the top left
    float depth;     // 0 at the near plane, 1 at the far one
    int primitive;   // its number in the mesh
    bool is_front;
    bool is_helper;  // runs only to give its neighbours derivatives, and may lie outside the primitive or the target
    bool discard;    // set this to leave the pixel as it was
};

__device__ inline float change_across_quad(float value, int lane_step) {
    int top_left = threadIdx.x & ~(1 | TILE_WIDTH);
    unsigned lanes = __activemask();
    return __shfl_sync(lanes, value, top_left + lane_step) - __shfl_sync(lanes, value, top_left);
}

// How a value changes from one pixel to the next, rightwards and downwards. A whole quad must call these together.
__device__ inline float ddx(float a) { return change_across_quad(a, 1); }
__device__ inline float ddy(float a) { return change_across_quad(a, TILE_WIDTH); }
__device__ inline float2 ddx(float2 a) { return {ddx(a.x), ddx(a.y)}; }
__device__ inline float2 ddy(float2 a) { return {ddy(a.x), ddy(a.y)}; }
__device__ inline float3 ddx(float3 a) { return {ddx(a.x), ddx(a.y), ddx(a.z)}; }
__device__ inline float3 ddy(float3 a) { return {ddy(a.x), ddy(a.y), ddy(a.z)}; }
