__device__ int offset = 1;

__device__ int twice(int value) { return 2 * value; }
