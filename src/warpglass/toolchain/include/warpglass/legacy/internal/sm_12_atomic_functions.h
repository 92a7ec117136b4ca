/* The header is gone. What is left of it comes with this one. */
#include <cuda_runtime.h>
