"""An operator's place in its stream.

It nearly always waits for the stream and then runs on the calling thread, which is quickest, and lets its errors be
raised at the caller's line. The tools are not told of that wait, since a GPU's host would have gone on. It is queued
instead during a capture, and when the stream may be waiting for the host.
"""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Callable

import torch

from warpglass.capi.common import handles
from warpglass.machine.streams.library_call import LibraryCall
from warpglass.machine.streams.stream import Stream
from warpglass.machine.streams.work import HostCall
from warpglass.process import contexts, diagnostics


class _Thread(threading.local):
    # While `check` finds a place for a new tensor. With deterministic algorithms, PyTorch fills each one that it tries.
    is_allocating = False


thread = _Thread()
_current_handle = torch._C._cuda_getCurrentRawStream
_sleeping: weakref.WeakSet[Stream] = weakref.WeakSet()


def current_stream(ordinal: int) -> Stream:
    """PyTorch's current stream on a device."""
    handle = _current_handle(ordinal)
    return handles.stream(handle) if handle else contexts.primary(ordinal).legacy_stream


def count_as_launch(ordinal: int) -> None:
    """An operator is a kernel to whoever asks whether the GPU was used, as `pytest --warpglass` does."""
    if note := contexts.primary(ordinal).engine.on_launch:
        note()


def take_turn(stream: Stream, must_wait: bool) -> bool:
    """Wait until an operator may run on this thread, or say that it should be queued. Raises the device's fault."""
    device, queue = stream.device, stream.queue
    if stream.capture is not None and not must_wait:
        return False
    if stream.capture is not None or device.captures or device.engine.state.faulted:
        _raise_what_cuda_would(stream, must_wait)
    with device.lock:
        stream.begin_work()
    if not queue.idle:
        if not must_wait and (queue.may_wait_for_host or any(not each.queue.idle for each in _sleeping)):
            return False
        queue.synchronize()
        if device.engine.state.faulted:
            _raise_what_cuda_would(stream, must_wait)
    return True


def _raise_what_cuda_would(stream: Stream, must_wait: bool) -> None:
    """PyTorch's own call fails in the same way, and so makes the exception that programs expect."""
    device = stream.device
    is_barred = stream is device.legacy_stream and any(capture.blocks_legacy_stream for capture in device.captures)
    if device.engine.state.faulted or is_barred or (must_wait and stream.capture is not None):
        torch.cuda.current_stream(device.ordinal).synchronize()


def announce(stream: Stream, call: LibraryCall, *, has_waited: bool) -> None:
    """Tell the tools of an operator that has run on this thread. `has_waited` if a GPU's host would have, too."""
    if thread.is_allocating:
        return
    with stream.device.lock:
        for observer in stream.device.observers:
            observer.calling(stream, HostCall(lambda: None, library=call))
    for observer in stream.device.observers:
        observer.issued(stream)
    if has_waited:
        stream.synchronize()


def enqueue(stream: Stream, call: LibraryCall, work: Callable[[], None]) -> None:
    """Nobody can catch an error of queued work, so it is reported as a kernel's fault is."""

    def guarded() -> None:
        try:
            work()
        except Exception as error:
            diagnostics.report_fault(f"{call.name} failed in its stream: {error}")

    if thread.is_allocating and stream.capture is None:
        stream.queue.call(guarded)  # unknown to the tools, as in `announce`
    else:
        stream.enqueue(HostCall(guarded, library=call))


def sleep(cycles: int) -> None:
    """For `torch.cuda._sleep`, with which tests keep a stream busy."""
    stream = current_stream(torch.cuda.current_device())
    _sleeping.add(stream)
    enqueue(stream, LibraryCall("_sleep", ()), lambda: time.sleep(cycles / (1e3 * stream.device.spec.clock_khz)))
