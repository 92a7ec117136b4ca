"""Under `check`, each tensor that the caching allocator hands out has bounds and a lifetime of its own."""

from __future__ import annotations

import collections
import functools
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch.cuda import _gpu_trace

from warpglass.clients.torch import gpu_trace, ordering, registration
from warpglass.clients.torch.views import Tensor
from warpglass.machine.memory.suballocations import Suballocations
from warpglass.machine.streams.stream import Stream

_CUDA = torch._C.DispatchKeySet(torch._C.DispatchKey.CUDA)
_MOST_TRIES = 4
_MOST_HELD, _MOST_HELD_BYTES = 512, 64 << 20


class _Held(NamedTuple):
    tensor: Tensor
    ordinal: int
    counted_bytes: int  # what the allocator's statistics count it as


class Follower:
    """Freed memory that the allocator offers again is held back for a while, so that a stale pointer stays stale.

    The memory statistics leave out what is held.
    """

    def __init__(self) -> None:
        self._blocks = Suballocations()
        self._held: collections.deque[_Held] = collections.deque()
        self._held_bytes: collections.Counter[int] = collections.Counter()  # by device
        self._peaks: collections.Counter[int] = collections.Counter()
        self._may_hold = True
        # The private pools that tensors are now taken from, by device and pool: by which thread, or None for any.
        self._open_pools: dict[tuple[int, object], int | None] = {}
        self._lock = threading.RLock()
        self._empty = torch.library.get_kernel("aten::empty.memory_format", "CUDA")
        self._statistics = torch._C._cuda_memoryStats

    def allocate(self, original: Any, *arguments: Any, **keywords: Any) -> Tensor:
        """The dispatcher's kernel for `empty` and `empty_strided`."""
        make = functools.partial(original.call_boxed, _CUDA, *arguments, **keywords)
        with self._lock:
            ordering.thread.is_allocating = True
            try:
                tensor = make()
                stream = ordering.current_stream(tensor.get_device())
                for _ in range(_MOST_TRIES if self._may_hold and stream.capture is None else 0):
                    size = tensor.untyped_storage().nbytes()
                    freed = self._blocks.freed_bytes(tensor.data_ptr(), size)
                    if not freed or max(freed, size) > _MOST_HELD_BYTES:
                        break
                    del tensor
                    self._hold(max(freed, size), stream)
                    tensor = make()
            finally:
                ordering.thread.is_allocating = False
            self._add(tensor, stream)
        if (caller := sys._getframe().f_back) and caller.f_globals.get("__name__") == "torch.cuda.graphs":
            tensor.zero_()  # `make_graphed_callables` warms up on unset gradients, and drops the results.
        return tensor

    def resize(self, original: Any, tensor: Tensor, *arguments: Any, **keywords: Any) -> Tensor:
        """The dispatcher's kernel for `resize_`. One that has nothing to copy is as good as `empty`."""
        was_empty = not tensor.untyped_storage().nbytes()
        original.call_boxed(_CUDA, tensor, *arguments, **keywords)
        if was_empty:
            self._add(tensor, ordering.current_stream(tensor.get_device()))
        return tensor

    def allocated(self, address: int) -> None:
        """The allocator's own report, which has no size. Memory that is no new tensor's is not told apart."""
        if not ordering.thread.is_allocating:
            self._blocks.forget_from(address)

    def freed(self, address: int) -> None:
        self._blocks.remove(address)

    def _add(self, tensor: Tensor, stream: Stream) -> None:
        storage, ordinal = tensor.untyped_storage(), stream.device.ordinal
        label = f"{str(tensor.dtype).removeprefix('torch.')} tensor of shape {list(tensor.shape)}"
        if self._uses_private_pool(
            ordinal
        ):  # `torch.compile` frees a graph's inputs there, and goes on using their addresses
            self._blocks.forget(storage.data_ptr(), storage.nbytes())
        else:
            self._blocks.add(storage.data_ptr(), storage.nbytes(), label, stream)
        self._peaks[ordinal] = max(self._peaks[ordinal], self._counted(ordinal) - self._held_bytes[ordinal])

    # Holding memory back

    def _hold(self, size: int, stream: Stream) -> None:
        ordinal = stream.device.ordinal
        before = self._counted(ordinal)
        tensor = self._empty.call_boxed(_CUDA, [size], dtype=torch.uint8, device=torch.device("cuda", ordinal))
        self._blocks.reuse(tensor.data_ptr(), size, stream)  # on a GPU, it would be in use from here on
        self._held.append(_Held(tensor, ordinal, self._counted(ordinal) - before))
        self._held_bytes[ordinal] += self._held[-1].counted_bytes
        while len(self._held) > _MOST_HELD or (len(self._held) > 1 and self._held_bytes.total() > _MOST_HELD_BYTES):
            self._release_oldest()

    def _release_oldest(self) -> None:
        held = self._held.popleft()
        self._blocks.forget(held.tensor.data_ptr(), held.tensor.nbytes)
        self._held_bytes[held.ordinal] -= held.counted_bytes

    def releasing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The same function, after giving back all that is held."""

        def call(*arguments: Any) -> Any:
            with self._lock:
                while self._held:
                    self._release_oldest()
            return function(*arguments)

        return call

    # Private pools

    def begin_pool(self, original: Callable[..., None], is_for_thread: bool, ordinal: int, pool: object) -> None:
        self._may_hold = False  # The owner of a private pool counts its blocks.
        self.releasing(original)(ordinal, pool)
        self._open_pools[ordinal, pool] = threading.get_ident() if is_for_thread else None

    def end_pool(self, original: Callable[..., None], ordinal: int, pool: object) -> None:
        self._open_pools.pop((ordinal, pool), None)
        original(ordinal, pool)

    def _uses_private_pool(self, ordinal: int) -> bool:
        users = (thread for (device, _), thread in list(self._open_pools.items()) if device == ordinal)
        return any(thread in (None, threading.get_ident()) for thread in users)

    # Statistics

    def _counted(self, ordinal: int) -> int:
        return int(self._statistics(ordinal)["allocated_bytes"]["all"]["current"])

    def statistics(self, ordinal: int) -> dict[str, Any]:
        with self._lock:
            statistics: dict[str, Any] = self._statistics(ordinal)
            allocated = statistics["allocated_bytes"]["all"]
            allocated["current"] -= self._held_bytes[ordinal]
            allocated["peak"] = max(self._peaks[ordinal], allocated["current"])
        return statistics

    def reset_peak(self, original: Callable[[int], None], ordinal: int) -> None:
        original(ordinal)
        self._peaks[ordinal] = self._counted(ordinal) - self._held_bytes[ordinal]


def follow() -> None:
    """Called once, before the first tensor is made."""
    follower, native = Follower(), torch._C
    kernels = {"empty.memory_format": follower.allocate, "empty_strided": follower.allocate, "resize_": follower.resize}
    for name, kernel in kernels.items():
        original = torch.library.get_kernel(f"aten::{name}", "CUDA")
        registration.register(f"aten::{name}", "CUDA", functools.partial(kernel, original))
    # Compiled code has a way round the dispatcher.
    native._dynamo.guards._empty_strided_cuda = lambda shape, strides, dtype: torch.empty_strided(
        shape, strides, dtype=dtype, device="cuda"
    )
    gpu_trace.activate()
    _gpu_trace.register_callback_for_memory_allocation(follower.allocated)
    _gpu_trace.register_callback_for_memory_deallocation(follower.freed)
    native._cuda_memoryStats = follower.statistics
    native._cuda_resetPeakMemoryStats = functools.partial(follower.reset_peak, native._cuda_resetPeakMemoryStats)
    native._cuda_emptyCache = follower.releasing(native._cuda_emptyCache)
    for scope in ("", "CurrentThread", "CurrentStream"):
        name = f"_cuda_beginAllocate{scope}ToPool"
        setattr(native, name, functools.partial(follower.begin_pool, getattr(native, name), scope == "CurrentThread"))
    native._cuda_endAllocateToPool = functools.partial(follower.end_pool, native._cuda_endAllocateToPool)
