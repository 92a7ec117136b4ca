"""Memory management: allocation."""

from __future__ import annotations

from warpglass.capi.driver.library import api, context, require, require_initialised, same_as_runtime
from warpglass.capi.exports import Out, Pointer, Size, UInt
from warpglass.capi.runtime import memory

same_as_runtime(
    context,
    {
        "cuMemGetInfo_v2": memory.cudaMemGetInfo,
        "cuMemAllocHost_v2": memory.cudaMallocHost,
        "cuMemHostAlloc": memory.cudaHostAlloc,
        "cuMemFreeHost": memory.cudaFreeHost,
        "cuMemHostRegister_v2": memory.cudaHostRegister,
        "cuMemHostUnregister": memory.cudaHostUnregister,
        "cuMemHostGetDevicePointer_v2": memory.cudaHostGetDevicePointer,
    },
)


@api.export_as("cuMemFree_v2")
def cuMemFree(address: Pointer) -> None:
    require_initialised()
    if address:  # null needs no context
        context()
        memory.cudaFree(address)


@api.export
def cuMemHostGetFlags(flags: Out[UInt], address: Pointer) -> None:
    """Unlike the runtime's, it keeps the portable flag."""
    context()
    flags.set(memory.page_locked(address).flags | memory.MAPPED)


@api.export_as("cuMemAlloc_v2")
def cuMemAlloc(pointer: Out[Pointer], size: Size) -> None:
    _prepare(size)
    memory.cudaMalloc(pointer, size)


@api.export
def cuMemAllocManaged(pointer: Out[Pointer], size: Size, flags: UInt) -> None:
    _prepare(size)
    memory.cudaMallocManaged(pointer, size, flags)


@api.export_as("cuMemAllocPitch_v2")
def cuMemAllocPitch(pointer: Out[Pointer], pitch: Out[Size], width: Size, height: Size, element_size: UInt) -> None:
    _prepare(width * height)
    require(element_size in (4, 8, 16), "an element has 4, 8 or 16 bytes")
    memory.cudaMallocPitch(pointer, pitch, width, height)


def _prepare(size: int) -> None:
    context()
    require(size, "the size is 0")
