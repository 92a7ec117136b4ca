import numpy as np
from numba import cuda

import warpglass

warpglass.activate("t4", line_info=True)


@cuda.jit
def scatter(values, step):
    values[cuda.grid(1) * step] = 1  # faults


values = cuda.to_device(np.zeros(32, "f4"))
try:
    scatter[1, 32](values, 1 << 40)
    cuda.synchronize()
except Exception as error:
    print("raised", "CUDA_ERROR_ILLEGAL_ADDRESS" in str(error))
print(tuple(cuda.get_current_device().compute_capability))
