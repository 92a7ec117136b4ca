"""Stream management, event management and stream memory operations."""

from __future__ import annotations

from warpglass.capi.driver.library import (
    api,
    context,
    context_handles,
    require,
    require_initialised,
    same_as_runtime,
    stream_at,
)
from warpglass.capi.exports import Out, Pointer, StreamPointer, UInt, UInt64
from warpglass.capi.generated import driver_enums as enums
from warpglass.capi.runtime import events, streams
from warpglass.machine import transfers
from warpglass.machine.engine import Box

same_as_runtime(
    context,
    {
        "cuStreamCreate": streams.cudaStreamCreateWithFlags,
        "cuStreamCreateWithPriority": streams.cudaStreamCreateWithPriority,
        "cuEventCreate": events.cudaEventCreateWithFlags,
        "cuCtxResetPersistingL2Cache": streams.cudaCtxResetPersistingL2Cache,
    },
)
same_as_runtime(
    require_initialised,
    {
        "cuStreamDestroy_v2": streams.cudaStreamDestroy,
        "cuStreamSynchronize": streams.cudaStreamSynchronize,
        "cuStreamQuery": streams.cudaStreamQuery,
        "cuStreamWaitEvent": streams.cudaStreamWaitEvent,
        "cuStreamAddCallback": streams.cudaStreamAddCallback,
        "cuLaunchHostFunc": streams.cudaLaunchHostFunc,
        "cuStreamGetFlags": streams.cudaStreamGetFlags,
        "cuStreamGetPriority": streams.cudaStreamGetPriority,
        "cuStreamGetId": streams.cudaStreamGetId,
        "cuStreamGetDevice": streams.cudaStreamGetDevice,
        "cuStreamSetAttribute": streams.cudaStreamSetAttribute,
        "cuStreamGetAttribute": streams.cudaStreamGetAttribute,
        "cuStreamCopyAttributes": streams.cudaStreamCopyAttributes,
        "cuEventDestroy_v2": events.cudaEventDestroy,
        "cuEventRecord": events.cudaEventRecord,
        "cuEventRecordWithFlags": events.cudaEventRecordWithFlags,
        "cuEventQuery": events.cudaEventQuery,
        "cuEventSynchronize": events.cudaEventSynchronize,
        "cuEventElapsedTime": events.cudaEventElapsedTime,
        "cuEventElapsedTime_v2": events.cudaEventElapsedTime,
    },
)


@api.export
def cuStreamGetCtx(stream: StreamPointer, handle: Out[Pointer]) -> None:
    handle.set(context_handles.add(stream_at(stream).device))


@api.export
def cuStreamGetCtx_v2(stream: StreamPointer, handle: Out[Pointer], green_context: Out[Pointer]) -> None:
    handle.set_if_given(context_handles.add(stream_at(stream).device))
    green_context.set_if_given(0)


@api.export
def cuStreamGetGreenCtx(stream: StreamPointer, green_context: Out[Pointer]) -> None:
    stream_at(stream)
    green_context.set(0)


@api.export_as("cuStreamWriteValue32_v2")
def cuStreamWriteValue32(stream: StreamPointer, address: Pointer, value: UInt, flags: UInt) -> None:
    _write_words(stream, address, [value], flags)


@api.export_as("cuStreamWriteValue64_v2")
def cuStreamWriteValue64(stream: StreamPointer, address: Pointer, value: UInt64, flags: UInt) -> None:
    _write_words(stream, address, [value & 0xFFFFFFFF, value >> 32], flags)


def _write_words(handle: int, address: int, words: list[int], flags: int) -> None:
    stream = stream_at(handle)
    require(flags <= enums.CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER, f"unknown flags {flags:#x}")
    require(address % (4 * len(words)) == 0, "the address is not aligned")
    fills = [transfers.plan_fill(stream.device, Box(address + 4 * at), word, 4, 4) for at, word in enumerate(words)]
    for fill in fills:
        transfers.fill(stream, fill, asynchronous=True)
