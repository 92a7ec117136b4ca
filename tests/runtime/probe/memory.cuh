void show_pointer(const void* pointer) {
  cudaPointerAttributes found;
  memset(&found, 0x55, sizeof found);
  CALL(cudaPointerGetAttributes(&found, pointer));
  auto same = [&](void* p) { return p == nullptr ? "null" : p == pointer ? "same" : "other"; };
  printf("type %d device %d on device %s on host %s\n", found.type, found.device, same(found.devicePointer),
         same(found.hostPointer));
}

void allocation() {
  char *p = (char*)1, *q, local[8];
  size_t available, later, total;
  CALL(cudaMalloc((void**)nullptr, 4));
  CALL(cudaMalloc(&p, 0)); SHOW(p);
  p = (char*)1;
  CALL(cudaMalloc(&p, 1ull << 40)); SHOW(p);
  CALL(cudaMalloc(&p, ~0ull));
  CALL(cudaMalloc(&p, 100));
  CALL(cudaMalloc(&q, 1)); SHOW((uintptr_t)p % 512); SHOW((uintptr_t)q % 512);
  show_pointer(p); show_pointer(p + 99); show_pointer(p + 100); show_pointer(local); show_pointer(nullptr);
  CALL(cudaPointerGetAttributes(nullptr, p));
  CALL(cudaFree(p + 4));
  CALL(cudaFree(local));
  CALL(cudaFreeHost(p));
  CALL(cudaFree(p));
  CALL(cudaFree(p));
  show_pointer(p);
  CALL(cudaMemGetInfo(&available, &total));
  CALL(cudaMalloc(&p, 64 << 20)); SHOW((uintptr_t)p % (2 << 20));
  CALL(cudaMemGetInfo(&later, &total)); SHOW(later < available && available <= total);
  CALL(cudaMemGetInfo(nullptr, &total));
  CALL(cudaMemGetInfo(nullptr, nullptr));
}

void host_memory() {
  char *p = (char*)1, *mapped, local[8];
  unsigned flags;
  CALL(cudaMallocHost((void**)nullptr, 4));
  CALL(cudaMallocHost(&p, 0)); SHOW(p);
  CALL(cudaHostAlloc(&p, 4, 0x100));
  CALL(cudaFreeHost(nullptr));
  CALL(cudaFreeHost(local));
  for (unsigned asked : {0, 1, 2, 4, 7}) {
    CALL(cudaHostAlloc(&p, 100, asked));
    CALL(cudaHostGetFlags(&flags, p)); SHOW(flags);
  }
  cudaMallocHost(&p, 100);
  show_pointer(p + 3);
  CALL(cudaHostGetDevicePointer(&mapped, p + 5, 0)); SHOW(mapped - p);
  CALL(cudaHostGetDevicePointer(&mapped, p, 1));
  CALL(cudaHostGetDevicePointer(&mapped, local, 0));
  CALL(cudaHostGetDevicePointer(&mapped, on_device(1), 0));
  CALL(cudaHostGetFlags(&flags, local));
  CALL(cudaHostRegister(p, 100, 0));
  CALL(cudaHostUnregister(p));
  CALL(cudaFree(p));
  CALL(cudaFreeHost(p + 4));
  CALL(cudaFreeHost(p));
  CALL(cudaFreeHost(p));

  p = (char*)aligned_alloc(4096, 4 * 4096);
  memset(p, 0, 4 * 4096);
  CALL(cudaHostRegister(nullptr, 4, 0));
  CALL(cudaHostRegister(p, 0, 0));
  CALL(cudaHostRegister(p, 4096, 0x100));
  CALL(cudaHostRegister(on_device(1), 4, 0));
  CALL(cudaHostUnregister(p));
  CALL(cudaHostUnregister(nullptr));
  CALL(cudaHostRegister(p, 5000, cudaHostRegisterMapped));
  CALL(cudaHostRegister(p, 5000, 0));
  CALL(cudaHostRegister(p + 4096, 8192, 0));
  CALL(cudaHostRegister(p + 6000, 100, 0));
  show_pointer(p + 8);
  CALL(cudaHostGetFlags(&flags, p)); SHOW(flags);
  if (cudaHostGetDevicePointer(&mapped, p + 8, 0) == cudaSuccess) scale<<<1, 1>>>((int*)mapped, 2);
  CALL(cudaMemset(p + 16, 1, 4)); SHOW(p[16]);
  CALL(cudaMemcpy(on_device(4096), p, 4 * 4096, H2D));
  CALL(cudaFreeHost(p));
  CALL(cudaHostUnregister(p + 8));
  CALL(cudaHostUnregister(p));
}

