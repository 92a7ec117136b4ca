"""Binds a texture reference through the driver API, as PyCUDA does, and prints what a kernel then reads."""

import ctypes
import struct
import sys

import numpy as np
from support.bare_driver import PTX_HEADER, BareDriver

PTX = f"""{PTX_HEADER}.global .texref table;
.visible .entry probe(.param .u64 outputs) {{
.reg .f32 %f<5>;
.reg .b64 %out;
ld.param.u64 %out, [outputs];
mov.f32 %f4, 1.25;
tex.1d.v4.f32.f32 {{%f0, %f1, %f2, %f3}}, [table, {{%f4}}];
st.global.f32 [%out], %f0;
ret;
}}
"""

driver = BareDriver(sys.argv[1])
module = driver.create("cuModuleLoadData", PTX.encode())
kernel = driver.create("cuModuleGetFunction", module, b"probe")
reference = driver.create("cuModuleGetTexRef", module, b"table")
result = np.zeros(1, np.float32)
output = ctypes.c_uint64(driver.upload(result))


def read():
    driver.call("cuLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, 0, struct.pack("Q", ctypes.addressof(output)), 0)
    driver.call("cuMemcpyDtoH_v2", result.ctypes.data, output, result.nbytes)
    return float(result[0])


array = driver.create("cuArrayCreate_v2", struct.pack("QQII", 4, 0, 32, 1))
driver.call("cuMemcpyHtoA_v2", array, 0, struct.pack("4f", 10, 20, 30, 40), 16)
driver.call("cuTexRefSetArray", reference, array, 1)
print("point", read())
driver.call("cuTexRefSetFilterMode", reference, 1)
print("linear", read())
driver.call("cuTexRefSetFlags", reference, 2)
print("normalised", read())
driver.call("cuTexRefSetAddressMode", reference, 0, 0)
print("wrapped", read())
print(driver.create("cuTexRefGetArray", reference) == array, driver.create("cuTexRefGetFilterMode", reference))
