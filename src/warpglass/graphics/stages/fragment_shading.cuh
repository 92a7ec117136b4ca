// Fragment shading: interpolates the varyings, corrected for perspective, and runs the user's shade_fragment.
#pragma once
#include "frame.cuh"
#include "vertex_shading.cuh"

namespace pipeline {

// From a tile's mask of pixels, the top left pixel of each quad that has any of them.
__device__ inline unsigned quad_corners(unsigned pixels) {
    unsigned pairs = pixels | pixels >> 1;
    return (pairs | pairs >> TILE_WIDTH) & 0x00550055;
}

__device__ inline unsigned whole_quads(unsigned corners) {
    unsigned pairs = corners | corners << 1;
    return pairs | pairs << TILE_WIDTH;
}

struct Interpolator {
    Planes planes;
    const float *first, *second, *third;  // each vertex's varyings

    // x and y are measured from the planes' origin.
    __device__ void interpolate(float x, float y, Varyings& out) const {
        float w = 1 / planes.one_over_w.at(x, y);
        float of_second = planes.second_over_w.at(x, y) * w, of_third = planes.third_over_w.at(x, y) * w;
        float* floats = reinterpret_cast<float*>(&out);
#pragma unroll
        for (int i = 0; i < VARYING_FLOATS; i++) {
            floats[i] = fmaf(third[i] - first[i], of_third, fmaf(second[i] - first[i], of_second, first[i]));
        }
    }
};

__device__ inline Interpolator interpolator_of(const Group& group, int slot, const float* varyings) {
    auto of_vertex = [&](int corner) { return varyings + size_t(group.vertices[corner][slot]) * VARYING_FLOATS; };
    return {group.planes[slot], of_vertex(0), of_vertex(1), of_vertex(2)};
}

__device__ inline float4 shade(
    const Uniforms& uniforms, const Interpolator& interpolator, float x, float y, Fragment& fragment
) {
    Varyings in;
    interpolator.interpolate(x, y, in);
    return ::shade_fragment(uniforms, in, fragment);
}

}  // namespace pipeline
