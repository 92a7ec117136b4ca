// Brook's short vectors. Operators act on each component, and a scalar stands for a vector of copies of itself.
// Templates are constrained rather than left to fail inside, so that a mistake is reported on the user's line.
#pragma once
#include <type_traits>

#define BROOK_FUNCTION __device__ __forceinline__
#define BROOK_IF(...) std::enable_if_t<(__VA_ARGS__), int> = 0

namespace brook {

template <class T, int N> struct Vector;

// How many components a type has: 1 for a number, and 0 if it is neither a number nor a vector.
template <class T> struct Traits {
    static constexpr int width = std::is_arithmetic_v<T>;
    using Scalar = T;
};
template <class T, int N> struct Traits<Vector<T, N>> {
    static constexpr int width = N;
    using Scalar = T;
};

// The width of an operation on these types, or 0 if they do not go together.
template <int N, class... A> constexpr bool fit = ((Traits<A>::width == N || Traits<A>::width == 1) && ...);
template <class... A>
constexpr int width_of = fit<1, A...> ? 1 : fit<2, A...> ? 2 : fit<3, A...> ? 3 : fit<4, A...> ? 4 : 0;

template <class A> BROOK_FUNCTION auto component(const A& value, int i) {
    if constexpr (Traits<A>::width == 1) return value;
    else return value[i];
}

template <class F, class... A> BROOK_FUNCTION auto each(F function, const A&... values) {
    if constexpr (width_of<A...> == 1) {
        return function(values...);
    } else {
        Vector<decltype(function(component(values, 0)...)), width_of<A...>> result;
#pragma unroll
        for (int i = 0; i < width_of<A...>; ++i) result[i] = function(component(values, i)...);
        return result;
    }
}

template <class T, int N> struct Components;
template <class T> struct alignas(2 * sizeof(T)) Components<T, 2> { T x, y; };
template <class T> struct Components<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) Components<T, 4> { T x, y, z, w; };

// A swizzle that is being assigned to, as in `v.xz += 1`.
template <class T, int N, int... I> struct Mask {
    using Value = Vector<T, sizeof...(I)>;
    Vector<T, N>& target;

    BROOK_FUNCTION Value operator=(Value value) {
        int i = 0;
        ((target[I] = value[i++]), ...);
        return value;
    }
    BROOK_FUNCTION Value read() const { return Value(target[I]...); }
};

template <class T, int N> struct Vector : Components<T, N> {
    Vector() = default;

    template <class A, BROOK_IF(fit<N, A>)> BROOK_FUNCTION Vector(const A& value) {
#pragma unroll
        for (int i = 0; i < N; ++i) (*this)[i] = T(component(value, i));
    }

    // From parts, as in float4(v.xyz, 1).
    template <class... A,
              BROOK_IF(sizeof...(A) > 1 && ((Traits<A>::width > 0) && ...) && (Traits<A>::width + ... + 0) == N)>
    BROOK_FUNCTION Vector(const A&... parts) {
        int next = 0;
        (append(parts, next), ...);
    }

    BROOK_FUNCTION T& operator[](int i) {
        if constexpr (N > 3) if (i == 3) return this->w;
        if constexpr (N > 2) if (i == 2) return this->z;
        return i == 0 ? this->x : this->y;
    }
    BROOK_FUNCTION T operator[](int i) const { return const_cast<Vector&>(*this)[i]; }

    template <int... I, BROOK_IF(((I < N) && ...))> BROOK_FUNCTION Vector<T, sizeof...(I)> swizzle() const {
        return Vector<T, sizeof...(I)>((*this)[I]...);
    }
    template <int... I, BROOK_IF(((I < N) && ...))> BROOK_FUNCTION Mask<T, N, I...> mask() & { return {*this}; }

private:
    template <class A> BROOK_FUNCTION void append(const A& part, int& next) {
#pragma unroll
        for (int i = 0; i < Traits<A>::width; ++i) (*this)[next++] = T(component(part, i));
    }
};

#define BROOK_VECTORS(T) using T##2 = Vector<T, 2>; using T##3 = Vector<T, 3>; using T##4 = Vector<T, 4>;
BROOK_VECTORS(float) BROOK_VECTORS(double) BROOK_VECTORS(int) BROOK_VECTORS(uint) BROOK_VECTORS(bool)

#define BROOK_UNARY(op)                                                                          \
    template <class A, BROOK_IF(width_of<A> > 1)> BROOK_FUNCTION auto operator op(const A& a) {  \
        return each([](auto x) { return op x; }, a);                                             \
    }
BROOK_UNARY(+) BROOK_UNARY(-) BROOK_UNARY(!)

#define BROOK_BINARY(op, condition)                                                              \
    template <class A, class B, BROOK_IF(width_of<A, B> > 1 && condition)>                       \
    BROOK_FUNCTION auto operator op(const A& a, const B& b) {                                    \
        return each([](auto x, auto y) { return x op y; }, a, b);                                \
    }
BROOK_BINARY(<, true) BROOK_BINARY(<=, true) BROOK_BINARY(>, true) BROOK_BINARY(>=, true)
BROOK_BINARY(==, true) BROOK_BINARY(!=, true) BROOK_BINARY(&&, true) BROOK_BINARY(||, true)

#define BROOK_ARITHMETIC(op, condition)                                                          \
    BROOK_BINARY(op, condition)                                                                  \
    template <class A, int N, class B, BROOK_IF(fit<N, B> && condition)>                         \
    BROOK_FUNCTION Vector<A, N>& operator op##=(Vector<A, N>& a, const B& b) {                   \
        return a = a op b;                                                                       \
    }                                                                                            \
    template <class A, int N, int... I, class B, BROOK_IF(fit<sizeof...(I), B> && condition)>    \
    BROOK_FUNCTION auto operator op##=(Mask<A, N, I...> a, const B& b) {                         \
        return a = a.read() op b;                                                                \
    }
template <class... A> constexpr bool whole = (std::is_integral_v<typename Traits<A>::Scalar> && ...);
#define BROOK_WHOLE (whole<A, B>)
BROOK_ARITHMETIC(+, true) BROOK_ARITHMETIC(-, true) BROOK_ARITHMETIC(*, true) BROOK_ARITHMETIC(/, true)
BROOK_ARITHMETIC(%, BROOK_WHOLE) BROOK_ARITHMETIC(&, BROOK_WHOLE) BROOK_ARITHMETIC(|, BROOK_WHOLE)
BROOK_ARITHMETIC(^, BROOK_WHOLE) BROOK_ARITHMETIC(<<, BROOK_WHOLE) BROOK_ARITHMETIC(>>, BROOK_WHOLE)

}  // namespace brook
