// Arrays, their copies, and texture and surface objects through the runtime API: results and error codes.
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

const cudaChannelFormatKind Float = cudaChannelFormatKindFloat, Signed = cudaChannelFormatKindSigned,
                            Unsigned = cudaChannelFormatKindUnsigned;
const cudaMemcpyKind In = cudaMemcpyHostToDevice, Out = cudaMemcpyDeviceToHost, Across = cudaMemcpyDeviceToDevice;
const cudaChannelFormatDesc f32 = {32, 0, 0, 0, Float}, u8 = {8, 0, 0, 0, Unsigned}, s32 = {32, 0, 0, 0, Signed};
unsigned char host[4096];
char* device;

void describe(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  cudaArrayGetInfo(&format, &extent, &flags, array);
  printf("  %d %d %d %d kind %d, %zu x %zu x %zu, flags %u\n", format.x, format.y, format.z, format.w, format.f,
         extent.width, extent.height, extent.depth, flags);
}

cudaError_t allocate(cudaChannelFormatDesc format, size_t width, size_t height, size_t depth, unsigned flags = 0) {
  cudaArray_t array = nullptr;
  cudaError_t error = cudaMalloc3DArray(&array, &format, {width, height, depth}, flags);
  if (!error && array) describe(array), cudaFreeArray(array);
  return error;
}

cudaError_t mipmap(size_t width, size_t height, size_t depth, unsigned levels, unsigned level, unsigned flags = 0) {
  cudaMipmappedArray_t whole;
  cudaArray_t array;
  if (cudaError_t error = cudaMallocMipmappedArray(&whole, &f32, {width, height, depth}, levels, flags)) return error;
  cudaError_t error = cudaGetMipmappedArrayLevel(&array, whole, level);
  if (error) printf("  no such level\n");
  else describe(array);
  cudaFreeMipmappedArray(whole);
  return error;
}

void allocation() {
  SHOW(allocate(f32, 8, 0, 0));
  SHOW(allocate(f32, 0, 0, 0));
  SHOW(allocate(f32, 0, 4, 0));
  SHOW(allocate(f32, 8, 0, 4));
  SHOW(allocate(f32, 8, 0, 4, cudaArrayLayered));
  SHOW(allocate(f32, 8, 4, 0, cudaArrayLayered));
  SHOW(allocate(f32, 8, 8, 6, cudaArrayCubemap));
  SHOW(allocate(f32, 8, 4, 6, cudaArrayCubemap));
  SHOW(allocate(f32, 8, 8, 12, cudaArrayCubemap));
  SHOW(allocate(f32, 8, 8, 13, cudaArrayCubemap | cudaArrayLayered));
  SHOW(allocate(f32, 8, 8, 2, cudaArrayTextureGather));
  SHOW(allocate(f32, 8, 8, 0, 0x4000));
  SHOW(allocate(u8, 131072, 0, 0));
  SHOW(allocate(u8, 131073, 0, 0));
  SHOW(allocate(u8, 32769, 0, 0, cudaArraySurfaceLoadStore));
  SHOW(allocate(u8, 2, 65537, 0));
  SHOW(allocate(u8, 2, 2, 16385));
  SHOW(allocate(u8, 2, 2, 32769));
  SHOW(allocate(u8, 2, 2, 2049, cudaArrayLayered));
  SHOW(allocate({32, 32, 32, 0, Float}, 8, 8, 0));
  SHOW(allocate({8, 0, 0, 0, Float}, 8, 8, 0));
  SHOW(allocate({16, 16, 0, 0, Float}, 8, 8, 0));
  SHOW(allocate({8, 16, 0, 0, Signed}, 8, 8, 0));
  SHOW(allocate({64, 0, 0, 0, Float}, 8, 8, 0));
  SHOW(allocate({0, 0, 0, 0, cudaChannelFormatKindNone}, 8, 8, 0));
  SHOW(allocate({8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2}, 8, 8, 0));
  SHOW(mipmap(16, 4, 0, 5, 3));
  SHOW(mipmap(16, 4, 0, 9, 4));
  SHOW(mipmap(16, 4, 0, 9, 5));
  SHOW(mipmap(16, 4, 0, 0, 0));
  SHOW(mipmap(16, 4, 6, 3, 2));
  SHOW(mipmap(16, 0, 6, 3, 2, cudaArrayLayered));
  cudaArray_t array;
  cudaChannelFormatDesc format;
  SHOW(cudaMallocArray(nullptr, &f32, 8));
  SHOW(cudaMallocArray(&array, nullptr, 8));
  SHOW(cudaMallocArray(&array, &f32, 0));
  SHOW(cudaMallocArray(&array, &f32, 8, 8, cudaArrayLayered));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaFreeMipmappedArray(nullptr));
  SHOW(cudaGetChannelDesc(&format, nullptr));
  SHOW(cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
  SHOW(cudaGetMipmappedArrayLevel(&array, nullptr, 0));
}

