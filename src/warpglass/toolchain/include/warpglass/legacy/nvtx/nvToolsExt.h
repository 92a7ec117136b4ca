/* The header has moved. */
#include <nvtx3/nvToolsExt.h>
