// Cuts primitives at the near and far planes, and at a guard band that lies far outside the picture.
// What overhangs the picture by less is left whole: the rasteriser never visits those pixels.
#pragma once
#include "records.cuh"

namespace pipeline {

constexpr int CLIP_PLANES = 6;
// Pixels from the picture's centre. Inside this, edge functions fit in 32 bits across a bin.
constexpr float GUARD_BAND = 12288;

// How far x, y and z may go, as multiples of w.
__device__ inline float3 guard_band(Viewport viewport) {
    return {2 * GUARD_BAND / viewport.width, 2 * GUARD_BAND / viewport.height, 1};
}

// A bit for each plane that the position is outside of.
__device__ inline unsigned outcode(float4 position, float3 reach) {
    float3 limit = reach * position.w;
    return (position.z < -limit.z) << 0 | (position.z > limit.z) << 1 | (position.x < -limit.x) << 2 |
           (position.x > limit.x) << 3 | (position.y < -limit.y) << 4 | (position.y > limit.y) << 5;
}

// In double precision, since the vertices that need clipping can be huge.
struct ClipVertex {
    double at[4];
    double along_line;
};

struct ClipPlane {
    int axis;
    double side, reach;

    __device__ ClipPlane(int number, float3 reaches) {
        axis = (number / 2 + 2) % 3;
        side = number % 2 ? 1 : -1;
        reach = axis == 0 ? reaches.x : axis == 1 ? reaches.y : reaches.z;
    }

    __device__ double margin(const ClipVertex& vertex) const { return reach * vertex.at[3] - side * vertex.at[axis]; }

    // Always worked out from the inside, so that two triangles that share an edge cut it at the same point.
    __device__ ClipVertex crossing(const ClipVertex& inside, const ClipVertex& outside) const {
        double span = margin(inside) - margin(outside);
        double of_inside = -margin(outside) / span, of_outside = margin(inside) / span;
        ClipVertex cut;
        for (int i = 0; i < 4; i++) cut.at[i] = fma(of_inside, inside.at[i], of_outside * outside.at[i]);
        cut.at[axis] = side * reach * cut.at[3];
        cut.along_line = of_inside * inside.along_line + of_outside * outside.along_line;
        return cut;
    }
};

// These two return how many corners are left.
__device__ inline int clip_line(ClipVertex* ends, ClipPlane plane) {
    bool keeps_start = plane.margin(ends[0]) >= 0, keeps_end = plane.margin(ends[1]) >= 0;
    if (!keeps_start && !keeps_end) return 0;
    if (!keeps_start) ends[0] = plane.crossing(ends[1], ends[0]);
    if (!keeps_end) ends[1] = plane.crossing(ends[0], ends[1]);
    return 2;
}

// Sutherland and Hodgman's method.
__device__ inline int clip_polygon(ClipVertex* corners, int count, ClipPlane plane) {
    ClipVertex kept[MOST_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const ClipVertex &from = corners[i], &to = corners[i + 1 == count ? 0 : i + 1];
        bool keeps_from = plane.margin(from) >= 0, keeps_to = plane.margin(to) >= 0;
        // Rounding can make a polygon cross a plane more than twice, hence the tests for room.
        if (keeps_from && kept_count < MOST_CORNERS) kept[kept_count++] = from;
        if (keeps_from != keeps_to && kept_count < MOST_CORNERS) {
            kept[kept_count++] = plane.crossing(keeps_from ? from : to, keeps_from ? to : from);
        }
    }
    for (int i = 0; i < kept_count; i++) corners[i] = kept[i];
    return kept_count < 3 ? 0 : kept_count;
}

// Replaces the corners in this lane's slot. Attributes need no clipping: they are taken from the original vertices.
__device__ inline int clip(Group& group, int kind, float3 reach) {
    ClipVertex corners[MOST_CORNERS];
    for (int i = 0; i < kind; i++) {
        float4 position = group.corners[i][lane()];
        corners[i] = {{position.x, position.y, position.z, position.w}, double(i)};
    }
    int count = kind;
    for (int number = 0; number < CLIP_PLANES && count > 0; number++) {
        ClipPlane plane(number, reach);
        count = kind == LINE ? clip_line(corners, plane) : clip_polygon(corners, count, plane);
    }
    for (int i = 0; i < count; i++) {
        const double* at = corners[i].at;
        group.corners[i][lane()] = make_float4(at[0], at[1], at[2], at[3]);
    }
    if (kind == LINE) group.line_ends[lane()] = make_float2(corners[0].along_line, corners[1].along_line);
    return count;
}

}  // namespace pipeline
