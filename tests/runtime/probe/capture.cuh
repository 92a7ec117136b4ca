void show_graph(cudaGraph_t graph);
void run_once(cudaGraph_t graph);

int capture_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess ? status : -(int)cudaGetLastError();
}

void capture() {
  cudaStream_t origin = new_stream(), side = new_stream();
  cudaEvent_t fork = new_event(), join = new_event(), outside = new_event();
  int *device = on_device(4), *pinned, pageable = 3;
  cudaMallocHost(&pinned, 16);
  cudaGraph_t graph, growing;
  CALL(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  CALL(cudaMemcpyAsync(device, &pageable, 4, H2D, origin));
  CALL(cudaEventRecord(fork, origin));
  SHOW(capture_status(side));
  CALL(cudaStreamWaitEvent(side, fork));
  SHOW(capture_status(origin)); SHOW(capture_status(side)); SHOW(capture_status(0));
  LAUNCH(add<<<1, 2, 0, origin>>>(device, 1));
  CALL(cudaMemsetAsync(device + 1, 1, 4, side));
  CALL(cudaMemsetAsync(device + 1, 1, 0, side));
  CALL(cudaMemcpyAsync(device, pinned, 0, H2D, side));
  CALL(cudaEventRecord(join, side));
  CALL(cudaStreamWaitEvent(origin, join));
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* frontier;
  size_t count;
  CALL(cudaStreamGetCaptureInfo(origin, &status, nullptr, &growing, &frontier, nullptr, &count)); SHOW(count);
  cudaGraphNode_t empty;
  CALL(cudaGraphAddEmptyNode(&empty, growing, frontier, count));
  CALL(cudaStreamUpdateCaptureDependencies(origin, &empty, nullptr, 1, cudaStreamSetCaptureDependencies));
  CALL(cudaMemcpyAsync(pinned, device, 8, D2H, origin));
  CALL(cudaLaunchHostFunc(origin, [](void* p) { printf("sees %d %x\n", ((int*)p)[0], ((int*)p)[1]); }, pinned));
  CALL(cudaEventRecordWithFlags(outside, origin, cudaEventRecordExternal));
  CALL(cudaGraphDestroy(growing));
  CALL(cudaStreamEndCapture(origin, &graph)); SHOW(graph == growing); SHOW(capture_status(side));
  show_graph(graph); SHOW(read(device));
  pageable = 30;
  run_once(graph);
  float ms;
  CALL(cudaEventElapsedTime(&ms, outside, outside));
  CALL(cudaEventQuery(fork));
  CALL(cudaEventSynchronize(fork));
  CALL(cudaEventElapsedTime(&ms, fork, join));
  CALL(cudaStreamWaitEvent(side, fork)); SHOW(capture_status(side));
  CALL(cudaEventRecord(fork, origin) ?: cudaEventSynchronize(fork));
  CALL(cudaStreamUpdateCaptureDependencies(origin, &empty, nullptr, 1, 0));

  cudaGraphCreate(&growing, 0);
  cudaGraphAddEmptyNode(&empty, growing, nullptr, 0);
  CALL(cudaStreamBeginCaptureToGraph(cudaStreamPerThread, growing, &empty, nullptr, 1, cudaStreamCaptureModeRelaxed));
  LAUNCH(add<<<1, 1, 0, cudaStreamPerThread>>>(device, 1));
  CALL(cudaStreamEndCapture(cudaStreamPerThread, &graph)); show_graph(growing);
}

void capture_errors() {
  cudaStream_t origin = new_stream(), side = new_stream(), free_running = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event(), earlier = new_event();
  int *device = on_device(4), *spare = on_device(1), *p, host;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  cudaGraphInstantiate(&exec, graph, 0);
  add<<<1, 1>>>(device, 1);
  cudaEventRecord(earlier, side);
  cudaDeviceSynchronize();
  CALL(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  CALL(cudaStreamBeginCapture(origin, (cudaStreamCaptureMode)9));
  CALL(cudaStreamEndCapture(origin, &graph));
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
#define DURING(...)                                                                  \
  do {                                                                               \
    cudaStreamBeginCapture(origin, mode);                                            \
    CALL(__VA_ARGS__);                                                               \
    int status = capture_status(origin);                                             \
    add<<<1, 1, 0, origin>>>(device, 1);                                             \
    int launch = cudaGetLastError(), end = cudaStreamEndCapture(origin, &graph);     \
    printf("  status %d launch %d end %d graph %d\n", status, launch, end, !!graph); \
    cudaGetLastError();                                                              \
  } while (0)
#define FORK (cudaEventRecord(event, origin), cudaStreamWaitEvent(side, event))
  DURING(cudaStreamBeginCapture(origin, mode));
  DURING(cudaStreamSynchronize(origin));
  DURING(cudaStreamQuery(origin));
  DURING(cudaStreamSynchronize(free_running));
  DURING(cudaStreamQuery(free_running));
  DURING(cudaEventSynchronize(earlier));
  DURING(cudaEventQuery(earlier));
  DURING(cudaStreamSynchronize(0));
  DURING(cudaDeviceSynchronize());
  DURING(cudaMalloc(&p, 4));
  DURING(cudaMallocHost(&p, 4));
  DURING(cudaFree(spare));
  DURING(cudaFree(nullptr));
  DURING(cudaFreeAsync(spare, origin));
  DURING(cudaMemcpy(&host, device, 4, D2H));
  DURING(cudaMemset(device, 0, 4));
  DURING((add<<<1, 1>>>(device, 1), cudaGetLastError()));
  DURING((add<<<1, 1, 0, side>>>(device, 1), cudaGetLastError()));
  DURING((add<<<1, 2000, 0, origin>>>(device, 1), cudaGetLastError()));
  DURING(cudaStreamAddCallback(origin, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  DURING(cudaStreamWaitEvent(origin, earlier));
  DURING(cudaStreamWaitEvent(origin, earlier, cudaEventWaitExternal));
  DURING(cudaStreamWaitEvent(origin, new_event()));
  DURING((cudaEventRecord(event, origin), cudaEventQuery(event)));
  DURING((cudaEventRecord(event, origin), cudaEventSynchronize(event)));
  DURING((cudaEventRecord(event, origin), cudaStreamWaitEvent(0, event)));
  DURING(FORK);
  DURING((FORK, add<<<1, 1, 0, side>>>(device, 1), cudaGetLastError()));
  DURING((FORK, cudaStreamEndCapture(side, &graph)));
  DURING(cudaGraphLaunch(exec, origin));
  mode = cudaStreamCaptureModeRelaxed;
  DURING(cudaMalloc(&p, 4));
  DURING(cudaFree(p));
  DURING(cudaStreamSynchronize(free_running));
  DURING(cudaDeviceSynchronize());
  auto elsewhere = [](auto call) {
    cudaError_t answer;
    std::thread([&] { answer = call(); }).join();
    return answer;
  };
  for (auto each : {cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeGlobal}) {
    mode = each;
    DURING(elsewhere([&] { return cudaMalloc(&p, 4); }));
  }
  cudaStreamCaptureMode own = cudaStreamCaptureModeRelaxed;
  CALL(cudaThreadExchangeStreamCaptureMode(&own)); SHOW(own);
  DURING(cudaMalloc(&p, 4));
  cudaStreamBeginCapture(free_running, mode);
  CALL(cudaMemcpy(&host, device, 4, D2H));
  DURING((cudaEventRecord(event, free_running), cudaStreamWaitEvent(origin, event)));
  CALL(cudaStreamEndCapture(free_running, &graph));
  cudaStreamBeginCapture(origin, mode);
  CALL(elsewhere([&] { return cudaStreamEndCapture(origin, &graph); })); SHOW(capture_status(origin));
}
