// Texture and surface references, which CUDA 12 removed. nvcc still compiles variables of types that carry its
// attributes, and its handler for texture objects takes them too.
#ifndef WARPGLASS_TEXTURE_REFERENCES_H
#define WARPGLASS_TEXTURE_REFERENCES_H

#include <limits.h>

// capi/runtime/texture_references.py mirrors this.
struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned int maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias;
  float minMipmapLevelClamp;
  float maxMipmapLevelClamp;
  int disableTrilinearOptimization;
};

struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};

#ifdef __cplusplus
#define WARPGLASS_DEFAULT(value) = value
extern "C" {
#else
#define WARPGLASS_DEFAULT(value)
#endif

cudaError_t cudaBindTexture(size_t* offset, const struct textureReference* reference, const void* address,
                            const struct cudaChannelFormatDesc* format, size_t size WARPGLASS_DEFAULT(UINT_MAX));
cudaError_t cudaBindTexture2D(size_t* offset, const struct textureReference* reference, const void* address,
                              const struct cudaChannelFormatDesc* format, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference* reference, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc* format);
cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference* reference, cudaMipmappedArray_const_t mipmap,
                                            const struct cudaChannelFormatDesc* format);
cudaError_t cudaUnbindTexture(const struct textureReference* reference);
cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const struct textureReference* reference);
cudaError_t cudaGetTextureReference(const struct textureReference** reference, const void* symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference* reference, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc* format);
cudaError_t cudaGetSurfaceReference(const struct surfaceReference** reference, const void* symbol);

#undef WARPGLASS_DEFAULT

#ifdef __cplusplus
}

#ifdef __CUDACC__
#define WARPGLASS_BUILTIN(kind) __attribute__((device_builtin_##kind##_type))
#else
#define WARPGLASS_BUILTIN(kind)
#endif

template <class T, int dim = cudaTextureType1D, cudaTextureReadMode mode = cudaReadModeElementType>
struct WARPGLASS_BUILTIN(texture) texture : textureReference {
  __host__ texture(int isNormalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                   cudaTextureAddressMode addressing = cudaAddressModeClamp,
                   cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
      : textureReference() {
    normalized = isNormalized;
    filterMode = filter;
    addressMode[0] = addressMode[1] = addressMode[2] = addressing;
    channelDesc = format;
  }
};

template <class T, int dim = cudaSurfaceType1D>
struct WARPGLASS_BUILTIN(surface) surface : surfaceReference {
  __host__ surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) { channelDesc = format; }
};

#undef WARPGLASS_BUILTIN

// The older C++ forms, which take references where the C functions take pointers. An array knows its own format.

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* address,
                                   const cudaChannelFormatDesc& format, size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, address, &format, size);
}

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* address,
                                   size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, address, &reference.channelDesc, size);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* address,
                                     const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, address, &format, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* address,
                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, address, &reference.channelDesc, width, height, pitch);
}

inline cudaError_t cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = cudaChannelFormatDesc()) {
  return cudaBindTextureToArray(&reference, array, &format);
}

inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference& reference, cudaMipmappedArray_const_t mipmap,
                                                   const cudaChannelFormatDesc& format = cudaChannelFormatDesc()) {
  return cudaBindTextureToMipmappedArray(&reference, mipmap, &format);
}

inline cudaError_t cudaUnbindTexture(const textureReference& reference) { return cudaUnbindTexture(&reference); }

inline cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference& reference) {
  return cudaGetTextureAlignmentOffset(offset, &reference);
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = cudaChannelFormatDesc()) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}

#ifdef __CUDACC__

