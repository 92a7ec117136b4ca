/* The header has moved. */
#include <nvtx3/nvToolsExtCudaRt.h>
