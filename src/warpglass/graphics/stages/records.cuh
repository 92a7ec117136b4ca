// What one stage leaves for the next.
#pragma once
#include "../include/vectors.cuh"

namespace pipeline {

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffff;
constexpr int MOST_CORNERS = 9;  // a triangle gains at most one from each of six clipping planes
constexpr int SUBPIXEL_BITS = 8;
constexpr int PIXEL = 1 << SUBPIXEL_BITS;

// The value is how many vertices the primitive has.
enum Kind { POINT = 1, LINE, TRIANGLE };

struct Viewport {
    int width, height;
};

// Pixels, both ends included.
struct alignas(16) Box {
    int left, top, right, bottom;
};

// A quantity that is linear on the screen. Its origin is the centre of the top left pixel of the primitive's box.
struct Plane {
    float at_origin, per_x, per_y;

    __device__ float at(float x, float y) const { return fmaf(per_y, y, fmaf(per_x, x, at_origin)); }
};

// The weights of a primitive's second and third vertices are not linear on the screen, but divided by w they are.
struct alignas(16) Planes {
    Plane depth, one_over_w, second_over_w, third_over_w;
};

// 32 consecutive primitives. Each keeps its slot through every stage, which is what preserves their order.
// A warp works on a group, so each field is an array that it reads and writes in one piece.
struct Group {
    int vertices[3][WARP];
    int corner_count[WARP];  // 0 once the primitive has been thrown away
    int was_clipped[WARP];
    int winding[WARP];  // 1 if the corners run clockwise in the picture, else -1
    int is_front[WARP];
    Box box[WARP];
    Planes planes[WARP];
    int2 snapped[MOST_CORNERS][WARP];  // in sub-pixels, from the top left
    float4 corners[MOST_CORNERS][WARP];  // in clip space
    float2 line_ends[WARP];  // where a line now starts and ends: 0 is its first vertex, 1 its second
};

// In the order of the fields of statistics.Statistics.
enum Counter {
    VERTEX_REFERENCES,
    VERTICES_SHADED,
    PRIMITIVES,
    NOT_FINITE,
    OUTSIDE_FRUSTUM,
    CLIPPED,
    DEGENERATE,
    CULLED_BY_FACING,
    BETWEEN_PIXELS,
    BIN_ENTRIES,
    TILES_TESTED,
    FRAGMENTS,
    FAILED_DEPTH,
    QUADS_SHADED,
    DISCARDED,
};
using Count = unsigned long long;

__device__ inline int lane() { return threadIdx.x % WARP; }
__device__ inline int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The whole warp calls these two together, and makes one atomic operation between its lanes.
__device__ inline void add_to(Count* counters, Counter counter, Count amount) {
    if (amount == 0) return;
    if (lane() == 0) atomicAdd(&counters[counter], amount);
}

__device__ inline void count_lanes(Count* counters, Counter counter, bool applies) {
    add_to(counters, counter, __popc(__ballot_sync(WHOLE_WARP, applies)));
}

}  // namespace pipeline
