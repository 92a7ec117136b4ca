// The programs were recorded one after another in one process, so each found L2 full. Linked in, this fills it too.
static const bool filled = [] {
    void* other;
    return cudaMalloc(&other, 100 << 20) == cudaSuccess && cudaMemset(other, 0, 100 << 20) == cudaSuccess;
}();
