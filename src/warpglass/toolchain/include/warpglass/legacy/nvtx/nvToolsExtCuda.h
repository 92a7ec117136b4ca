/* The header has moved. */
#include <nvtx3/nvToolsExtCuda.h>