namespace warpglass {

// For each type of texel: the floats that it is normalised to, and the four values that a gather gives.
template <class T> struct Texel;

#define WARPGLASS_TEXEL(T, Floats, Four) \
  template <> struct Texel<T> { typedef Floats normalized; typedef Four gathered; };
#define WARPGLASS_TEXELS(scalar, stem)      \
  WARPGLASS_TEXEL(scalar, float, stem##4)   \
  WARPGLASS_TEXEL(stem##1, float1, stem##4) \
  WARPGLASS_TEXEL(stem##2, float2, stem##4) \
  WARPGLASS_TEXEL(stem##4, float4, stem##4)

WARPGLASS_TEXEL(char, float, char4)
WARPGLASS_TEXELS(signed char, char)
WARPGLASS_TEXELS(unsigned char, uchar)
WARPGLASS_TEXELS(short, short)
WARPGLASS_TEXELS(unsigned short, ushort)
WARPGLASS_TEXELS(int, int)
WARPGLASS_TEXELS(unsigned int, uint)
WARPGLASS_TEXELS(float, float)

template <class T, cudaTextureReadMode mode> struct Read {
  typedef T fetched;
  typedef typename Texel<T>::gathered gathered;
};

template <class T> struct Read<T, cudaReadModeNormalizedFloat> {
  typedef typename Texel<T>::normalized fetched;
  typedef float4 gathered;
};

}  // namespace warpglass

#ifdef __CUDA_ARCH__
#define WARPGLASS_HANDLER(...) __nv_tex_surf_handler(__VA_ARGS__)
#else
#define WARPGLASS_HANDLER(...)
#endif
#define WARPGLASS_LIST(...) __VA_ARGS__

#define WARPGLASS_READ(name, handler, geometry, Result, parameters, ...)                  \
  template <class T, cudaTextureReadMode mode>                                            \
  static __device__ __forceinline__ typename warpglass::Read<T, mode>::Result name(       \
      texture<T, cudaTextureType##geometry, mode> reference, WARPGLASS_LIST parameters) { \
    typename warpglass::Read<T, mode>::Result result;                                     \
    WARPGLASS_HANDLER(handler, &result, reference, __VA_ARGS__);                          \
    return result;                                                                        \
  }

// The plain fetch of a geometry, and the one that names a mipmap level.
#define WARPGLASS_FETCHES(geometry, parameters, ...)                                            \
  WARPGLASS_READ(tex##geometry, "__itex" #geometry, geometry, fetched, parameters, __VA_ARGS__) \
  WARPGLASS_READ(tex##geometry##Lod, "__itex" #geometry "Lod", geometry, fetched,               \
                 (WARPGLASS_LIST parameters, float level), __VA_ARGS__, level)

#define WARPGLASS_GRADIENT(geometry, Gradient, parameters, ...)                        \
  WARPGLASS_READ(tex##geometry##Grad, "__itex" #geometry "Grad_v2", geometry, fetched, \
                 (WARPGLASS_LIST parameters, Gradient dPdx, Gradient dPdy), __VA_ARGS__, &dPdx, &dPdy)

WARPGLASS_READ(tex1Dfetch, "__itex1Dfetch", 1D, fetched, (int x), x)
WARPGLASS_READ(tex2Dgather, "__itex2Dgather", 2D, gathered, (float x, float y, int channel = 0), x, y, channel)
WARPGLASS_FETCHES(1D, (float x), x)
WARPGLASS_FETCHES(2D, (float x, float y), x, y)
WARPGLASS_FETCHES(3D, (float x, float y, float z), x, y, z)
WARPGLASS_FETCHES(1DLayered, (float x, int layer), x, layer)
WARPGLASS_FETCHES(2DLayered, (float x, float y, int layer), x, y, layer)
WARPGLASS_FETCHES(Cubemap, (float x, float y, float z), x, y, z)
WARPGLASS_FETCHES(CubemapLayered, (float x, float y, float z, int layer), x, y, z, layer)
WARPGLASS_READ(tex1DGrad, "__itex1DGrad", 1D, fetched, (float x, float dPdx, float dPdy), x, dPdx, dPdy)
WARPGLASS_READ(tex1DLayeredGrad, "__itex1DLayeredGrad", 1DLayered, fetched,
               (float x, int layer, float dPdx, float dPdy), x, layer, dPdx, dPdy)
WARPGLASS_GRADIENT(2D, float2, (float x, float y), x, y)
WARPGLASS_GRADIENT(3D, float4, (float x, float y, float z), x, y, z)
WARPGLASS_GRADIENT(2DLayered, float2, (float x, float y, int layer), x, y, layer)
WARPGLASS_GRADIENT(Cubemap, float4, (float x, float y, float z), x, y, z)
WARPGLASS_GRADIENT(CubemapLayered, float4, (float x, float y, float z, int layer), x, y, z, layer)

#define WARPGLASS_SURFACE(geometry, parameters, ...)                                            \
  template <class T>                                                                            \
  static __device__ __forceinline__ void surf##geometry##read(                                  \
      T* result, surface<void, cudaSurfaceType##geometry> reference, WARPGLASS_LIST parameters, \
      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                                    \
    WARPGLASS_HANDLER("__isurf" #geometry "read", result, reference, __VA_ARGS__, mode);        \
  }                                                                                             \
  template <class T>                                                                            \
  static __device__ __forceinline__ T surf##geometry##read(                                     \
      surface<void, cudaSurfaceType##geometry> reference, WARPGLASS_LIST parameters,            \
      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                                    \
    T result;                                                                                   \
    WARPGLASS_HANDLER("__isurf" #geometry "read", &result, reference, __VA_ARGS__, mode);       \
    return result;                                                                              \
  }                                                                                             \
  template <class T>                                                                            \
  static __device__ __forceinline__ void surf##geometry##write(                                 \
      T value, surface<void, cudaSurfaceType##geometry> reference, WARPGLASS_LIST parameters,   \
      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                                    \
    WARPGLASS_HANDLER("__isurf" #geometry "write_v2", &value, reference, __VA_ARGS__, mode);    \
  }

WARPGLASS_SURFACE(1D, (int x), x)
WARPGLASS_SURFACE(2D, (int x, int y), x, y)
WARPGLASS_SURFACE(3D, (int x, int y, int z), x, y, z)
WARPGLASS_SURFACE(1DLayered, (int x, int layer), x, layer)
WARPGLASS_SURFACE(2DLayered, (int x, int y, int layer), x, y, layer)
WARPGLASS_SURFACE(Cubemap, (int x, int y, int face), x, y, face)
WARPGLASS_SURFACE(CubemapLayered, (int x, int y, int layerFace), x, y, layerFace)

#endif  // __CUDACC__
#endif  // __cplusplus
#endif
