"""A device between two resets, and the memory that belongs to it."""

from __future__ import annotations

import collections
import contextlib
import weakref

from warpglass.errors import CudaError
from warpglass.host.backend import Backend
from warpglass.host.errors import ArgumentError

# Freeing waits for the device, so a little garbage is left until something else has waited.
_MOST_GARBAGE_BYTES = 32 << 20
_MOST_GARBAGE_BUFFERS = 1024

# A finaliser can run while any lock is held, so it only leaves a note, here or in a context's garbage.
_abandoned: collections.deque[Backend] = collections.deque()


class Context:
    """Arrays, streams and events refer to this, so the back end lasts as long as any of them."""

    def __init__(self, backend: Backend) -> None:
        _close_abandoned()
        self.backend = backend
        self.is_open = True
        self.garbage: collections.deque[tuple[int, int]] = collections.deque()  # addresses and sizes
        self._finaliser = weakref.finalize(self, _abandoned.append, backend)

    def close(self) -> None:
        """Release the backend. Closing again does nothing."""
        self.is_open = False
        if self._finaliser.detach():
            self.backend.close()

    def live_backend(self, noun: str) -> Backend:
        if not self.is_open:
            raise ArgumentError(f"the {noun} was lost when its device was reset")
        return self.backend

    def require_own(self, owner: Context, noun: str) -> None:
        owner.live_backend(noun)
        if owner is not self:
            raise ArgumentError(f"the {noun} belongs to another device")

    def allocate(self, size: int) -> Buffer:
        if not size:
            return Buffer(self, 0, 0, owned=False)
        garbage = self.garbage.copy()
        if len(garbage) > _MOST_GARBAGE_BUFFERS or sum(size for _, size in garbage) > _MOST_GARBAGE_BYTES:
            self.collect()
        try:
            address = self.backend.allocate(size)
        except CudaError as error:
            if error.name != "cudaErrorMemoryAllocation":
                raise
            _close_abandoned()
            self.collect()
            address = self.backend.allocate(size)
        return Buffer(self, address, size, owned=True)

    def collect(self) -> None:
        """Free the memory of arrays that are gone."""
        addresses = []
        with contextlib.suppress(IndexError):
            while True:
                addresses.append(self.garbage.popleft()[0])
        if addresses:
            self.backend.free(addresses)


class Buffer:
    """Device memory, shared by an array and its views. A module's variables are not `owned`."""

    __slots__ = ("address", "context", "owned", "size")

    def __init__(self, context: Context, address: int, size: int, *, owned: bool) -> None:
        self.context, self.address, self.size, self.owned = context, address, size, owned

    def __del__(self) -> None:
        if self.owned:
            self.context.garbage.append((self.address, self.size))


def _close_abandoned() -> None:
    with contextlib.suppress(IndexError):
        while True:
            _abandoned.popleft().close()
