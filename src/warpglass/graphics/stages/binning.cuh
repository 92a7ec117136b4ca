// Binning: records which columns and rows of bins each primitive reaches. bins.cuh explains the layout.
#pragma once
#include "bins.cuh"

namespace pipeline {

// A band is a column or a row. Each lane gives its primitive's range, and takes the word of one band in 32.
__device__ inline void mark_bands(unsigned* words, int stride, int band_count, int first, int last) {
    for (int start = 0; start < band_count; start += WARP) {
        unsigned word = 0;
        if (__any_sync(WHOLE_WARP, first < start + WARP && last >= start)) {
            for (int step = 0; step < min(WARP, band_count - start); step++) {
                unsigned reaching = __ballot_sync(WHOLE_WARP, first <= start + step && start + step <= last);
                if (lane() == step) word = reaching;
            }
        }
        if (start + lane() < band_count) words[(start + lane()) * stride] = word;
    }
}

__global__ void bin_primitives(const Group* groups, Bins bins) {
    int number = thread_number() / WARP;
    const Group& group = groups[number];
    Box box = group.box[lane()];
    if (group.corner_count[lane()] == 0) box = {0, 0, -BIN_WIDTH, -BIN_HEIGHT};
    mark_bands(bins.of_column(0) + number, bins.group_count, bins.columns, box.left / BIN_WIDTH, box.right / BIN_WIDTH);
    mark_bands(bins.of_row(0) + number, bins.group_count, bins.rows, box.top / BIN_HEIGHT, box.bottom / BIN_HEIGHT);
}

}  // namespace pipeline
