/* Device functions and library types that were removed. */
#pragma once
#pragma GCC system_header

/* The old warp functions act on whichever lanes are active. The host pass still has NVIDIA's declarations. */
#if defined(WARPGLASS_OLD_SHUFFLES) && defined(__CUDA_ARCH__)
#define WARPGLASS_OLD_SHUFFLE(name, Lane)                                                 \
    template <class T>                                                                    \
    static __device__ __forceinline__ auto name(T value, Lane lane, int width = warpSize) \
        -> decltype(name##_sync(0u, value, lane, width)) {                                \
        return name##_sync(__activemask(), value, lane, width);                           \
    }
WARPGLASS_OLD_SHUFFLE(__shfl, int)
WARPGLASS_OLD_SHUFFLE(__shfl_up, unsigned int)
WARPGLASS_OLD_SHUFFLE(__shfl_down, unsigned int)
WARPGLASS_OLD_SHUFFLE(__shfl_xor, int)
#undef WARPGLASS_OLD_SHUFFLE
#endif

#ifdef WARPGLASS_OLD_VOTES
#define __any(...) __any_sync(__activemask(), __VA_ARGS__)
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)
#define __ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)
#endif

#ifdef WARPGLASS_OLD_DEVICE_SYNCHRONIZE
static __host__ __device__ __forceinline__ cudaError_t warpglassDeviceSynchronize() {
#ifdef __CUDA_ARCH__
    return __cudaDeviceSynchronizeDeprecationAvoidance();
#else
    return cudaDeviceSynchronize();
#endif
}
#define cudaDeviceSynchronize warpglassDeviceSynchronize
#endif

#ifdef WARPGLASS_OLD_THRUST_FUNCTORS
#include <thrust/functional.h>

namespace thrust {
template <class Argument, class Result>
struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};

template <class First, class Second, class Result>
struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};

template <class T = void>
struct identity {
    __host__ __device__ T operator()(const T &value) const { return value; }
};

template <>
struct identity<void> : ::cuda::std::identity {};
}  // namespace thrust
#endif

#ifdef WARPGLASS_OLD_CUB_FUNCTORS
#include <cuda/functional>
#include <cuda/ptx>

namespace cub {
using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
using Equality = ::cuda::std::equal_to<>;
static __device__ __forceinline__ unsigned int LaneId() { return ::cuda::ptx::get_sreg_laneid(); }
}  // namespace cub
#endif

/* Tells the runtime that this is old code, which may name a variable by a string. That shows only when it runs. */
static __device__ __attribute__((used)) char warpglass_old_code;
