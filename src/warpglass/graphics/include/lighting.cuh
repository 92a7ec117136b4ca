// The light of the shaders that come with the pipeline: one distant lamp, which lights both sides of a surface.
#pragma once
#include "vectors.cuh"

// All three directions have length 1 and point away from the surface.
__device__ inline float4 phong(float4 colour, float3 normal, float3 to_light, float3 to_eye, float gloss) {
    constexpr float AMBIENT = 0.25f;
    float side = dot(normal, to_eye) < -0.25f ? -1 : 1;  // smoothed normals lean away a little near an outline
    float incidence = dot(normal, to_light);
    float highlight = fmaxf(dot(2 * incidence * normal - to_light, to_eye), 0);
    for (int squaring = 0; squaring < 5; squaring++) highlight *= highlight;
    float brightness = AMBIENT + (1 - AMBIENT) * fmaxf(side * incidence, 0);
    return make_float4(xyz(colour) * brightness + gloss * highlight, colour.w);
}
