"""Lending the host's tensors to a Triton kernel.

Each is copied into device memory for the launch, and back. Kernels reach that memory much faster than the host's own,
it is aligned as a GPU's is, and `check` knows its bounds.
"""

from __future__ import annotations

import contextlib
import copy
import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from warpglass.machine.address_space import Allocation
from warpglass.machine.device import Device

Span = tuple[int, int]  # start and end

_KEPT_ALIGNMENT = 16  # Triton compiles a kernel for whether each pointer is a multiple of this


@contextlib.contextmanager
def on_device(device: Device, arguments: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """The arguments with device addresses in place of tensors. Waits for the kernel, and raises if it faulted."""
    spans: list[Span] = []

    def note(tensor: Any) -> Any:
        if tensor.data_ptr() and not device.memory.space.find(tensor.data_ptr()):
            spans.append(_storage(tensor))
        return tensor

    def address_of(tensor: Any) -> int:
        address: int = tensor.data_ptr()
        moves = (_start(copies[start, end], start) - start for start, end in copies if start <= address < end)
        return address + next(moves, 0)

    _replace_tensors(tuple(arguments), note)
    copies: dict[Span, Allocation] = {}
    try:
        for start, end in _merged(spans):
            copies[start, end] = device.memory.allocate(end - start + start % _KEPT_ALIGNMENT, purpose="tensor")
            ctypes.memmove(_host_start(copies[start, end], start), start, end - start)
        yield _replace_tensors(tuple(arguments), address_of)
        device.synchronize()
        for (start, end), allocation in copies.items():
            _copy_if_changed(start, _host_start(allocation, start), end - start)
    finally:
        device.wait()
        for allocation in copies.values():
            device.memory.release(allocation)


def _replace_tensors(value: Any, replace: Callable[[Any], Any]) -> Any:
    if hasattr(value, "data_ptr"):
        return replace(value)
    if isinstance(value, tuple):
        items = [_replace_tensors(item, replace) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    if hasattr(value, "block_shape") and hasattr(value, "base"):  # a TensorDescriptor
        descriptor = copy.copy(value)
        descriptor.base = replace(value.base)
        return descriptor
    return value


def _storage(tensor: Any) -> Span:
    """All the memory that a tensor is a view of, since a kernel may be told strides of its own."""
    if hasattr(tensor, "untyped_storage"):
        if tensor.device.type != "cpu":
            raise TypeError(f"a tensor is on {tensor.device}, and warpglass needs it on the CPU")
        storage = tensor.untyped_storage()
        return storage.data_ptr(), storage.data_ptr() + storage.nbytes()
    if hasattr(getattr(tensor, "base", None), "data_ptr"):  # from triton.reinterpret
        return _storage(tensor.base)
    if hasattr(tensor, "__array_interface__"):
        return np.lib.array_utils.byte_bounds(tensor)
    raise TypeError(
        f"cannot tell how much memory a {type(tensor).__name__} holds; "
        "pass a PyTorch tensor, an object with __array_interface__, or device memory"
    )


def _merged(spans: list[Span]) -> list[Span]:
    """Tensors that share memory on the host must share it on the device."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def _start(allocation: Allocation, original: int) -> int:
    return allocation.address + original % _KEPT_ALIGNMENT


def _host_start(allocation: Allocation, original: int) -> int:
    return allocation.host_address + original % _KEPT_ALIGNMENT


def _copy_if_changed(to: int, source: int, size: int) -> None:
    """An input may be in memory that cannot be written, such as a mapped file."""
    if ctypes.CDLL(None).memcmp(ctypes.c_void_p(to), ctypes.c_void_p(source), ctypes.c_size_t(size)):
        ctypes.memmove(to, source, size)
