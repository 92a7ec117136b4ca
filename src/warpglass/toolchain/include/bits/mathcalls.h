/* Stands in front of glibc's header, which <math.h> includes once for each floating-point type.

   From version 2.42, glibc declares rsqrt and rsqrtf as noexcept, which contradicts CUDA 13.0's declarations. In CUDA
   sources we turn those into harmless repeats of cbrt's, so that CUDA's own rsqrt serves host and device as before. */
#pragma GCC system_header

#ifdef __CUDACC__
#pragma push_macro("rsqrt")
#undef rsqrt
#define rsqrt cbrt
#include_next <bits/mathcalls.h>
#pragma pop_macro("rsqrt")
#else
#include_next <bits/mathcalls.h>
#endif