void copies() {
  int *device = on_device(25), *pinned, pageable[200] = {};
  cudaMallocHost(&pinned, 100);
  const char* names[] = {"pageable", "pinned", "device"};
  int* places[] = {pageable, pinned, device};
  for (int kind = 0; kind < 6; kind++)
    for (int to = 0; to < 3; to++)
      for (int from = 0; from < 3; from++) {
        printf("kind %d to %s from %s: ", kind, names[to], names[from]);
        cudaError_t answer = cudaMemcpy(places[to], places[from] + 8, 4, (cudaMemcpyKind)kind);
        puts(cudaGetErrorName(answer));
      }
  CALL(cudaMemcpy(nullptr, nullptr, 0, H2D));
  CALL(cudaMemcpy(nullptr, nullptr, 0, (cudaMemcpyKind)9));
  CALL(cudaMemcpy(nullptr, pageable, 4, H2D));
  CALL(cudaMemcpy(device, nullptr, 4, H2D));
  CALL(cudaMemcpy(nullptr, device, 4, D2H));
  CALL(cudaMemcpy(device, pageable, 100, H2D));
  CALL(cudaMemcpy(device, pageable, 101, H2D));
  CALL(cudaMemcpy(pageable, device + 1, 100, D2H));
  CALL(cudaMemcpy(pinned, on_device(100), 104, D2H));
  CALL(cudaMemcpyAsync(device, pageable, 101, H2D));
  CALL(cudaMemcpyPeer(device, 0, device + 8, 0, 4));
  CALL(cudaMemcpyPeer(device, 99, device + 8, 0, 4));
  CALL(cudaMemcpyPeerAsync(device, 0, device + 8, 0, 4));
  CALL(cudaMemset(nullptr, 0, 0));
  CALL(cudaMemset(nullptr, 0, 4));
  CALL(cudaMemset(pageable, 0, 4));
  CALL(cudaMemset(device, 0, 101));
  CALL(cudaMemset(device, 0x1234, 3)); SHOW(read(device));
  CALL(cudaMemset(pinned, -1, 100)); SHOW(pinned[24]);
  CALL(cudaMemPrefetchAsync(device, 4, {cudaMemLocationTypeDevice, 0}, 0));
  CALL(cudaMemAdvise(device, 4, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeDevice, 0}));
  CALL(cudaStreamAttachMemAsync(new_stream(), device));
  int* freed = on_device(25);
  cudaFree(freed);
  CALL(cudaMemcpy(freed, pageable, 4, H2D));
  CALL(cudaMemset(freed, 0, 4));
}