void dump(cudaArray_t array) {
  unsigned char bytes[32];
  cudaMemcpy2DFromArray(bytes, 8, array, 0, 0, 8, 4, Out);
  for (unsigned char byte : bytes) printf(" %d", byte);
  printf("\n");
}

cudaError_t copy3d(cudaArray_t array, cudaPos at, cudaExtent extent, size_t pitch, cudaMemcpyKind kind = In) {
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {host, pitch, pitch, 4};
  copy.srcPos = {2, 1, 0};
  copy.dstArray = array;
  copy.dstPos = at;
  copy.extent = extent;
  copy.kind = kind;
  return cudaMemcpy3D(&copy);
}

void copies() {
  cudaChannelFormatDesc u16 = {16, 0, 0, 0, Unsigned};
  cudaArray_t a, b;
  cudaMallocArray(&a, &u16, 4, 4);
  cudaMallocArray(&b, &u8, 8, 4);
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 32, In)), dump(a);
  SHOW(cudaMemcpyToArray(a, 6, 0, host + 100, 14, In)), dump(a);
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 34, In));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 0, In));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 32, Out));
  SHOW(cudaMemcpyToArray(nullptr, 0, 0, host, 32, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 8, 4, cudaMemcpyDefault)), dump(a);
  SHOW(cudaMemcpy2DToArray(a, 2, 1, device, 16, 4, 2, Across)), dump(a);
  SHOW(cudaMemcpy2DToArray(a, 2, 0, host, 16, 8, 4, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 1, host, 16, 8, 4, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 4, 8, 4, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 8, 0, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 8, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, nullptr, 8, 8, 4, In));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 8, 8, 4, In));
  SHOW(cudaMemcpy2DFromArray(host, 8, a, 0, 0, 8, 4, In));
  SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 8, 4, Across)), dump(b);
  SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 8, 4, In));
  SHOW(cudaMemcpyArrayToArray(b, 2, 0, a, 4, 1, 18, Across)), dump(b);
  SHOW(cudaMemcpyFromArray(device, a, 2, 1, 20, Across));
  SHOW(cudaMemcpy2DToArrayAsync(b, 0, 0, device, 8, 8, 4, Across)), dump(b);
  SHOW(copy3d(a, {1, 1, 0}, {2, 3, 1}, 16)), dump(a);
  SHOW(copy3d(a, {1, 1, 0}, {4, 3, 1}, 16));
  SHOW(copy3d(a, {0, 0, 0}, {4, 2, 2}, 16));
  SHOW(copy3d(a, {0, 0, 0}, {4, 2, 0}, 16));
  SHOW(copy3d(a, {0, 0, 0}, {4, 2, 1}, 4));
  SHOW(copy3d(a, {0, 0, 0}, {4, 2, 1}, 16, Out));
  SHOW(cudaMemcpy2DToArray(a, 1, 0, host, 8, 2, 1, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 3, 1, In));
}

cudaResourceDesc over(cudaChannelFormatDesc format, unsigned flags = 0) {
  cudaResourceDesc resource = {};
  cudaMallocArray(&resource.res.array.array, &format, 8, 8, flags);
  return resource;
}

cudaResourceDesc linear(void* address, size_t bytes, cudaChannelFormatDesc format = f32) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {address, format, bytes};
  return resource;
}

cudaResourceDesc pitched(void* address, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {address, f32, width, height, pitch};
  return resource;
}

