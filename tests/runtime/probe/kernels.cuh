__global__ void __launch_bounds__(128) bounded(int* out) {
  __shared__ int fixed[256];
  extern __shared__ int sized[];
  fixed[threadIdx.x] = sized[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *out = fixed[blockDim.x - 1] + sized[1];
}

__global__ void mixed(char a, double b, short c, int* out) { *out = a + b + c; }
__global__ void nothing() {}
__global__ void say(int n) { printf("device %d\n", n); }

void launches() {
  int *out = on_device(1), amount = 1;
  void* args[] = {&out, &amount};
  CALL(cudaLaunchKernel((void*)add, 2, 3, args, 0, 0)); SHOW(read(out));
  CALL(cudaLaunchKernel((void*)nothing, 1, 1, nullptr, 0, 0));
  CALL(cudaLaunchKernel((void*)add, 1, 1, nullptr, 0, 0));
  CALL(cudaLaunchKernel((void*)nullptr, 1, 1, args, 0, 0));
  CALL(cudaLaunchKernel((void*)read, 1, 1, args, 0, 0));
  CALL(cudaLaunchKernel((void*)add, 0, 1, args, 0, 0));
  CALL(cudaLaunchKernel((void*)add, 1, 1025, args, 0, 0));
  LAUNCH(mixed<<<1, 1>>>(1, 20.0, 300, out)); SHOW(read(out));
  LAUNCH(bounded<<<1, 128, 512>>>(out)); SHOW(read(out));
  LAUNCH(bounded<<<1, 129, 1024>>>(out));
  LAUNCH(bounded<<<1, 128, 48 * 1024 - 1024>>>(out));
  LAUNCH(bounded<<<1, 128, 48 * 1024 - 1023>>>(out));
  CALL(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  LAUNCH(bounded<<<1, 128, 100000>>>(out));
  LAUNCH(bounded<<<1, 128, 100001>>>(out));
  CALL(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 1000));
  LAUNCH(bounded<<<1, 128, 100000>>>(out));
  LAUNCH(bounded<<<1, 128, 1001>>>(out));
  CALL(cudaLaunchCooperativeKernel((void*)add, 264, 1024, args));
  CALL(cudaLaunchCooperativeKernel((void*)add, 265, 1024, args));

  cudaLaunchConfig_t config = {2, 4, 0, new_stream(), nullptr, 0};
  CALL(cudaLaunchKernelEx(&config, add, out, 5));
}

void functions() {
  cudaFuncAttributes found;
  int blocks;
  size_t offset, size;
  auto show = [&] {
    printf("shared %zu const %zu local %zu threads %d ptx %d binary %d cache %d dynamic %d carveout %d\n",
           found.sharedSizeBytes, found.constSizeBytes, found.localSizeBytes, found.maxThreadsPerBlock,
           found.ptxVersion, found.binaryVersion, found.cacheModeCA, found.maxDynamicSharedSizeBytes,
           found.preferredShmemCarveout);
  };
  CALL(cudaFuncGetAttributes(&found, add)); show();
  CALL(cudaFuncGetAttributes(&found, bounded)); show(); SHOW(found.numRegs);
  CALL(cudaFuncGetAttributes(nullptr, add));
  CALL(cudaFuncGetAttributes(&found, (void*)nullptr));
  CALL(cudaFuncGetAttributes(&found, (void*)read));
  for (int bytes : {-1, 232448 - 1023, 232448 - 1024})
    CALL(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  for (int percent : {-2, 101, -1, 50})
    CALL(cudaFuncSetAttribute(bounded, cudaFuncAttributePreferredSharedMemoryCarveout, percent));
  CALL(cudaFuncSetAttribute(bounded, (cudaFuncAttribute)1, 1));
  CALL(cudaFuncGetAttributes(&found, bounded)); show();
  CALL(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferShared));
  CALL(cudaFuncSetCacheConfig(nothing, (cudaFuncCache)9));
  const char* name;
  CALL(cudaFuncGetName(&name, (void*)mixed)); puts(name);
  CALL(cudaFuncGetParamInfo((void*)mixed, 2, &offset, &size)); SHOW(offset); SHOW(size);
  CALL(cudaFuncGetParamInfo((void*)mixed, 4, &offset, &size));
  for (int threads : {0, -1, 1, 96, 1024, 1025}) {
    blocks = -1;
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, threads, 0)); SHOW(blocks);
  }
  for (int bytes : {20000, 49152, 49153}) {
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 64, bytes)); SHOW(blocks);
  }
  for (int bytes : {0, 10000, 100000, 200000}) {
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 64, bytes)); SHOW(blocks);
  }
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0)); SHOW(blocks);
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, add, 64, 0, 9));
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, add, 64, 0));
  int grid;
  CALL(cudaOccupancyMaxPotentialBlockSize(&grid, &blocks, add)); SHOW(grid); SHOW(blocks);
  for (int count : {1, 8, 32, 33}) {
    size = 0;
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, add, count, 64)); SHOW(size);
  }
}

// Where the device's text falls among the host's shows which calls flush it.
void printing() {
  int *device = on_device(2), host;
  cudaEvent_t event = new_event();
  cudaStream_t stream = new_stream();
  int n = 0;
#define AFTER(...) (say<<<1, 1, 0, stream>>>(++n), __VA_ARGS__, puts(#__VA_ARGS__), cudaDeviceSynchronize())
  AFTER(cudaGetLastError());
  AFTER(cudaStreamSynchronize(stream));
  AFTER(cudaEventRecord(event), cudaEventSynchronize(event));
  AFTER(cudaMemcpy(&host, device, 4, D2H));
  AFTER(cudaMemcpy(device, &host, 4, H2D));
  AFTER(cudaMemcpyAsync(&host, device, 4, D2H, stream));
  AFTER(cudaMemcpy(device, device + 1, 4, D2D));
  AFTER(cudaMemset(device, 0, 4));
  AFTER([&] { while (cudaStreamQuery(stream) == cudaErrorNotReady) {} }());
  AFTER(cudaLaunchHostFunc(stream, [](void*) { puts("host function"); }, nullptr), cudaStreamSynchronize(stream));
  AFTER(cudaFree(device));
  AFTER(cudaFree(nullptr));
  AFTER(cudaDeviceReset());
  say<<<1, 1>>>(++n);
  puts("exit without waiting");
}