void pitched() {
  char *p, host[4][5][16], back[4][5][16] = {};
  size_t pitch = 1;
  for (size_t i = 0; i < sizeof host; i++) ((char*)host)[i] = i % 101;
  auto digest = [&] {
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof back; i++) sum = sum * 31 + ((char*)back)[i];
    return sum;
  };
  CALL(cudaMallocPitch(&p, &pitch, 0, 4)); SHOW(p); SHOW(pitch);
  CALL(cudaMallocPitch(&p, &pitch, 4, 0)); SHOW(p); SHOW(pitch);
  CALL(cudaMallocPitch(&p, nullptr, 4, 4));
  CALL(cudaMallocPitch(&p, &pitch, 1 << 30, 1 << 20));
  CALL(cudaMallocPitch(&p, &pitch, 513, 1)); SHOW(pitch);
  CALL(cudaMallocPitch(&p, &pitch, 16, 5)); SHOW(pitch);
  CALL(cudaMemcpy2D(p, pitch, host, 16, 16, 5, H2D));
  CALL(cudaMemcpy2D(p, pitch, host, 16, 16, 6, H2D));
  CALL(cudaMemcpy2D(p, pitch, host, 8, 16, 5, H2D));
  CALL(cudaMemcpy2D(p, 8, host, 16, 16, 5, H2D));
  CALL(cudaMemcpy2D(p, 8, host, 16, 16, 1, H2D));
  CALL(cudaMemcpy2D(p, 0, host, 0, 16, 1, H2D));
  CALL(cudaMemcpy2D(p, 8, host, 16, 16, 0, H2D));
  CALL(cudaMemcpy2D(p, pitch, host, 16, 16, 5, (cudaMemcpyKind)9));
  CALL(cudaMemset2D(p + 2, pitch, 9, 3, 4));
  CALL(cudaMemset2D(p, 2, 9, 3, 4));
  CALL(cudaMemset2D(p, 2, 9, 3, 1));
  CALL(cudaMemset2D(p, pitch, 9, 3, 6));
  CALL(cudaMemcpy2D(back, 16, p, pitch, 12, 5, D2H)); SHOW(digest());

  cudaPitchedPtr volume;
  CALL(cudaMalloc3D(&volume, {16, 5, 0})); SHOW(volume.ptr);
  CALL(cudaMalloc3D(&volume, {16, 5, 4})); SHOW(volume.pitch); SHOW(volume.xsize); SHOW(volume.ysize);
  CALL(cudaMemset3D(volume, 1, {16, 5, 4}));
  CALL(cudaMemset3D(volume, 2, {3, 2, 3}));
  CALL(cudaMemset3D(volume, 2, {600, 2, 2}));
  CALL(cudaMemset3D(volume, 2, {3, 6, 2}));
  cudaMemcpy3DParms good = {}, bad;
  good.srcPtr = {host, 16, 16, 5}; good.srcPos = {1, 2, 1};
  good.dstPtr = volume; good.dstPos = {4, 1, 2};
  good.extent = {7, 3, 2}; good.kind = H2D;
  CALL(cudaMemcpy3D(&good));
  CALL(cudaMemcpy3D(nullptr));
  CALL((bad = good, bad.extent.depth = 0, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.extent.depth = 3, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.extent.width = 17, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.srcPos.x = 12, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.extent.height = 6, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.srcPos.y = 3, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.srcPtr.ptr = nullptr, cudaMemcpy3D(&bad)));
  CALL((bad = good, bad.kind = (cudaMemcpyKind)9, cudaMemcpy3D(&bad)));
  good = {};
  good.srcPtr = volume; good.dstPtr = {back, 16, 16, 5}; good.extent = {16, 5, 4}; good.kind = ANY;
  CALL(cudaMemcpy3DAsync(&good)); SHOW(digest());
}

void symbols() {
  int host[4] = {9, 8, 7, 6}, *address, *device = on_device(4);
  size_t size;
  CALL(cudaGetSymbolSize(&size, table)); SHOW(size);
  CALL(cudaGetSymbolAddress((void**)&address, table)); SHOW(read(address + 2));
  show_pointer(address);
  CALL(cudaFree(address));
  CALL(cudaGetSymbolAddress((void**)&address, factor)); SHOW(read(address));
  CALL(cudaGetSymbolAddress((void**)&address, host));
  CALL(cudaGetSymbolAddress((void**)&address, (const void*)nullptr));
  CALL(cudaGetSymbolAddress((void**)&address, (const void*)add));
  CALL(cudaGetSymbolSize(&size, "table"));
  CALL(cudaMemcpyToSymbol(table, host, 8, 8));
  CALL(cudaMemcpyToSymbol(table, host, 12, 8));
  CALL(cudaMemcpyToSymbol(table, host, 0, 99));
  CALL(cudaMemcpyToSymbol(host, host, 4));
  CALL(cudaMemcpyToSymbol(host, host, 0));
  CALL(cudaMemcpyToSymbol(table, host, 4, 0, D2H));
  CALL(cudaMemcpyToSymbol(table, host, 4, 0, H2H));
  CALL(cudaMemcpyToSymbolAsync(table, device, 4, 4, D2D));
  CALL(cudaMemcpyFromSymbol(host, table, 4, 0, H2D));
  CALL(cudaMemcpyFromSymbol(host, table, 20));
  CALL(cudaMemcpyFromSymbolAsync(host, table, 16, 0, ANY));
  for (int value : host) SHOW(value);
  CALL(cudaMemcpy(table, host, 4, H2D));
}

