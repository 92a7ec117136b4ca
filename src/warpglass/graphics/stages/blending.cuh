// Blending: puts a shaded fragment into the target. A pixel belongs to one thread, so this needs no atomics.
#pragma once
#include "frame.cuh"

namespace pipeline {

// Adding 1 to a factor gives its complement: ONE is "one minus ZERO".
enum BlendFactor { ZERO = 0, ONE = 1, SOURCE = 2, SOURCE_ALPHA = 4, DESTINATION = 6, DESTINATION_ALPHA = 8 };

__device__ inline float4 weigh(float4 colour, int factor, float4 source, float4 destination) {
    if (factor == ZERO) return {};
    if (factor == ONE) return colour;
    int base = factor & ~1;
    float4 weight = base < DESTINATION ? source : destination;
    if (base == SOURCE_ALPHA || base == DESTINATION_ALPHA) weight = {weight.w, weight.w, weight.w, weight.w};
    return colour * (factor & 1 ? 1 - weight : weight);
}

__device__ inline float4 blend(const Merging& merging, float4 source, float4 destination) {
    return weigh(source, merging.source_factor, source, destination) +
           weigh(destination, merging.destination_factor, source, destination);
}

__device__ inline float4 saturated(float4 a) {
    return {__saturatef(a.x), __saturatef(a.y), __saturatef(a.z), __saturatef(a.w)};
}

__device__ inline void merge(const Frame& frame, const Merging& merging, int pixel, float4 colour, float depth) {
    if (merging.writes_depth) frame.depths[pixel] = depth;
    bool replaces = merging.source_factor == ONE && merging.destination_factor == ZERO;
    if (frame.is_float) {
        float4& stored = static_cast<float4*>(frame.colours)[pixel];
        stored = replaces ? colour : blend(merging, colour, stored);
    } else {
        unsigned& stored = static_cast<unsigned*>(frame.colours)[pixel];
        stored = pack_colour(replaces ? colour : blend(merging, saturated(colour), unpack_colour(stored)));
    }
}

}  // namespace pipeline
