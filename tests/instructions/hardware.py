"""Runs PTX on a real GPU, through its driver."""

import ctypes


class Hardware:
    def __init__(self):
        self.driver = ctypes.CDLL("libcuda.so.1")
        context, name = ctypes.c_void_p(), ctypes.create_string_buffer(100)
        self.call("cuInit", 0)
        self.call("cuDeviceGetName", name, len(name), 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.name = name.value.decode()

    def call(self, function, *arguments):
        if status := getattr(self.driver, function)(*arguments):
            raise RuntimeError(f"{function} returned {status}")

    def run(self, ptx, blocks, threads, inputs, output_bytes):
        """Launches `forms(inputs, outputs)` and returns the outputs."""
        module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("cuModuleLoadData", ctypes.byref(module), ptx.encode())
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, b"forms")
        source, target = ctypes.c_uint64(), ctypes.c_uint64()
        self.call("cuMemAlloc_v2", ctypes.byref(source), ctypes.c_size_t(len(inputs)))
        self.call("cuMemAlloc_v2", ctypes.byref(target), ctypes.c_size_t(output_bytes))
        self.call("cuMemcpyHtoD_v2", source, inputs, ctypes.c_size_t(len(inputs)))
        arguments = (ctypes.c_void_p * 2)(ctypes.addressof(source), ctypes.addressof(target))
        self.call("cuLaunchKernel", kernel, blocks, 1, 1, threads, 1, 1, 0, None, arguments, None)
        output = ctypes.create_string_buffer(output_bytes)
        self.call("cuMemcpyDtoH_v2", output, target, ctypes.c_size_t(output_bytes))
        self.call("cuMemFree_v2", source)
        self.call("cuMemFree_v2", target)
        self.call("cuModuleUnload", module)
        return output.raw
