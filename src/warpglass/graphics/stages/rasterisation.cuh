// Rasterisation: a warp takes a bin's primitives in order, and tests a tile of pixels at a time against their edges.
// The stages after it run in the same kernel, so fragments are never stored.
#pragma once
#include "bins.cuh"
#include "blending.cuh"
#include "early_depth.cuh"
#include "fragment_shading.cuh"

namespace pipeline {

// An exact edge function of a pixel's place in its bin, which is negative outside a clockwise triangle.
struct Edge {
    int at_origin, per_x, per_y;

    __device__ Edge(int2 from, int2 to, int2 bin) : per_x(from.y - to.y), per_y(to.x - from.x) {
        long long exact = (long long)per_x * (bin.x * PIXEL + PIXEL / 2 - from.x) +
                          (long long)per_y * (bin.y * PIXEL + PIXEL / 2 - from.y);
        // The top-left rule: a pixel centre that lies exactly on an edge belongs to the triangle below or to the right.
        bool is_top_or_left = per_x > 0 || (per_x == 0 && per_y > 0);
        if (!is_top_or_left) exact -= 1;
        // Steps are whole pixels, so the low bits cannot change the sign; nor can a far edge come within reach.
        constexpr long long FAR = 1 << 30;
        at_origin = max(-FAR, min(exact >> SUBPIXEL_BITS, FAR));
    }

    __device__ int at(int x, int y) const { return at_origin + per_x * x + per_y * y; }
    __device__ bool excludes_bin() const { return at(per_x > 0 ? BIN_WIDTH : 0, per_y > 0 ? BIN_HEIGHT : 0) < 0; }
};

struct BinRasteriser {
    const Uniforms& uniforms;
    const float* varyings;
    const Frame& frame;
    const Merging& merging;
    int2 bin;  // its top left pixel
    unsigned entries = 0, tiles = 0, fragments = 0, failed_depth = 0, quads = 0, discarded = 0;

    // A clipped triangle, a line or a point is a polygon, and is drawn as a fan.
    __device__ void draw_primitive(const Group& group, int slot, int primitive) {
        entries++;
        int turn = group.winding[slot] > 0 ? 0 : 1;
#pragma unroll 1
        for (int i = 2; i < group.corner_count[slot]; i++) {
            int2 a = group.snapped[0][slot], b = group.snapped[i - 1 + turn][slot], c = group.snapped[i - turn][slot];
            draw_triangle(Edge(a, b, bin), Edge(b, c, bin), Edge(c, a, bin), group, slot, primitive);
        }
    }

    __device__ void draw_triangle(Edge a, Edge b, Edge c, const Group& group, int slot, int primitive) {
        if (a.excludes_bin() || b.excludes_bin() || c.excludes_bin()) return;
        Box box = group.box[slot];
        Interpolator interpolator = interpolator_of(group, slot, varyings);
        int left = max(box.left - bin.x, 0) & -TILE_WIDTH, right = min(box.right - bin.x, BIN_WIDTH - 1);
        int top = max(box.top - bin.y, 0) & -TILE_HEIGHT, bottom = min(box.bottom - bin.y, BIN_HEIGHT - 1);
#pragma unroll 1
        for (int tile_y = top; tile_y <= bottom; tile_y += TILE_HEIGHT) {
#pragma unroll 1
            for (int tile_x = left; tile_x <= right; tile_x += TILE_WIDTH) {
                int x = tile_x + threadIdx.x % TILE_WIDTH, y = tile_y + threadIdx.x / TILE_WIDTH;
                // A negative term puts the pixel outside. The last two matter where the target ends within a tile.
                bool is_covered = (a.at(x, y) | b.at(x, y) | c.at(x, y) | (right - x) | (bottom - y)) >= 0;
                tiles++;
                if (!__any_sync(WHOLE_WARP, is_covered)) continue;
                Fragment fragment = {bin.x + x, bin.y + y, 0, primitive, group.is_front[slot] != 0, !is_covered, false};
                draw_tile(frame.pixel(bin.x + tile_x, bin.y + tile_y), fragment, interpolator, box);
            }
        }
    }

    __device__ void draw_tile(int pixel, Fragment& fragment, const Interpolator& interpolator, Box box) {
        float x = fragment.x - box.left, y = fragment.y - box.top;
        float depth = __saturatef(interpolator.planes.depth.at(x, y));
        bool is_covered = !fragment.is_helper;
        bool is_visible = is_covered & passes_depth_test(frame, merging, pixel, depth);
        unsigned covered = __ballot_sync(WHOLE_WARP, is_covered), visible = __ballot_sync(WHOLE_WARP, is_visible);
        fragments += __popc(covered);
        failed_depth += __popc(covered & ~visible);
        if (!visible) return;

        quads += __popc(quad_corners(visible));
        fragment.depth = depth;
        fragment.is_helper = !is_visible;
        if (whole_quads(quad_corners(visible)) & 1u << lane()) {
            float4 colour = shade(uniforms, interpolator, x, y, fragment);
            if (is_visible && !fragment.discard) merge(frame, merging, pixel, colour, depth);
            if (frame.shaded) {
                frame.shaded[pixel] += is_visible;
                frame.helpers[pixel] += !is_visible;
            }
        }
        discarded += __popc(__ballot_sync(WHOLE_WARP, is_visible && fragment.discard));
    }
};

// A block of one warp for each bin. `first` is the number of the batch's first primitive.
__global__ void rasterise(
    Uniforms uniforms, const float* __restrict__ varyings, const Group* __restrict__ groups, int first, Bins bins,
    Frame frame, Merging merging, Count* counters
) {
    int2 bin = make_int2(blockIdx.x * BIN_WIDTH, blockIdx.y * BIN_HEIGHT);
    BinRasteriser rasteriser = {uniforms, varyings, frame, merging, bin};
    const unsigned *column = bins.of_column(blockIdx.x), *row = bins.of_row(blockIdx.y);
    for (int start = 0; start < bins.group_count; start += WARP) {
        int mine = start + lane();
        unsigned word = mine < bins.group_count ? column[mine] & row[mine] : 0;
        for (unsigned holders = __ballot_sync(WHOLE_WARP, word != 0); holders; holders &= holders - 1) {
            int holder = __ffs(holders) - 1, number = start + holder;
            for (unsigned slots = __shfl_sync(WHOLE_WARP, word, holder); slots; slots &= slots - 1) {
                int slot = __ffs(slots) - 1;
                rasteriser.draw_primitive(groups[number], slot, first + number * WARP + slot);
            }
        }
    }
    add_to(counters, BIN_ENTRIES, rasteriser.entries);
    add_to(counters, TILES_TESTED, rasteriser.tiles);
    add_to(counters, FRAGMENTS, rasteriser.fragments);
    add_to(counters, FAILED_DEPTH, rasteriser.failed_depth);
    add_to(counters, QUADS_SHADED, rasteriser.quads);
    add_to(counters, DISCARDED, rasteriser.discarded);
}

}  // namespace pipeline
