void report_status(cudaStream_t stream, cudaError_t status, void* expected) {
  printf("callback: status %d, its stream %d\n", status, stream == expected);
}

void streams() {
  cudaStream_t stream, other = new_stream();
  unsigned flags;
  int value;
  unsigned long long first, second;
  CALL(cudaStreamCreate(nullptr));
  CALL(cudaStreamCreateWithFlags(&stream, 2));
  for (int priority : {5, -2, -99}) {
    CALL(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
    CALL(cudaStreamGetPriority(stream, &value)); SHOW(value);
  }
  for (cudaStream_t each : {stream, other, (cudaStream_t)0, cudaStreamLegacy, cudaStreamPerThread}) {
    CALL(cudaStreamGetFlags(each, &flags)); SHOW(flags);
    CALL(cudaStreamGetDevice(each, &value)); SHOW(value);
    CALL(cudaStreamAddCallback(each, report_status, each, 0) ?: cudaStreamSynchronize(each));
    CALL(cudaStreamQuery(each));
  }
  CALL(cudaStreamGetFlags(stream, nullptr));
  cudaStreamGetId(stream, &first); cudaStreamGetId(other, &second); SHOW(first != second);
  CALL(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  CALL(cudaStreamAddCallback(stream, report_status, nullptr, 1));
  CALL(cudaLaunchHostFunc(stream, nullptr, nullptr));
  cudaStreamAttrValue attribute = {};
  attribute.accessPolicyWindow = {on_device(64), 256, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  CALL(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &attribute));
  CALL(cudaStreamCopyAttributes(other, stream));
  attribute = {};
  CALL(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &attribute));
  SHOW(attribute.accessPolicyWindow.num_bytes);
  CALL(cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &attribute)); SHOW(attribute.priority);
  CALL(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &attribute));
  CALL(cudaStreamDestroy(stream));
  CALL(cudaStreamDestroy(0));
  CALL(cudaStreamDestroy(cudaStreamLegacy));
  CALL(cudaStreamDestroy(cudaStreamPerThread));
}

void events() {
  cudaEvent_t made, start = new_event(), stop = new_event(), untimed = new_event(cudaEventDisableTiming);
  cudaStream_t stream = new_stream();
  float ms = -1;
  CALL(cudaEventCreate(nullptr));
  CALL(cudaEventCreateWithFlags(&made, 0x100));
  CALL(cudaEventCreateWithFlags(&made, cudaEventInterprocess));
  CALL(cudaEventCreateWithFlags(&made, cudaEventBlockingSync));
  CALL(cudaEventRecord(nullptr));
  CALL(cudaEventQuery(nullptr));
  CALL(cudaEventSynchronize(nullptr));
  CALL(cudaEventDestroy(nullptr));
  CALL(cudaStreamWaitEvent(stream, nullptr));
  CALL(cudaEventQuery(start));
  CALL(cudaEventSynchronize(start));
  CALL(cudaStreamWaitEvent(stream, start));
  CALL(cudaStreamWaitEvent(stream, start, 7));
  CALL(cudaStreamWaitEvent(stream, start, cudaEventWaitExternal));
  CALL(cudaEventRecordWithFlags(made, stream, 7));
  CALL(cudaEventRecordWithFlags(made, stream, cudaEventRecordExternal));
  CALL(cudaEventElapsedTime(&ms, start, stop));
  cudaEventRecord(start, stream); cudaEventRecord(untimed, stream); cudaStreamSynchronize(stream);
  CALL(cudaEventElapsedTime(&ms, start, stop));
  CALL(cudaEventElapsedTime(&ms, start, untimed));
  CALL(cudaEventElapsedTime(&ms, start, nullptr));
  CALL(cudaEventElapsedTime(nullptr, start, start));
  CALL(cudaEventElapsedTime(&ms, start, start)); SHOW(ms == 0);
  Gate gate(stream);
  cudaEventRecord(stop, stream);
  SHOW(cudaEventQuery(stop)); SHOW(cudaGetLastError());
  SHOW(cudaStreamQuery(stream)); SHOW(cudaGetLastError());
  SHOW(cudaEventElapsedTime(&ms, start, stop)); SHOW(cudaGetLastError());
  gate.open();
  CALL(cudaEventElapsedTime(&ms, start, stop)); SHOW(ms > 0);
  CALL(cudaEventElapsedTime(&ms, stop, start)); SHOW(ms < 0);
}

// Whether an event recorded now in the stream completes while a gate elsewhere is shut.
bool runs_freely(cudaStream_t stream) {
  static cudaEvent_t event = new_event();
  cudaEventRecord(event, stream);
  for (int i = 0; i < 200 && cudaEventQuery(event) != cudaSuccess; i++)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return cudaEventQuery(event) == cudaSuccess;
}

void ordering() {
  cudaStream_t blocking = new_stream(), second = new_stream(), free_running = new_stream(cudaStreamNonBlocking);
  int *device = on_device(4), *pinned, pageable = 5;
  cudaMallocHost(&pinned, 4);
  add<<<1, 1>>>(device, 0); scale<<<1, 1>>>(device, 1);  // loading a kernel may wait for the device
  runs_freely(cudaStreamPerThread);
  {
    Gate gate(0);
    SHOW(runs_freely(free_running)); SHOW(cudaStreamQuery(second));
    SHOW(runs_freely(blocking)); SHOW(runs_freely(cudaStreamPerThread));
    gate.open();
  }
  {
    Gate gate(blocking);
    SHOW(runs_freely(second)); SHOW(runs_freely(cudaStreamPerThread));
    SHOW(cudaStreamQuery(0)); SHOW(runs_freely(0)); SHOW(runs_freely(second));
    gate.open();
  }
  {
    Gate gate(free_running);
    SHOW(runs_freely(0));
    CALL(cudaMemcpy(&pageable, device + 1, 4, D2H));
    gate.open();
  }
  {
    puts("none of these waits");
    Gate gate(0);
    pageable = 5; *pinned = 1;
    CALL(cudaMemcpyAsync(device, &pageable, 4, H2D));
    pageable = 6;
    CALL(cudaMemcpyAsync(device + 1, pinned, 4, H2D));
    *pinned = 2;
    CALL(cudaMemcpy(device + 2, device, 4, D2D));
    CALL(cudaMemset(device + 3, 1, 4));
    LAUNCH(add<<<1, 1, 0, blocking>>>(device + 2, 10));
    CALL(cudaStreamDestroy(blocking));
    gate.open();
    for (int i = 0; i < 4; i++) SHOW(read(device + i));
  }
}
