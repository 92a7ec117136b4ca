// Texture and surface references, as programs before CUDA 12 used them.
#include <cstdio>

texture<int> numbers;
texture<float, 2> image;
texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> colours;
texture<float, 3> volume;
texture<float, 1> neverRead;
surface<void, 2> canvas;

__device__ float through(texture<float, 2> reference, float x) { return tex2D(reference, x, 0.5f); }

__global__ void fetch(float* out) { out[threadIdx.x] = tex1Dfetch(numbers, threadIdx.x); }
__global__ void paint() { surf2Dwrite(10.0f * threadIdx.x, canvas, 4 * threadIdx.x, 0); }
__global__ void readBack(float* out) { out[threadIdx.x] = surf2Dread<float>(canvas, 4 * threadIdx.x, 0); }
__global__ void sample(float* out) { out[threadIdx.x] = through(image, threadIdx.x + 0.75f); }
__global__ void gather(float* out) { *(float4*)out = tex2Dgather(image, 1.0f, 0.5f); }
__global__ void shade(float* out) { *(float4*)out = tex2D(colours, 1.5f, 0.5f); }
__global__ void probe(float* out) { out[threadIdx.x] = tex3D(volume, 0, 0, threadIdx.x); }

float* out;

void show(const char* name, int count = 4) {
  float values[8];
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  printf("%s", name);
  for (int index = 0; index < count; index++) printf(" %g", values[index]);
  printf(" %s\n", cudaGetErrorName(cudaGetLastError()));
}

int main() {
  const int host[] = {1, 2, 3, 4, 5, 6, 7, 8};
  int* memory;
  cudaMalloc(&out, 8 * sizeof(float));
  cudaMalloc(&memory, sizeof host);
  cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);

  cudaBindTexture(0, neverRead, memory);
  cudaBindTexture(0, numbers, memory, 3 * sizeof(int));
  fetch<<<1, 4>>>(out);
  cudaBindTexture(0, numbers, memory + 4);
  fetch<<<1, 4>>>(out + 4);
  cudaUnbindTexture(numbers);
  show("rebound", 8);

  cudaArray* array;
  cudaMallocArray(&array, &image.channelDesc, 4, 1, cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(canvas, array);
  paint<<<1, 4>>>();
  readBack<<<1, 4>>>(out);
  show("surface");

  cudaBindTextureToArray(image, array);
  sample<<<1, 4>>>(out);
  show("point");
  image.filterMode = cudaFilterModeLinear;
  sample<<<1, 4>>>(out);
  show("linear");
  gather<<<1, 1>>>(out);
  show("gather");

  const unsigned char bytes[] = {0, 0, 0, 0, 255, 0, 51, 102};
  cudaMemcpy(memory, bytes, sizeof bytes, cudaMemcpyHostToDevice);
  const textureReference* named;
  cudaGetTextureReference(&named, "colours");
  cudaBindTexture2D(0, named, memory, &colours.channelDesc, 2, 1, 32);
  shade<<<1, 1>>>(out);
  show("pitched");

  float slices[] = {5, 6, 7};
  cudaMemcpy3DParms copy = {0};
  copy.extent = make_cudaExtent(1, 1, 3);
  cudaMalloc3DArray(&copy.dstArray, &volume.channelDesc, copy.extent);
  copy.srcPtr = make_cudaPitchedPtr(slices, sizeof(float), 1, 1);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaBindTextureToArray(volume, copy.dstArray, volume.channelDesc);
  probe<<<1, 4>>>(out);
  show("volume");

  textureReference stranger = {};
  printf("%s\n", cudaGetErrorName(cudaBindTextureToArray(stranger, array)));
  probe<<<1, 2000>>>(out);  // fails, and nobody asks
}
