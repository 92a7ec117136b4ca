// The viewport transform: snaps corners to the sub-pixel grid, widens points and lines into quadrilaterals,
// and drops what has no area, faces the wrong way or lies between pixel centres.
#pragma once
#include "clipping.cuh"

namespace pipeline {

enum Cull { CULL_NONE, CULL_BACK, CULL_FRONT };

__device__ inline int snap_coordinate(float normalised, int size) {
    float half = size * (PIXEL / 2), reach = GUARD_BAND * PIXEL;
    return __float2int_rn(clamp(fmaf(normalised, half, half), half - reach, half + reach));
}

// Clip space has y upwards, and the picture has it downwards.
__device__ inline int2 snap(float4 corner, Viewport viewport) {
    return {
        snap_coordinate(corner.x / corner.w, viewport.width),
        snap_coordinate(-corner.y / corner.w, viewport.height),
    };
}

// Twice the area, which is positive if the corners run clockwise in the picture.
__device__ inline long long signed_area(int2 a, int2 b, int2 c) {
    return (long long)(b.x - a.x) * (c.y - a.y) - (long long)(b.y - a.y) * (c.x - a.x);
}

// A line grows along the axis that it runs least along, so that it covers `thickness` pixels of each row or column.
__device__ inline void widen(Group& group, int kind, float thickness) {
    int half = __float2int_rn(thickness * (PIXEL / 2));
    int2 start = group.snapped[0][lane()], end = group.snapped[kind - 1][lane()];
    if (kind == POINT) {
        start.x -= half;
        end.x += half;
    }
    bool is_steep = abs(end.y - start.y) > abs(end.x - start.x);
    int2 side = is_steep ? int2{half, 0} : int2{0, half};
    group.snapped[0][lane()] = {start.x - side.x, start.y - side.y};
    group.snapped[1][lane()] = {end.x - side.x, end.y - side.y};
    group.snapped[2][lane()] = {end.x + side.x, end.y + side.y};
    group.snapped[3][lane()] = {start.x + side.x, start.y + side.y};
}

// The pixels whose centres lie within bounds that are given in sub-pixels.
__device__ inline Box pixels_within(Box bounds, Viewport viewport) {
    return {
        max((bounds.left + PIXEL / 2 - 1) >> SUBPIXEL_BITS, 0),
        max((bounds.top + PIXEL / 2 - 1) >> SUBPIXEL_BITS, 0),
        min((bounds.right - PIXEL / 2) >> SUBPIXEL_BITS, viewport.width - 1),
        min((bounds.bottom - PIXEL / 2) >> SUBPIXEL_BITS, viewport.height - 1),
    };
}

__global__ void map_to_viewport(
    int kind, Viewport viewport, int cull, float thickness, Group* groups, Count* counters
) {
    Group& group = groups[thread_number() / WARP];
    int count = group.corner_count[lane()];
    bool exists = count > 0, touches_eye = false;
    for (int i = 0; __any_sync(WHOLE_WARP, i < count); i++) {
        if (i >= count) continue;
        float4 corner = group.corners[i][lane()];
        group.snapped[i][lane()] = snap(corner, viewport);
        touches_eye |= corner.w <= 0;
    }
    if (exists && kind != TRIANGLE) {
        widen(group, kind, thickness);
        count = 4;
    }

    int2 first = exists ? group.snapped[0][lane()] : int2{0, 0}, previous = first;
    Box bounds = {first.x, first.y, first.x, first.y};
    long long area = 0;
    for (int i = 1; __any_sync(WHOLE_WARP, i < count); i++) {
        if (i >= count) continue;
        int2 corner = group.snapped[i][lane()];
        area += signed_area(first, previous, corner);
        bounds = {
            min(bounds.left, corner.x), min(bounds.top, corner.y),
            max(bounds.right, corner.x), max(bounds.bottom, corner.y),
        };
        previous = corner;
    }

    Box box = pixels_within(bounds, viewport);
    bool has_area = area != 0 && !touches_eye;
    bool is_front = kind != TRIANGLE || area < 0;
    bool is_wanted = has_area && (kind != TRIANGLE || cull != (is_front ? CULL_FRONT : CULL_BACK));
    bool has_pixels = is_wanted && box.left <= box.right && box.top <= box.bottom;
    group.corner_count[lane()] = has_pixels ? count : 0;
    group.winding[lane()] = area > 0 ? 1 : -1;
    group.is_front[lane()] = is_front;
    group.box[lane()] = box;

    count_lanes(counters, DEGENERATE, exists && !has_area);
    count_lanes(counters, CULLED_BY_FACING, has_area && !is_wanted);
    count_lanes(counters, BETWEEN_PIXELS, is_wanted && !has_pixels);
}

}  // namespace pipeline
