// What translated Brook kernels are built on: streams, their implicit resizing, gathers and indexof.
#pragma once
#include "brook_math.cuh"

namespace brook {

// What indexof gives: x along the last axis, y along the one before. It narrows to as many components as are wanted.
struct Index : float4 {
    BROOK_FUNCTION operator float() const { return x; }
    BROOK_FUNCTION operator float2() const { return {x, y}; }
    BROOK_FUNCTION operator float3() const { return {x, y, z}; }
};
template <> struct Traits<Index> : Traits<float4> {};

BROOK_FUNCTION unsigned first_element() { return blockIdx.x * blockDim.x + threadIdx.x; }
BROOK_FUNCTION unsigned thread_count() { return gridDim.x * blockDim.x; }

struct Shape {
    int depth, height, width;

    BROOK_FUNCTION unsigned size() const { return depth * height * width; }
    BROOK_FUNCTION unsigned offset(int3 at) const { return (at.z * height + at.y) * width + at.x; }
    BROOK_FUNCTION int3 position(unsigned i) const { return {i % width, i / width % height, i / width / height}; }
    BROOK_FUNCTION bool operator==(Shape other) const {
        return depth == other.depth && height == other.height && width == other.width;
    }
};

// Along one axis, which of `given` elements goes with element `i` of `wanted`. Few are repeated; many are strided.
BROOK_FUNCTION int resize(int i, int given, int wanted) {
    if (given == wanted) return i;
    if (given == 1) return 0;
    const long long scaled = (long long)i * given;
    return int((given < wanted ? scaled : scaled + wanted - 1) / wanted);
}

// Offsets of the first and last elements that one thread of a reduction combines.
struct Run { unsigned first, last; };

template <class T> struct Stream {
    T* data;
    Shape shape;

    BROOK_FUNCTION int3 source(Shape output, unsigned i) const {
        const int3 at = output.position(i);
        return {resize(at.x, shape.width, output.width), resize(at.y, shape.height, output.height),
                resize(at.z, shape.depth, output.depth)};
    }
    BROOK_FUNCTION T resized(Shape output, unsigned i) const {
        if (shape == output) return data[i];
        return data[shape.offset(source(output, i))];
    }
    BROOK_FUNCTION Index position(Shape output, unsigned i) const { return {float4(source(output, i), 0)}; }

    BROOK_FUNCTION Run run(Shape output, unsigned i, int length) const {
        int3 at = output.position(i);
        at.y *= length;
        const unsigned first = shape.offset(at);
        return {first, first + (min(length, shape.height - at.y) - 1) * shape.width};
    }
};

// Like a texture, it rounds an index down and clamps it to the edge.
template <class T, int Rank> struct Gather {
    Stream<T> stream;

    // table[y][x]
    template <class A, BROOK_IF(width_of<A> == 1)> BROOK_FUNCTION const auto operator[](A index) const {
        const Shape shape = stream.shape;
        if constexpr (Rank == 1) {
            return stream.data[clamped(index, shape.width)];
        } else if constexpr (Rank == 2) {
            return Gather<T, 1>{{stream.data + clamped(index, shape.height) * shape.width, shape}};
        } else {
            return Gather<T, 2>{{stream.data + clamped(index, shape.depth) * shape.height * shape.width, shape}};
        }
    }

    // table[float2(x, y)]
    template <class A, BROOK_IF(width_of<A> > 1 && width_of<A> >= Rank)>
    BROOK_FUNCTION const T operator[](const A& index) const {
        if constexpr (Rank == 1) return (*this)[index.x];
        else return (*this)[index[Rank - 1]][index];
    }

private:
    template <class A> static BROOK_FUNCTION int clamped(A index, int size) {
        return index > 0 ? (index < size ? min(int(index), size - 1) : size - 1) : 0;
    }
};

}  // namespace brook
