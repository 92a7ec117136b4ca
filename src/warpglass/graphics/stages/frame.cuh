// A target, and the state that says how fragments enter it.
#pragma once
#include "../include/fragments.cuh"
#include "records.cuh"

namespace pipeline {

// Pixels are stored tile after tile, so a warp reads and writes a tile in one piece.
struct Frame {
    void* colours;
    float* depths;
    int* shaded;   // for each pixel, how many fragments were shaded; null unless the target is inspected
    int* helpers;  // and how many helpers
    int tiles_across;
    bool is_float;

    // This lane's pixel of the tile that starts at (x, y).
    __device__ int pixel(unsigned x, unsigned y) const {
        return (y / TILE_HEIGHT * tiles_across + x / TILE_WIDTH) * WARP + lane();
    }
};

struct Merging {
    int depth_test;  // a DepthOutcome bit for each outcome that passes
    bool writes_depth;
    int source_factor, destination_factor;  // each a BlendFactor
};

}  // namespace pipeline
