// Handles that differ between lanes, resource views, and the ways in which a kernel can misuse a texture.
#include <cstdio>
#include <string>

__global__ void sample(const cudaTextureObject_t* textures, float* out) {
  if (threadIdx.x != 2) out[threadIdx.x] = tex2D<float>(textures[threadIdx.x % 3], 0.5f, 0.5f);
}
__global__ void read(cudaTextureObject_t texture, float* out) { *out = tex2D<float>(texture, 0.5f, 0.5f); }
__global__ void slope(cudaTextureObject_t texture, float* out) {
  *out = tex2DGrad<float>(texture, 0, 0, {1, 0}, {0, 1});
}
__global__ void layer(cudaTextureObject_t texture, unsigned* out) { *out = tex2DLayered<unsigned>(texture, 0, 0, 0); }
__global__ void write(cudaSurfaceObject_t surface, int x, int y) { surf2Dwrite(1.0f, surface, x, y); }
__global__ void classify(const unsigned long long* handles, int* out) {
  asm("{ .reg .pred t, s; istypep.texref t, %1; istypep.surfref s, %1; selp.u32 %0, 1, 0, t; @s add.u32 %0, %0, 2; }"
      : "=r"(out[threadIdx.x])
      : "l"(handles[threadIdx.x]));
}
__global__ void scribble(unsigned* words, int first, unsigned value) { words[first + threadIdx.x] = value; }

cudaResourceDesc array_of(const float* values, size_t layers = 0) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  cudaMemcpy3DParms copy = {};
  cudaMalloc3DArray(&copy.dstArray, &format, {1, 1, layers}, layers ? cudaArrayLayered : cudaArraySurfaceLoadStore);
  copy.srcPtr = {(void*)values, sizeof(float), 1, 1};
  copy.extent = {1, 1, layers ? layers : 1};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  resource.res.array.array = copy.dstArray;
  return resource;
}

cudaTextureObject_t texture_of(cudaResourceDesc resource, cudaResourceViewDesc* view = nullptr, int anisotropy = 0) {
  cudaTextureDesc sampler = {};
  sampler.maxAnisotropy = anisotropy;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampler, view);
  return texture;
}

int main(int, char** arguments) {
  const std::string test = arguments[1];
  const float values[] = {1, 2, 3};
  float* out;
  cudaMallocManaged(&out, 1024);
  cudaResourceDesc resource = array_of(values);
  cudaTextureObject_t texture = texture_of(resource);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &resource);

  if (test == "lanes") {
    cudaTextureObject_t* textures = (cudaTextureObject_t*)(out + 64);
    for (int index = 0; index < 3; index++) textures[index] = texture_of(array_of(values + index));
    out[2] = -1;
    sample<<<1, 6>>>(textures, out);
    cudaDeviceSynchronize();
    for (int lane = 0; lane < 6; lane++) printf("%g ", out[lane]);
  } else if (test == "kinds") {
    const unsigned long long handles[] = {texture, surface, 0, (unsigned long long)out, texture + 1, ~7ull};
    cudaMemcpy(out + 64, handles, sizeof handles, cudaMemcpyDefault);
    classify<<<1, 6>>>((unsigned long long*)(out + 64), (int*)out);
    cudaDeviceSynchronize();
    for (int lane = 0; lane < 6; lane++) printf("%d ", ((int*)out)[lane]);
  } else if (test == "view") {
    cudaResourceViewDesc view = {cudaResViewFormatUnsignedInt1, 1, 1, 3, 0, 0, 1, 2};
    layer<<<1, 1>>>(texture_of(array_of(values, 3), &view), (unsigned*)out);
    cudaDeviceSynchronize();
    printf("%x ", *(unsigned*)out);
  } else if (test == "destroyed-after-launch") {
    read<<<4096, 256>>>(texture, out);
    cudaDestroyTextureObject(texture);
  } else if (test == "destroyed") {
    cudaDestroyTextureObject(texture);
    read<<<1, 1>>>(texture, out);
  } else if (test == "null" || test == "pointer") {
    read<<<1, 1>>>(test == "null" ? 0 : (cudaTextureObject_t)out, out);
  } else if (test == "overwritten") {
    scribble<<<1, 48>>>((unsigned*)texture, 4, 0x7fffffff);
    read<<<1, 1>>>(texture, out);
  } else if (test == "anisotropic") {
    slope<<<1, 1>>>(texture_of(resource, nullptr, 8), out);
  } else {
    write<<<1, 1>>>(surface, test == "misaligned" ? 1 : 0, test == "outside" ? 1 : 0);
  }
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
