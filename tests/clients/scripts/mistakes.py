"""One mistake for each of Numba, cuda.core and the driver API. Nothing is freed, which is no mistake in Python."""

import numpy as np
from cuda.bindings import driver
from cuda.core import Device, LaunchConfig, Program, launch
from numba import cuda


@cuda.jit
def shift(source, target):
    index = cuda.grid(1)
    target[index] = source[index + 1]  # reads past the end


SOURCE = """
extern "C" __global__ void count(int *out, int last) {
    int numbers[4];
    for (int i = 0; i <= last; i++) numbers[i] = i;  // overflows
    *out = numbers[1];
}
"""

shift[1, 32](cuda.to_device(np.ones(32)), cuda.device_array(32))

stream = Device().create_stream()
out = Device().allocate(4, stream=stream)
count = Program(SOURCE, "c++").compile("ptx").get_kernel("count")
launch(stream, LaunchConfig(grid=1, block=1), count, out, np.int32(4))
stream.sync()

driver.cuMemFree(driver.cuMemAlloc(4)[1])
driver.cuMemFree(int(out.handle) + 1)  # not the start
