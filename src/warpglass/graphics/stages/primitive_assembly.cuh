// Primitive assembly: gathers each primitive's shaded positions, drops what cannot be seen, and clips the rest.
#pragma once
#include "clipping.cuh"

namespace pipeline {

__device__ inline bool is_finite(float4 a) { return isfinite(a.x) & isfinite(a.y) & isfinite(a.z) & isfinite(a.w); }

__global__ void assemble_primitives(
    const float4* positions, int kind, Viewport viewport, Group* groups, Count* counters
) {
    Group& group = groups[thread_number() / WARP];
    bool exists = group.corner_count[lane()] > 0;
    bool is_valid = exists;
    unsigned all_outside = ~0u, any_past_guard = 0;
    if (exists) {
        for (int corner = 0; corner < kind; corner++) {
            float4 position = positions[group.vertices[corner][lane()]];
            group.corners[corner][lane()] = position;
            is_valid &= is_finite(position);
            all_outside &= outcode(position, {1, 1, 1});
            any_past_guard |= outcode(position, guard_band(viewport));
        }
    }

    int count = is_valid && !all_outside ? kind : 0;
    bool needs_clipping = count > 0 && any_past_guard;
    if (kind == LINE) group.line_ends[lane()] = {0, 1};
    if (needs_clipping) count = clip(group, kind, guard_band(viewport));
    group.corner_count[lane()] = count;
    group.was_clipped[lane()] = needs_clipping;

    count_lanes(counters, NOT_FINITE, exists && !is_valid);
    count_lanes(counters, OUTSIDE_FRUSTUM, is_valid && count == 0);
    count_lanes(counters, CLIPPED, needs_clipping && count > 0);
}

}  // namespace pipeline
