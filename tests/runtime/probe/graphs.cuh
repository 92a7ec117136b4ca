cudaGraph_t new_graph() {
  cudaGraph_t made;
  cudaGraphCreate(&made, 0);
  return made;
}

cudaGraphNode_t add_kernel(cudaGraph_t graph, std::vector<cudaGraphNode_t> after, void (*kernel)(int*, int), int* to,
                           int amount) {
  void* args[] = {&to, &amount};
  cudaKernelNodeParams params = {(void*)kernel, 1, 1, 0, args, nullptr};
  cudaGraphNode_t made;
  cudaGraphAddKernelNode(&made, graph, after.data(), after.size(), &params);
  return made;
}

void show_graph(cudaGraph_t graph) {
  cudaGraphNode_t nodes[32];
  size_t count = 32, roots, edges;
  cudaGraphGetNodes(graph, nodes, &count);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
  printf("%zu roots, %zu edges, nodes (type/before/after):", roots, edges);
  for (size_t i = 0; i < count; i++) {
    cudaGraphNodeType type;
    size_t before, after;
    cudaGraphNodeGetType(nodes[i], &type);
    cudaGraphNodeGetDependencies(nodes[i], nullptr, nullptr, &before);
    cudaGraphNodeGetDependentNodes(nodes[i], nullptr, nullptr, &after);
    printf(" %d/%zu/%zu", type, before, after);
  }
  puts("");
}

void run_once(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  cudaError_t answer = cudaGraphInstantiate(&exec, graph, 0) ?: cudaGraphLaunch(exec, 0) ?: cudaGraphExecDestroy(exec);
  cudaDeviceSynchronize();
  if (answer != cudaSuccess) puts(cudaGetErrorName(answer));
}

