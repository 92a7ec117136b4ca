// Brook's library, which it took from the shading languages. Each function takes numbers or vectors.
#pragma once
#include "brook_vectors.cuh"

namespace brook {

// The type that arguments are converted to: their common one, or at least float.
template <class... A> using Common = std::common_type_t<typename Traits<A>::Scalar...>;
template <class... A> using Real = Common<float, A...>;

#define BROOK_OF_ONE(name, Type, ...)                                                            \
    template <class A, BROOK_IF(width_of<A> > 0)> BROOK_FUNCTION auto name(const A& a) {         \
        using T = Type<A>;                                                                       \
        return each([](T x) { return __VA_ARGS__; }, a);                                         \
    }
#define BROOK_OF_TWO(name, Type, ...)                                                            \
    template <class A, class B, BROOK_IF(width_of<A, B> > 0)>                                    \
    BROOK_FUNCTION auto name(const A& a, const B& b) {                                           \
        using T = Type<A, B>;                                                                    \
        return each([](T x, T y) { return __VA_ARGS__; }, a, b);                                 \
    }
#define BROOK_OF_THREE(name, Type, ...)                                                          \
    template <class A, class B, class C, BROOK_IF(width_of<A, B, C> > 0)>                        \
    BROOK_FUNCTION auto name(const A& a, const B& b, const C& c) {                               \
        using T = Type<A, B, C>;                                                                 \
        return each([](T x, T y, T z) { return __VA_ARGS__; }, a, b, c);                         \
    }
#define BROOK_FROM_C(name) BROOK_OF_ONE(name, Real, ::name(x))

BROOK_FROM_C(sin) BROOK_FROM_C(cos) BROOK_FROM_C(tan) BROOK_FROM_C(asin) BROOK_FROM_C(acos) BROOK_FROM_C(atan)
BROOK_FROM_C(sinh) BROOK_FROM_C(cosh) BROOK_FROM_C(tanh) BROOK_FROM_C(sqrt) BROOK_FROM_C(rsqrt)
BROOK_FROM_C(exp) BROOK_FROM_C(exp2) BROOK_FROM_C(log) BROOK_FROM_C(log2) BROOK_FROM_C(log10)
BROOK_FROM_C(floor) BROOK_FROM_C(ceil) BROOK_FROM_C(round) BROOK_FROM_C(isnan) BROOK_FROM_C(isinf)
BROOK_OF_ONE(abs, Common, T(x > 0 ? x : 0 - x))
BROOK_OF_ONE(sign, Common, T((x > 0) - (x < 0)))
BROOK_OF_ONE(frac, Real, x - ::floor(x))
BROOK_OF_ONE(saturate, Real, ::min(::max(x, T(0)), T(1)))
BROOK_OF_TWO(min, Common, ::min(x, y))
BROOK_OF_TWO(max, Common, ::max(x, y))
BROOK_OF_TWO(pow, Real, ::pow(x, y))
BROOK_OF_TWO(fmod, Real, ::fmod(x, y))
BROOK_OF_TWO(atan2, Real, ::atan2(x, y))
BROOK_OF_TWO(step, Real, T(y >= x))
BROOK_OF_THREE(clamp, Common, ::min(::max(x, y), z))
BROOK_OF_THREE(lerp, Real, x + z * (y - x))

// `?:` for a vector of conditions.
template <class A, class B, class C, BROOK_IF(width_of<A, B, C> > 0)>
BROOK_FUNCTION auto select(const A& condition, const B& yes, const C& no) {
    return each([](bool chosen, Common<B, C> x, Common<B, C> y) { return chosen ? x : y; }, condition, yes, no);
}

template <class A, class B, BROOK_IF(width_of<A, B> > 0)> BROOK_FUNCTION auto dot(const A& a, const B& b) {
    auto sum = component(a, 0) * component(b, 0);
#pragma unroll
    for (int i = 1; i < width_of<A, B>; ++i) sum += component(a, i) * component(b, i);
    return sum;
}

template <class T> BROOK_FUNCTION Vector<T, 3> cross(const Vector<T, 3>& a, const Vector<T, 3>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class A, BROOK_IF(width_of<A> > 0)> BROOK_FUNCTION auto length(const A& a) { return sqrt(dot(a, a)); }
template <class A, BROOK_IF(width_of<A> > 0)> BROOK_FUNCTION auto normalize(const A& a) { return a / length(a); }
template <class A, BROOK_IF(width_of<A> > 0)> BROOK_FUNCTION bool any(const A& a) { return dot(a != 0, 1) > 0; }
template <class A, BROOK_IF(width_of<A> > 0)> BROOK_FUNCTION bool all(const A& a) { return dot(a == 0, 1) == 0; }

template <class A, class B, BROOK_IF(width_of<A, B> > 0)> BROOK_FUNCTION auto distance(const A& a, const B& b) {
    return length(a - b);
}

}  // namespace brook