void show_pool(cudaMemPool_t pool) {
  for (int attribute = 1; attribute <= 8; attribute++) {
    unsigned long long value = 0;
    cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)attribute, &value);
    printf("%llu%c", value, attribute < 8 ? ' ' : '\n');
  }
}

void pools() {
  cudaStream_t stream = new_stream();
  cudaMemPool_t standard, pool, current;
  int *p = (int*)1, *q, local;
  unsigned long long value;
  CALL(cudaDeviceGetDefaultMemPool(&standard, 99));
  CALL(cudaDeviceGetDefaultMemPool(&standard, 0)); show_pool(standard);
  CALL(cudaMallocAsync(&p, 0, stream)); SHOW(p);
  CALL(cudaMallocAsync((void**)nullptr, 4, stream));
  CALL(cudaMallocAsync(&p, 1ull << 40, stream));
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReservedMemHigh, &(value = 0)));
  CALL(cudaMallocAsync(&p, 1000, stream)); show_pool(standard); show_pointer(p);
  CALL(cudaFreeAsync(nullptr, stream));
  CALL(cudaFreeAsync(&local, stream));
  CALL(cudaFreeAsync(p, stream));
  CALL(cudaStreamSynchronize(stream)); show_pool(standard);
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &(value = ~0ull)));
  CALL(cudaMallocAsync(&p, 40 << 20, stream));
  CALL(cudaFree(p));
  CALL(cudaStreamSynchronize(stream));
  CALL(cudaMemPoolTrimTo(standard, 0));
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &(value = 0)));
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &(value = 1)));
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &(value = 0)));
  CALL(cudaMemPoolGetAttribute(standard, (cudaMemPoolAttr)99, &value));
  CALL(cudaFreeAsync(on_device(1), stream));
  CALL(cudaMemPoolDestroy(standard));
  CALL(cudaMemPoolDestroy(nullptr));
  cudaMemPoolProps props = {};
  CALL(cudaMemPoolCreate(&pool, &props));
  props.allocType = cudaMemAllocationTypePinned;
  props.location = {cudaMemLocationTypeDevice, 99};
  CALL(cudaMemPoolCreate(&pool, &props));
  props.location.id = 0;
  props.maxSize = 64 << 20;
  CALL(cudaMemPoolCreate(&pool, &props));
  CALL(cudaMallocFromPoolAsync(&p, 128 << 20, pool, stream));
  CALL(cudaMallocFromPoolAsync(&p, 4, pool, stream));
  cudaMemAccessFlags access;
  CALL(cudaMemPoolGetAccess(&access, pool, &props.location)); SHOW(access);
  cudaMemAccessDesc grant = {props.location, cudaMemAccessFlagsProtReadWrite};
  CALL(cudaMemPoolSetAccess(pool, &grant, 1));
  grant.flags = cudaMemAccessFlagsProtNone;
  CALL(cudaMemPoolSetAccess(pool, &grant, 1));
  CALL(cudaDeviceSetMemPool(0, pool));
  CALL(cudaDeviceGetMemPool(&current, 0)); SHOW(current == pool);
  CALL(cudaMallocAsync(&q, 8, stream));
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &value)); SHOW(value);
  CALL(cudaMemPoolDestroy(pool));
  CALL(cudaDeviceGetMemPool(&current, 0)); SHOW(current == standard);
  CALL(cudaFreeAsync(p, stream));
  CALL(cudaFreeAsync(q, stream));
}
