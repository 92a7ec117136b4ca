void devices() {
  int value = -1, other = -1;
  unsigned flags;
  char text[32];
  cudaDeviceProp prop;
  CALL(cudaGetDeviceCount(nullptr));
  CALL(cudaGetDevice(nullptr));
  CALL(cudaSetDevice(-1));
  CALL(cudaSetDevice(99));
  CALL(cudaGetDeviceProperties(nullptr, 0));
  CALL(cudaGetDeviceProperties(&prop, 99));
  CALL(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  CALL(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
  CALL(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
  CALL(cudaGetDeviceFlags(&flags)); SHOW(flags);
  CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  CALL(cudaGetDeviceFlags(&flags)); SHOW(flags);
  CALL(cudaSetDeviceFlags(3));
  CALL(cudaSetDeviceFlags(0x1000));
  CALL(cudaFree(0));
  CALL(cudaSetDeviceFlags(cudaDeviceMapHost | cudaDeviceScheduleSpin));
  CALL(cudaGetDeviceFlags(&flags)); SHOW(flags);
  CALL(cudaInitDevice(0, 0, 0));
  CALL(cudaInitDevice(99, 0, 0));
  CALL(cudaDeviceGetStreamPriorityRange(&value, &other)); SHOW(value); SHOW(other);
  CALL(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  CALL(cudaDeviceCanAccessPeer(&value, 0, 0)); SHOW(value);
  CALL(cudaDeviceCanAccessPeer(&value, 0, 99));
  CALL(cudaDeviceEnablePeerAccess(0, 0));
  CALL(cudaDeviceEnablePeerAccess(99, 0));
  CALL(cudaDeviceDisablePeerAccess(0));
  CALL(cudaDeviceDisablePeerAccess(99));
  CALL(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
  CALL(cudaDeviceGetPCIBusId(text, sizeof text, 0)); SHOW(strlen(text));
  CALL(cudaDeviceGetByPCIBusId(&value, text)); SHOW(value);
  CALL(cudaDeviceGetByPCIBusId(&value, "0000:ee:1f.0"));
  CALL(cudaDeviceGetByPCIBusId(&value, "nonsense"));
  CALL(cudaDeviceGetPCIBusId(text, 5, 0));
  prop = {};
  CALL(cudaChooseDevice(&value, &prop)); SHOW(value);
  CALL(cudaChooseDevice(&value, nullptr));
  cudaFuncCache cache;
  CALL(cudaDeviceGetCacheConfig(&cache)); SHOW(cache);
  CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaDeviceGetCacheConfig(&cache)); SHOW(cache);
  CALL(cudaDeviceSetCacheConfig((cudaFuncCache)9));
  cudaSharedMemConfig banks;
  CALL(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  CALL(cudaDeviceGetSharedMemConfig(&banks)); SHOW(banks);
  CALL(cudaRuntimeGetVersion(&value)); SHOW(value);
  CALL(cudaRuntimeGetVersion(nullptr));
  CALL(cudaDriverGetVersion(nullptr));
  CALL(cudaCtxResetPersistingL2Cache());
  for (int code : {0, 1, 2, 700, 999, 12345, -1})
    printf("%s: %s\n", cudaGetErrorName((cudaError_t)code), cudaGetErrorString((cudaError_t)code));

  cudaSetDevice(99);
  std::thread([] { SHOW(cudaPeekAtLastError()); }).join();
  cudaFree(0);
  SHOW(cudaPeekAtLastError()); SHOW(cudaGetLastError()); SHOW(cudaGetLastError());

  int* before = on_device(1);
  cudaMemcpyToSymbol(factor, &(value = 9), sizeof value);
  cudaSetDevice(99);
  SHOW(cudaDeviceReset()); SHOW(cudaGetLastError());
  CALL(cudaFree(before));
  CALL(cudaGetDeviceFlags(&flags)); SHOW(flags);
  CALL(cudaMemcpyFromSymbol(&value, factor, sizeof value)); SHOW(value);
  int* after = on_device(1);
  LAUNCH(add<<<2, 3>>>(after, 1)); SHOW(read(after));
}

// Every word of the structure, less what differs between two cards with the same chip.
void properties() {
  cudaDeviceProp prop;
  memset(&prop, 0xff, sizeof prop);
  CALL(cudaGetDeviceProperties(&prop, 0));
  prop.pciBusID = prop.pciDeviceID = prop.pciDomainID = prop.hostNumaId = 0;
  prop.totalGlobalMem = prop.memoryBusWidth = prop.l2CacheSize = prop.persistingL2CacheMaxSize = 0;
  prop.gpuPciDeviceID = prop.gpuPciSubsystemID = 0;
  for (size_t at = offsetof(cudaDeviceProp, totalGlobalMem); at < offsetof(cudaDeviceProp, reserved); at += 4) {
    int word;
    memcpy(&word, (char*)&prop + at, 4);
    if (word && word != -1) printf("%zu: %d\n", at, word);
  }
}

__global__ void use_heap(int* out) {
  void* block = malloc(16);
  *out = block != nullptr;
  free(block);
}

void limits() {
  size_t value;
  for (int limit = 0; limit < 6; limit++) {
    value = 0;
    CALL(cudaDeviceGetLimit(&value, (cudaLimit)limit)); SHOW(value);
  }
  CALL(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  CALL(cudaDeviceSetLimit((cudaLimit)99, 1));
  struct { cudaLimit limit; size_t value; } cases[] = {
      {cudaLimitStackSize, 4097}, {cudaLimitStackSize, 0}, {cudaLimitStackSize, 1 << 20}, {cudaLimitStackSize, 2048},
      {cudaLimitPrintfFifoSize, 1 << 20}, {cudaLimitPrintfFifoSize, 32 << 20}, {cudaLimitMallocHeapSize, 1000},
      {cudaLimitMallocHeapSize, (9 << 20) + 1}, {cudaLimitMallocHeapSize, 64 << 20},
      {cudaLimitDevRuntimeSyncDepth, 4}, {cudaLimitDevRuntimePendingLaunchCount, 4096},
      {cudaLimitMaxL2FetchGranularity, 32}, {cudaLimitMaxL2FetchGranularity, 256}};
  for (auto asked : cases) {
    printf("limit %d to %zu\n", asked.limit, asked.value);
    CALL(cudaDeviceSetLimit(asked.limit, asked.value));
    if (cudaDeviceGetLimit(&value, asked.limit) == cudaSuccess) SHOW(value);
    cudaGetLastError();
  }
  int* out = on_device(1);
  LAUNCH(use_heap<<<1, 1>>>(out)); SHOW(read(out));
  CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
}
