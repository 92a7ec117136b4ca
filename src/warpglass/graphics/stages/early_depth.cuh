// The depth test. Shaders cannot change a fragment's depth, so it always runs before them.
// The new depth is written afterwards, since a shader may discard the fragment.
#pragma once
#include "frame.cuh"

namespace pipeline {

enum DepthOutcome { NEARER = 1, EQUAL = 2, FARTHER = 4 };

__device__ inline bool passes_depth_test(const Frame& frame, const Merging& merging, int pixel, float depth) {
    float stored = frame.depths[pixel];
    int outcome = depth < stored ? NEARER : depth == stored ? EQUAL : FARTHER;
    return merging.depth_test & outcome;
}

}  // namespace pipeline
