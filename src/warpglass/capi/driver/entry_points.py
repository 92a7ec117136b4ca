"""Initialisation, version management, error handling and driver entry point access."""

from __future__ import annotations

import re

from warpglass.capi import CUDA_VERSION
from warpglass.capi.common.entry_points import cuGetProcAddress_v2
from warpglass.capi.driver import library
from warpglass.capi.driver.library import api
from warpglass.capi.generated import driver_errors, runtime_errors
from warpglass.capi.shim.values import Int, Out, Pointer, String, UInt, UInt64, c_type
from warpglass.errors import CudaError, require
from warpglass.process import diagnostics, host_stack

_ERROR_NAMES = {code: name for name, code in driver_errors.CODES.items()}
_COMPILERS = ("libnvrtc", "libnvJitLink", "libnvvm")


@api.export
def cuInit(flags: UInt) -> None:
    require(flags == 0, "the flags must be 0")
    library.initialise()


@api.export
def cuDriverGetVersion(version: Out[Int]) -> None:
    version.set(CUDA_VERSION)


@api.export
def cuGetErrorName(code: Int, name: Out[String]) -> None:
    name.set(_ERROR_NAMES.get(code))
    require(code in _ERROR_NAMES, f"there is no error {code}")


@api.export
def cuGetErrorString(code: Int, text: Out[String]) -> None:
    text.set(runtime_errors.TEXTS.get(code, _ERROR_NAMES[code]) if code in _ERROR_NAMES else None)
    require(code in _ERROR_NAMES, f"there is no error {code}")


api.export(cuGetProcAddress_v2)


@api.export
def cuGetProcAddress(name: String, function: Out[Pointer], version: Int, flags: UInt64) -> None:
    cuGetProcAddress_v2(name, function, version, flags, Out(0, c_type(Int)))
    require(function.get(), f"there is no function {name}", "CUDA_ERROR_NOT_FOUND")


@api.export
def cuGetExportTable(table: Out[Pointer], identifier: Pointer) -> None:
    """The private tables are not provided. NVRTC asks, and does without; NVIDIA's own runtime cannot."""
    table.set_if_given(0)
    caller = host_stack.locate(host_stack.caller())[0]
    if not any(name in caller for name in _COMPILERS):
        # Many a Python package looks for a GPU when it is imported, and then does without.
        say = diagnostics.tell_once if "-packages/" in caller else diagnostics.refuse
        say(_static_runtime_message(caller))
    raise CudaError("CUDA_ERROR_NOT_SUPPORTED", "the driver's private tables are not provided")


@api.export
def cuProfilerInitialize(configuration: String, output: String, mode: Int) -> None:
    """PyCUDA links against this."""
    raise CudaError("CUDA_ERROR_NOT_SUPPORTED", "the command-line profiler is gone; use `warpglass profile`")


@api.export_as("cuProfilerStop")
def cuProfilerStart() -> None:
    library.context()


def _static_runtime_message(caller: str) -> str:
    if "/cuda/bindings/" in caller:
        return "cuda.bindings.runtime is bound to NVIDIA's runtime; call warpglass.activate() before importing it"
    if package := re.search(r"-packages/(\w+)", caller):
        return f"the Python package {package[1]} needs NVIDIA's own CUDA runtime and driver, and cannot use this GPU"
    return (
        "this program uses NVIDIA's static CUDA runtime, or another library that needs NVIDIA's own driver; "
        "rebuild it with warpglass-nvcc, or with nvcc's -cudart shared"
    )