cudaError_t texture_of(cudaResourceDesc resource, int filter = 0, int read = 0, int mode = 0, int normalized = 0) {
  cudaTextureDesc sampler = {}, again;
  sampler.filterMode = (cudaTextureFilterMode)filter;
  sampler.readMode = (cudaTextureReadMode)read;
  sampler.addressMode[0] = (cudaTextureAddressMode)mode;
  sampler.normalizedCoords = normalized;
  cudaTextureObject_t object;
  if (cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampler, nullptr)) return error;
  cudaResourceDesc found;
  cudaGetTextureObjectResourceDesc(&found, object);
  cudaGetTextureObjectTextureDesc(&again, object);
  printf("  type %d, same %d, filter %d, read %d, mode %d, normalized %d\n", found.resType,
         found.res.linear.devPtr == resource.res.linear.devPtr, again.filterMode, again.readMode, again.addressMode[0],
         again.normalizedCoords);
  return cudaDestroyTextureObject(object);
}

cudaError_t surface_of(cudaResourceDesc resource) {
  cudaSurfaceObject_t object;
  cudaError_t error = cudaCreateSurfaceObject(&object, &resource);
  return error ? error : cudaDestroySurfaceObject(object);
}

void objects() {
  SHOW(texture_of(over(f32), 1, 0, 2, 1));
  SHOW(texture_of(over(f32), 0, 1));
  SHOW(texture_of(over({16, 0, 0, 0, Float}), 0, 1));
  SHOW(texture_of(over(u8), 1, 0));
  SHOW(texture_of(over(u8), 1, 1));
  SHOW(texture_of(over(u8), 0, 0));
  SHOW(texture_of(over(s32), 0, 1));
  SHOW(texture_of(over(s32), 1, 0));
  SHOW(texture_of(over(f32), 5));
  SHOW(texture_of(over(f32), 0, 0, 7));
  SHOW(texture_of({}));
  SHOW(texture_of({(cudaResourceType)9}));
  SHOW(texture_of(linear(device, 4096)));
  SHOW(texture_of(linear(device, 4096), 1, 0, 0, 1));
  SHOW(texture_of(linear(device + 4, 64)));
  SHOW(texture_of(linear(device + 256, 64)));
  SHOW(texture_of(linear(device + 512, 64)));
  SHOW(texture_of(linear(device, 0)));
  SHOW(texture_of(linear(device, 6)));
  SHOW(texture_of(linear(device, 1 << 24)));
  SHOW(texture_of(linear(device, 1ull << 33)));
  SHOW(texture_of(linear(nullptr, 64)));
  SHOW(texture_of(linear(device, 96, {32, 32, 32, 0, Float})));
  SHOW(texture_of(pitched(device, 8, 8, 32)));
  SHOW(texture_of(pitched(device, 8, 8, 48)));
  SHOW(texture_of(pitched(device, 16, 8, 32)));
  SHOW(texture_of(pitched(device + 32, 8, 8, 32)));
  SHOW(surface_of(over(f32, cudaArraySurfaceLoadStore)));
  SHOW(surface_of(over(f32)));
  SHOW(surface_of(linear(device, 64)));
  SHOW(surface_of({}));
  cudaResourceDesc resource = over(f32);
  cudaTextureDesc sampler = {};
  cudaTextureObject_t object;
  cudaResourceViewDesc view;
  SHOW(cudaCreateTextureObject(nullptr, &resource, &sampler, nullptr));
  SHOW(cudaCreateTextureObject(&object, nullptr, &sampler, nullptr));
  SHOW(cudaCreateTextureObject(&object, &resource, nullptr, nullptr));
  SHOW(cudaCreateTextureObject(&object, &resource, &sampler, nullptr));
  SHOW(cudaGetTextureObjectResourceViewDesc(&view, object));
  SHOW(cudaDestroyTextureObject(object));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroySurfaceObject(0));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, 0));
  SHOW(cudaDestroyTextureObject(object));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  for (int index = 0; index < 4096; index++) host[index] = index;
  cudaMalloc(&device, 4096);
  cudaMemcpy(device, host + 200, 2048, In);
  allocation();
  copies();
  objects();
}
