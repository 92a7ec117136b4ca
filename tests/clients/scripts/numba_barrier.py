"""A Numba kernel that lacks a barrier."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def flip(values):
    padding = cuda.shared.array(1, float32)
    tile = cuda.shared.array(64, float32)
    thread = cuda.threadIdx.x
    tile[thread] = values[thread]
    values[thread] = tile[63 - thread]
    if thread == 0:
        padding[0] = 0


flip[1, 64](cuda.to_device(np.ones(64, "f4")))
