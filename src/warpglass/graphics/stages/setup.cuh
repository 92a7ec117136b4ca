// Setup: the planes from which each fragment gets its depth and the weights of its primitive's vertices.
#pragma once
#include "viewport.cuh"

namespace pipeline {

__device__ inline float window_depth(float4 position) { return 0.5f * (position.z / position.w) + 0.5f; }

// How much of the second and third corner there is at each place on the screen, without regard to perspective.
struct Shares {
    Plane second, third;

    // The plane that has these values at the three corners.
    __device__ Plane through(float a, float b, float c) const {
        return {
            a + (b - a) * second.at_origin + (c - a) * third.at_origin,
            (b - a) * second.per_x + (c - a) * third.per_x,
            (b - a) * second.per_y + (c - a) * third.per_y,
        };
    }
};

// The plane that is 0 at a snapped point and has this slope for each sub-pixel.
__device__ inline Plane rising_from(int2 point, Box box, float2 slope) {
    float2 origin = make_float2(box.left * PIXEL + PIXEL / 2 - point.x, box.top * PIXEL + PIXEL / 2 - point.y);
    return {dot(slope, origin), slope.x * PIXEL, slope.y * PIXEL};
}

// Uses the snapped corners, so that no covered pixel lies outside the triangle that it is interpolated from.
__device__ inline Planes set_up_triangle(const Group& group, Box box) {
    int2 a = group.snapped[0][lane()], b = group.snapped[1][lane()], c = group.snapped[2][lane()];
    float per_area = 1.0f / signed_area(a, b, c);
    Shares shares = {
        rising_from(a, box, make_float2(c.y - a.y, a.x - c.x) * per_area),
        rising_from(a, box, make_float2(a.y - b.y, b.x - a.x) * per_area),
    };
    float4 first = group.corners[0][lane()], second = group.corners[1][lane()], third = group.corners[2][lane()];
    return {
        shares.through(window_depth(first), window_depth(second), window_depth(third)),
        shares.through(1 / first.w, 1 / second.w, 1 / third.w),
        shares.through(0, 1 / second.w, 0),
        shares.through(0, 0, 1 / third.w),
    };
}

// A point is a line whose ends are the same.
__device__ inline Planes set_up_line(const Group& group, int kind, Box box, Viewport viewport) {
    float4 start = group.corners[0][lane()], end = group.corners[kind - 1][lane()];
    Shares shares = {};
    float2 ends = {};
    if (kind == LINE) {
        int2 a = snap(start, viewport), b = snap(end, viewport);
        bool is_steep = abs(b.y - a.y) > abs(b.x - a.x);
        shares.second = rising_from(a, box, is_steep ? float2{0, 1.0f / (b.y - a.y)} : float2{1.0f / (b.x - a.x), 0});
        ends = group.line_ends[lane()];
    }
    return {
        shares.through(window_depth(start), window_depth(end), 0),
        shares.through(1 / start.w, 1 / end.w, 0),
        shares.through(ends.x / start.w, ends.y / end.w, 0),
        {},
    };
}

// The original vertices of a clipped triangle may be behind the eye, where they have no place on the screen.
// So this never divides by w: it inverts the matrix of their x, y and w, as Olano and Greer do.
__device__ inline Planes set_up_clipped(const Group& group, const float4* positions, Box box, Viewport viewport) {
    double x[3], y[3], z[3], w[3];
    for (int i = 0; i < 3; i++) {
        float4 position = positions[group.vertices[i][lane()]];
        z[i] = position.z;
        w[i] = position.w;
        x[i] = (w[i] + position.x) * viewport.width / 2 - (box.left + 0.5) * w[i];
        y[i] = (w[i] - position.y) * viewport.height / 2 - (box.top + 0.5) * w[i];
    }
    double at_origin[3], per_x[3], per_y[3], determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        at_origin[i] = x[j] * y[k] - x[k] * y[j];
        per_x[i] = y[j] * w[k] - y[k] * w[j];
        per_y[i] = w[j] * x[k] - w[k] * x[j];
        determinant += w[i] * at_origin[i];
    }
    auto over_w = [&](double a, double b, double c) {
        auto weigh = [&](const double* row) { return float((a * row[0] + b * row[1] + c * row[2]) / determinant); };
        return Plane{weigh(at_origin), weigh(per_x), weigh(per_y)};
    };
    Plane depth = over_w((z[0] + w[0]) / 2, (z[1] + w[1]) / 2, (z[2] + w[2]) / 2);
    return {depth, over_w(1, 1, 1), over_w(0, 1, 0), over_w(0, 0, 1)};
}

__global__ void set_up(const float4* positions, int kind, Viewport viewport, Group* groups) {
    Group& group = groups[thread_number() / WARP];
    if (group.corner_count[lane()] == 0) return;
    Box box = group.box[lane()];
    if (kind != TRIANGLE) {
        group.planes[lane()] = set_up_line(group, kind, box, viewport);
    } else if (group.was_clipped[lane()]) {
        group.planes[lane()] = set_up_clipped(group, positions, box, viewport);
    } else {
        group.planes[lane()] = set_up_triangle(group, box);
    }
}

}  // namespace pipeline
