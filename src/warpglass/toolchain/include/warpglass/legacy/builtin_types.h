/* nvcc's last step reads the types afresh through this header, whose original would pass over our driver_types.h. */
#pragma GCC system_header

#include <driver_types.h>
#include_next <builtin_types.h>
