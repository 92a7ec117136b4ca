// Texture sampling, written out: addressing, bilinear filtering and the choice of mipmap levels.
#pragma once
#include "fragments.cuh"

enum TextureFilter { FILTER_NEAREST, FILTER_LINEAR, FILTER_MIPMAP };
enum TextureWrap { WRAP_REPEAT, WRAP_CLAMP };

struct Texture {
    const void* texels;       // every level, largest first
    const int* level_starts;  // in texels
    int width, height, levels;
    int filter, wrap;
    bool is_float;
};

struct TextureLevel {
    int start, width, height;
};

__device__ inline TextureLevel texture_level(const Texture& texture, int level) {
    return {texture.level_starts[level], max(texture.width >> level, 1), max(texture.height >> level, 1)};
}

__device__ inline float4 load_texel(const Texture& texture, TextureLevel level, int x, int y) {
    int index = level.start + y * level.width + x;
    if (texture.is_float) return static_cast<const float4*>(texture.texels)[index];
    return unpack_colour(static_cast<const unsigned*>(texture.texels)[index]);
}

// The texel in column x of row y, or the nearest one that exists.
__device__ inline float4 texel(const Texture& texture, int x, int y) {
    TextureLevel whole = {0, texture.width, texture.height};
    return load_texel(texture, whole, clamp(x, 0, texture.width - 1), clamp(y, 0, texture.height - 1));
}

// Between 0 and 1, even for a NaN.
__device__ inline float wrap_coordinate(const Texture& texture, float coordinate) {
    return __saturatef(texture.wrap == WRAP_REPEAT ? coordinate - floorf(coordinate) : coordinate);
}

struct TexelPair {
    int first, second;
    float share_of_second;
};

__device__ inline TexelPair texels_around(const Texture& texture, float coordinate, int size) {
    float place = coordinate * size - 0.5f;
    int first = __float2int_rd(place), second = first + 1;
    bool repeats = texture.wrap == WRAP_REPEAT;
    int before_start = repeats ? size - 1 : 0, after_end = repeats ? 0 : size - 1;
    return {first < 0 ? before_start : first, second == size ? after_end : second, place - first};
}

__device__ inline float4 filter_bilinear(const Texture& texture, float2 uv, TextureLevel level) {
    TexelPair x = texels_around(texture, uv.x, level.width), y = texels_around(texture, uv.y, level.height);
    auto along_row = [&](int row) {
        float4 left = load_texel(texture, level, x.first, row), right = load_texel(texture, level, x.second, row);
        return mix(left, right, x.share_of_second);
    };
    return mix(along_row(y.first), along_row(y.second), y.share_of_second);
}

// `detail` is a mipmap level, or a place between two. Vertex shaders can use this too.
__device__ inline float4 sample_level(const Texture& texture, float2 uv, float detail) {
    uv = {wrap_coordinate(texture, uv.x), wrap_coordinate(texture, uv.y)};
    if (texture.filter == FILTER_NEAREST) return texel(texture, uv.x * texture.width, uv.y * texture.height);
    detail = clamp(detail, 0.0f, texture.levels - 1.0f);
    int finer = detail;
    float4 colour = filter_bilinear(texture, uv, texture_level(texture, finer));
    if (detail == finer) return colour;
    return mix(colour, filter_bilinear(texture, uv, texture_level(texture, finer + 1)), detail - finer);
}

// Uses the level in which one pixel spans one texel. A whole quad must call this together.
__device__ inline float4 sample(const Texture& texture, float2 uv) {
    float2 size = make_float2(texture.width, texture.height);
    float2 across = ddx(uv) * size, down = ddy(uv) * size;
    return sample_level(texture, uv, 0.5f * log2f(fmaxf(dot(across, across), dot(down, down))));
}
