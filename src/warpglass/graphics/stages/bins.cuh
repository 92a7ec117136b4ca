// The screen is cut into bins of BIN_WIDTH by BIN_HEIGHT pixels.
//
// Each column of bins has a bit for every primitive, set if the primitive's box reaches into that column, and so has
// each row. A bin's primitives are the bits that its column and its row have in common. They are in the order of
// submission with no sorting and no atomics, and they take the same room however large the primitives are.
#pragma once
#include "records.cuh"

namespace pipeline {

struct Bins {
    unsigned* words;  // a word for each group: first for every column, then for every row
    int columns, rows, group_count;

    __device__ unsigned* of_column(int column) const { return words + column * group_count; }
    __device__ unsigned* of_row(int row) const { return words + (columns + row) * group_count; }
};

}  // namespace pipeline
