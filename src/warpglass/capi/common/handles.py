"""The numbers that stand for objects in C. The runtime and the driver share them, as CUDA's do."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Generic, TypeVar

from warpglass.capi.shim.values import LEGACY_STREAM, PER_THREAD_STREAM
from warpglass.errors import CudaError, is_unset
from warpglass.machine.streams.stream import Stream
from warpglass.process import contexts

if TYPE_CHECKING:
    from warpglass.machine.memory.pools import MemoryPool
    from warpglass.machine.streams.event import Event

T = TypeVar("T")

# No number is ever used twice, so a stale handle, or one of another kind, is always recognised.
_numbers = itertools.count(0x7E57_0000_0000, 16)


class HandleTable(Generic[T]):
    """An object whose `stale` attribute is true, as after a device reset, counts as removed."""

    def __init__(self, noun: str, error: str = "cudaErrorInvalidResourceHandle") -> None:
        self._noun = noun
        self._error = error
        self._objects: dict[int, T] = {}
        self._handles: dict[int, int] = {}  # by the object's identity

    def add(self, item: T) -> int:
        """The object's handle, which is new unless it has one."""
        handle = self._handles.setdefault(id(item), next(_numbers))
        self._objects[handle] = item
        return handle

    def get(self, handle: int) -> T:
        item = self._objects.get(handle)
        if item is None or getattr(item, "stale", False):
            wrong = f"{handle:#x} is no {self._noun}, or was destroyed"
            raise CudaError(self._error, f"the {self._noun} was never created" if is_unset(handle) else wrong)
        return item

    def items(self) -> list[tuple[int, T]]:
        return list(self._objects.items())

    def find(self, handle: int) -> T | None:
        return self._objects.get(handle)

    def remove(self, handle: int) -> T:
        item = self.get(handle)
        self.discard(item)
        return item

    def discard(self, item: T) -> None:
        self._objects.pop(self._handles.pop(id(item), 0), None)

    def discard_stale(self) -> None:
        for item in list(self._objects.values()):
            if getattr(item, "stale", False):
                self.discard(item)


streams: HandleTable[Stream] = HandleTable("stream")
events: HandleTable[Event] = HandleTable("event")
pools: HandleTable[MemoryPool] = HandleTable("memory pool", "cudaErrorInvalidValue")
contexts.after_reset += [streams.discard_stale, events.discard_stale, pools.discard_stale]


def stream(handle: int) -> Stream:
    """A stream that the program made, or one of the current context's two default streams."""
    if handle <= LEGACY_STREAM:
        return (contexts.thread.current or contexts.device()).legacy_stream
    if handle != PER_THREAD_STREAM:
        return streams.get(handle)
    current = contexts.device()
    found = contexts.thread.streams.get(current)
    if found is None or found.stale:
        found = contexts.thread.streams[current] = Stream(current)
    return found
