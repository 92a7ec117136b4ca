// What shading languages have and the stages do not need. All are templates, so a shader's own versions come first.
#pragma once
#include "vectors.cuh"

// Takes a template out of the running unless T is float2, float3 or float4.
template <class T>
using IfVector = decltype(dot(T{}, T{}));

#define ASSIGNING(op)                                                  \
    template <class T, class Other, class = IfVector<T>>               \
    __device__ inline T& operator op##=(T& a, Other b) { return a = a op b; }
ASSIGNING(+)
ASSIGNING(-)
ASSIGNING(*)
ASSIGNING(/)
#undef ASSIGNING

template <class T, class = IfVector<T>>
__device__ inline T operator-(T a) { return a * -1.0f; }

template <class T, class = IfVector<T>>
__device__ inline float length(T a) { return sqrtf(dot(a, a)); }

template <class T, class = IfVector<T>>
__device__ inline T reflect(T incoming, T normal) { return incoming - 2 * dot(normal, incoming) * normal; }

template <class Number>
__device__ inline float3 make_float3(Number all) { return make_float3(all, all, all); }