void graph_building() {
  cudaGraph_t graph = new_graph(), other = new_graph(), clone;
  cudaGraphNode_t node, empty, foreign, listed[4];
  cudaGraphExec_t exec;
  int *device = on_device(8), host[2] = {};
  size_t count;
  CALL(cudaGraphCreate(nullptr, 0));
  CALL(cudaGraphCreate(&clone, 1));
  CALL(cudaGraphDestroy(nullptr));
  CALL(cudaGraphExecDestroy(nullptr));
  CALL(cudaGraphLaunch(nullptr, 0));
  CALL(cudaGraphDestroyNode(nullptr));
  CALL(cudaGraphInstantiate(&exec, nullptr, 0));
  CALL(cudaGraphInstantiate(&exec, graph, 1 << 20));
  run_once(graph);
  CALL(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  CALL(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  cudaGraphAddEmptyNode(&foreign, other, nullptr, 0);
  CALL(cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
  cudaGraphNode_t second = add_kernel(graph, {}, scale, device, 3), first = add_kernel(graph, {}, add, device, 2);
  cudaGraphNode_t twice[] = {first, first};
  CALL(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  CALL(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &first, &first, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &first, &foreign, nullptr, 1));
  CALL(cudaGraphRemoveDependencies(graph, &second, &first, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
  CALL(cudaGraphInstantiate(&exec, graph, 0));
  CALL(cudaGraphRemoveDependencies(graph, &second, &first, nullptr, 1));
  run_once(graph); SHOW(read(device));
  CALL(cudaGraphGetNodes(graph, listed, &(count = 1))); SHOW(count); SHOW(listed[0] == second);
  listed[3] = first;
  CALL(cudaGraphGetNodes(graph, listed, &(count = 4))); SHOW(count); SHOW(listed[3]);
  CALL(cudaGraphGetNodes(graph, listed, &(count = 0))); SHOW(count);
  CALL(cudaGraphGetNodes(graph, listed, nullptr));

  cudaKernelNodeParams kernel;
  CALL(cudaGraphKernelNodeGetParams(second, &kernel));
  SHOW(kernel.func == scale); SHOW(kernel.gridDim.x); SHOW(*(int*)kernel.kernelParams[1]);
  kernel.blockDim = 2000;
  CALL(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  kernel.blockDim = 1; kernel.func = nullptr;
  CALL(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  CALL(cudaGraphKernelNodeGetParams(foreign, &kernel));
  cudaKernelNodeAttrValue attribute = {};
  attribute.priority = -1;
  CALL(cudaGraphKernelNodeSetAttribute(first, cudaKernelNodeAttributePriority, &attribute));
  CALL(cudaGraphKernelNodeGetAttribute(first, cudaKernelNodeAttributePriority, &(attribute = {})));
  SHOW(attribute.priority);

  cudaMemsetParams fill = {device + 1, 8, 0x10203, 2, 1, 2}, bad;
  CALL(cudaGraphAddMemsetNode(&node, graph, &second, 1, &fill));
  CALL(cudaGraphMemsetNodeGetParams(node, &bad)); SHOW(bad.elementSize); SHOW(bad.height);
  CALL((bad = fill, bad.elementSize = 3, cudaGraphAddMemsetNode(&node, other, nullptr, 0, &bad)));
  CALL((bad = fill, bad.height = 0, cudaGraphAddMemsetNode(&node, other, nullptr, 0, &bad)));
  CALL((bad = fill, bad.height = 9, cudaGraphAddMemsetNode(&node, other, nullptr, 0, &bad)));
  fill.value = 0x203;
  CALL(cudaGraphAddMemsetNode(&node, graph, &second, 1, &fill));
  CALL(cudaGraphAddEmptyNode(&empty, graph, &node, 1));
  CALL(cudaGraphAddMemcpyNode1D(&node, other, nullptr, 0, host, device, 99, D2H));
  CALL(cudaGraphAddMemcpyNode1D(&node, other, nullptr, 0, host, device, 0, D2H));
  CALL(cudaGraphAddMemcpyNode1D(&node, graph, &empty, 1, host, device, 8, D2H));
  cudaMemcpy3DParms copy;
  CALL(cudaGraphMemcpyNodeGetParams(node, &copy));
  SHOW(copy.extent.width); SHOW(copy.extent.height); SHOW(copy.kind); SHOW(copy.dstPtr.ptr == host);
  cudaHostNodeParams call = {[](void* data) { printf("host node sees %d %d\n", ((int*)data)[0], ((int*)data)[1]); }, host};
  cudaGraphNode_t printer, child;
  CALL(cudaGraphAddHostNode(&printer, graph, &node, 1, &call));
  CALL(cudaGraphHostNodeGetParams(printer, &(call = {}))); SHOW(call.userData == host);
  CALL(cudaGraphAddHostNode(&node, graph, nullptr, 0, &(call = {})));
  cudaGraph_t inner = new_graph();
  add_kernel(inner, {}, add, device, 100);
  CALL(cudaGraphAddChildGraphNode(&child, graph, &printer, 1, inner));
  CALL(cudaGraphDestroy(inner));
  CALL(cudaGraphChildGraphNodeGetGraph(child, &inner)); show_graph(inner);
  CALL(cudaGraphAddMemcpyNodeToSymbol(&node, graph, &child, 1, table, device, 4, 4, D2D));
  cudaEvent_t event = new_event(), found;
  CALL(cudaGraphAddEventRecordNode(&node, graph, &child, 1, event));
  CALL(cudaGraphEventRecordNodeGetEvent(node, &found)); SHOW(found == event);
  CALL(cudaGraphEventWaitNodeGetEvent(node, &found));
  cudaGraphNodeParams general = {cudaGraphNodeTypeWaitEvent};
  general.eventWait.event = new_event();
  CALL(cudaGraphAddNode(&node, graph, &child, nullptr, 1, &general));
  show_graph(graph);
  CALL(cudaGraphClone(&clone, graph));
  CALL(cudaGraphNodeFindInClone(&node, foreign, clone));
  CALL(cudaGraphNodeFindInClone(&node, printer, other));
  CALL(cudaGraphNodeFindInClone(&node, printer, clone));
  CALL(cudaGraphDestroy(graph));
  run_once(clone); SHOW(read(device));
  cudaMemcpyFromSymbol(host, table, 8); SHOW(host[1]);
  CALL(cudaGraphDestroyNode(node)); show_graph(clone);
}

void graph_updates() {
  int *device = on_device(8), amount = 10;
  auto chain = [&](void (*last)(int*, int), int first_amount) {
    cudaGraph_t graph = new_graph();
    add_kernel(graph, {add_kernel(graph, {}, add, device, first_amount)}, last, device, 2);
    return graph;
  };
  cudaGraphExec_t exec;
  auto run = [&] {
    cudaMemset(device, 0, 4);
    cudaGraphLaunch(exec, 0);
    return read(device);
  };
  auto update = [&](cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo info;
    CALL(cudaGraphExecUpdate(exec, graph, &info));
    printf("result %d, node %d, gives %d\n", info.result, info.errorNode != nullptr, run());
  };
  cudaGraph_t graph = chain(scale, 1), other;
  cudaGraphNode_t nodes[2], node;
  size_t count = 2;
  unsigned enabled;
  unsigned long long flags;
  cudaGraphGetNodes(graph, nodes, &count);
  CALL(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch)); SHOW(run());
  CALL(cudaGraphExecGetFlags(exec, &flags)); SHOW(flags);
  CALL(cudaGraphUpload(exec, 0));
  void* args[] = {&device, &amount};
  cudaKernelNodeParams params = {(void*)add, 1, 2, 0, args, nullptr};
  CALL(cudaGraphKernelNodeSetParams(nodes[0], &params)); SHOW(run());
  CALL(cudaGraphExecKernelNodeSetParams(exec, nodes[1], &params)); SHOW(run());
  CALL(cudaGraphNodeSetEnabled(exec, nodes[1], 0)); SHOW(run());
  CALL(cudaGraphNodeGetEnabled(exec, nodes[1], &enabled)); SHOW(enabled);
  update(graph);
  CALL(cudaGraphNodeSetEnabled(exec, nodes[1], 1)); SHOW(run());
  update(chain(scale, 4));
  update(other = chain(add, 5));
  CALL(cudaGraphExecKernelNodeSetParams(exec, nodes[0], &params)); SHOW(run());
  CALL(cudaGraphExecKernelNodeSetParams(exec, add_kernel(other, {}, add, device, 1), &params));
  update(other);
  other = new_graph();
  add_kernel(other, {}, add, device, 1); add_kernel(other, {}, add, device, 1);
  update(other);
  other = new_graph();
  node = add_kernel(other, {}, add, device, 1);
  cudaGraphAddEmptyNode(&node, other, std::vector<cudaGraphNode_t>{node}.data(), 1);
  update(other);
  cudaMemsetParams fill = {device, 0, 3, 4, 1, 1};
  CALL(cudaGraphExecMemsetNodeSetParams(exec, nodes[0], &fill));
  CALL(cudaGraphInstantiate(&exec, other, 0));
  CALL(cudaGraphNodeSetEnabled(exec, node, 0));

  other = new_graph();
  cudaGraphAddMemsetNode(&nodes[0], other, nullptr, 0, &fill);
  cudaGraphAddMemcpyNode1D(&nodes[1], other, nodes, 1, device + 1, device, 4, D2D);
  cudaGraphInstantiateParams how = {};
  CALL(cudaGraphInstantiateWithParams(&exec, other, &how)); SHOW(how.result_out);
  fill.value = 8;
  CALL(cudaGraphExecMemsetNodeSetParams(exec, nodes[0], &fill));
  CALL(cudaGraphExecMemcpyNodeSetParams1D(exec, nodes[1], device + 2, device, 4, D2D));
  SHOW(run()); SHOW(read(device + 1)); SHOW(read(device + 2));
}

void graph_memory() {
  cudaGraph_t graph = new_graph(), freeing = new_graph(), clone;
  cudaGraphNode_t made, node, freed;
  cudaGraphExec_t exec, again;
  int* result = on_device(1);
  cudaMemAllocNodeParams params = {}, found;
  params.poolProps.allocType = cudaMemAllocationTypePinned;
  params.poolProps.location = {cudaMemLocationTypeDevice, 0};
  CALL(cudaGraphAddMemAllocNode(&made, graph, nullptr, 0, &params));
  params.bytesize = 1000;
  CALL(cudaGraphAddMemAllocNode(&made, graph, nullptr, 0, &params));
  CALL(cudaGraphMemAllocNodeGetParams(made, &found)); SHOW(found.dptr == params.dptr); SHOW(found.bytesize);
  int* block = (int*)params.dptr;
  cudaMemsetParams fill = {block, 0, 6, 4, 1, 1};
  CALL(cudaGraphAddMemsetNode(&node, graph, &made, 1, &fill));
  node = add_kernel(graph, {node}, scale, block, 7);
  CALL(cudaGraphAddMemFreeNode(&freed, graph, &node, 1, result));
  CALL(cudaGraphClone(&clone, graph));
  CALL(cudaGraphDestroyNode(node));
  CALL(cudaGraphAddChildGraphNode(&freed, new_graph(), nullptr, 0, graph));
  CALL(cudaGraphInstantiate(&exec, graph, 0));
  CALL(cudaGraphInstantiate(&again, graph, 0));
  CALL(cudaGraphLaunch(exec, 0)); SHOW(read(block));
  size_t used;
  CALL(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used)); SHOW(used);
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaFree(block));
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaFreeAsync(block, 0));
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaGraphAddMemFreeNode(&freed, freeing, nullptr, 0, block));
  CALL(cudaGraphAddMemFreeNode(&node, freeing, &freed, 1, block));
  CALL(cudaGraphMemFreeNodeGetParams(freed, &found.dptr)); SHOW(found.dptr == block);
  run_once(freeing);
  CALL(cudaGraphExecDestroy(exec));
  CALL(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaGraphExecDestroy(exec) ?: cudaGraphDestroy(graph) ?: cudaGraphDestroy(freeing)); SHOW(read(block));
  CALL(cudaFree(block));

  cudaStream_t stream = new_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  CALL(cudaMallocAsync(&block, 4, stream));
  CALL(cudaMemsetAsync(block, 1, 4, stream));
  CALL(cudaMemcpyAsync(result, block, 4, D2D, stream));
  CALL(cudaFreeAsync(block, stream));
  CALL(cudaStreamEndCapture(stream, &graph)); show_graph(graph);
  run_once(graph); run_once(graph); SHOW(read(result));
  CALL(cudaGraphDestroy(graph));
  CALL(cudaDeviceGraphMemTrim(0));
  CALL(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &used)); SHOW(used);
}
