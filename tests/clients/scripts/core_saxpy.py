"""Asks for cubins, through cuda.core and then through cuda-bindings, as NVIDIA's examples do."""

import numpy as np
from cuda.bindings import driver, nvrtc
from cuda.core import Device, LaunchConfig, LegacyPinnedMemoryResource, Program, ProgramOptions, launch

SOURCE = """
extern "C" __global__ void saxpy(float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += a * x[i];  // the work
}
"""

device = Device()
device.set_current()
stream = device.create_stream()
buffers = [LegacyPinnedMemoryResource().allocate(4 * 64) for _ in range(2)]
x, y = (np.from_dlpack(buffer).view("f4") for buffer in buffers)
x[:], y[:] = np.arange(64), 1

module = Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{device.arch}")).compile("cubin")
launch(stream, LaunchConfig(grid=2, block=32), module.get_kernel("saxpy"), np.float32(2), *buffers)
stream.sync()
print(y[63])

_, program = nvrtc.nvrtcCreateProgram(SOURCE.encode(), b"saxpy.cu", 0, [], [])
nvrtc.nvrtcCompileProgram(program, 1, [f"--gpu-architecture=sm_{device.arch}".encode()])
image = b" " * nvrtc.nvrtcGetCUBINSize(program)[1]
nvrtc.nvrtcGetCUBIN(program, image)
_, function = driver.cuModuleGetFunction(driver.cuModuleLoadData(image)[1], b"saxpy")
values = [np.array([3], "f4"), np.array([x.ctypes.data], "u8"), np.array([y.ctypes.data], "u8")]
pointers = np.array([value.ctypes.data for value in values], "u8")
driver.cuLaunchKernel(function, 2, 1, 1, 32, 1, 1, 0, 0, pointers.ctypes.data, 0)
driver.cuCtxSynchronize()
print(y[63])
