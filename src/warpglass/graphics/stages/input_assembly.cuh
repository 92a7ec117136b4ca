// Input assembly: finds the vertices that the indices use, and which of them make up each primitive.
#pragma once
#include "records.cuh"

namespace pipeline {

enum Linkage { LIST, STRIP, FAN };

// A thread for each index. A vertex is marked once however often it is used, and so is shaded once.
__global__ void mark_vertices(const int* indices, int index_count, unsigned* used, Count* counters) {
    bool exists = thread_number() < index_count;
    if (exists) {
        int vertex = indices[thread_number()];
        atomicOr(&used[vertex / WARP], 1u << vertex % WARP);
    }
    count_lanes(counters, VERTEX_REFERENCES, exists);
}

__device__ inline int place_in_indices(int kind, int linkage, int primitive, int corner) {
    if (linkage == LIST) return primitive * kind + corner;
    if (linkage == FAN) return corner == 0 ? 0 : primitive + corner;
    bool is_turned_over = kind == TRIANGLE && primitive % 2 == 1;  // every other triangle of a strip
    return primitive + (is_turned_over && corner < 2 ? 1 - corner : corner);
}

// A thread for each slot of a batch, which is `count` primitives from `first` on.
__global__ void assemble_input(
    const int* indices, int kind, int linkage, int first, int count, Group* groups, Count* counters
) {
    Group& group = groups[thread_number() / WARP];
    bool exists = thread_number() < count;
    group.corner_count[lane()] = exists ? kind : 0;
    count_lanes(counters, PRIMITIVES, exists);
    if (!exists) return;
    for (int corner = 0; corner < 3; corner++) {
        // Points and lines repeat their last vertex, so that later stages can always read three.
        int place = place_in_indices(kind, linkage, first + thread_number(), min(corner, kind - 1));
        group.vertices[corner][lane()] = indices[place];
    }
}

}  // namespace pipeline
