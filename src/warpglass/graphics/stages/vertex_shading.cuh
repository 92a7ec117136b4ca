// Vertex shading: runs the user's shade_vertex once for each vertex in use.
#pragma once
#include "records.cuh"

namespace pipeline {

constexpr int VARYING_FLOATS = sizeof(Varyings) / sizeof(float);

__global__ void shade_vertices(
    Uniforms uniforms, const Vertex* vertices, int count, const unsigned* used, float4* positions, float* varyings,
    Count* counters
) {
    int vertex = thread_number();
    bool is_used = vertex < count && (used[vertex / WARP] >> lane() & 1);
    count_lanes(counters, VERTICES_SHADED, is_used);
    if (!is_used) return;

    Varyings out;
    float* floats = reinterpret_cast<float*>(&out);
    for (int i = 0; i < VARYING_FLOATS; i++) floats[i] = 0;
    positions[vertex] = ::shade_vertex(uniforms, vertices[vertex], out);
    for (int i = 0; i < VARYING_FLOATS; i++) varyings[size_t(vertex) * VARYING_FLOATS + i] = floats[i];
}

}  // namespace pipeline
