"""Exchanging arrays with other libraries. NumPy writes the DLPack capsules and minds their lifetime."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warpglass.host.layout import Layout

CPU, CUDA, _PINNED = 1, 2, 3  # DLDeviceType
_UNSIGNED, _BFLOAT = 1, 4  # DLDataTypeCode

# Where DLTensor.device lies in each kind of capsule, and its type's code after that.
_DEVICE_OFFSETS = {b"dltensor": 8, b"dltensor_versioned": 40}
_TYPE_CODE_OFFSET = 12

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Memory:
    def __init__(self, address: int, size: int, owner: object) -> None:
        self.owner = owner
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1", "data": (address, False)}


def view_of(start: int, layout: Layout, owner: object) -> NDArray[Any]:
    """An array over a buffer that starts at this address. It keeps `owner` alive."""
    if not layout.size:
        return np.empty(layout.shape, layout.dtype)
    memory = np.asarray(_Memory(start, layout.span.stop, owner))
    return np.ndarray(layout.shape, layout.dtype, memory, layout.offset, layout.strides)


def relabelled(capsule: object, device: tuple[int, int]) -> object:
    """NumPy's capsule, changed to say that its address is on another device."""
    (ctypes.c_int32 * 2).from_address(_device_field(capsule))[:] = list(device)
    return capsule


def _device_field(capsule: object) -> int:
    name = _capsule_name(capsule)
    return int(_capsule_pointer(capsule, name)) + _DEVICE_OFFSETS[name]


class _BfloatsAsBits:
    """NumPy has no bfloat16, so such a tensor becomes one of uint16. Others stay as they are."""

    def __init__(self, tensor: Any) -> None:
        self.__dlpack_device__, self._export = tensor.__dlpack_device__, tensor.__dlpack__

    def __dlpack__(self, **options: object) -> Any:
        capsule = self._export(**options)
        code = ctypes.c_uint8.from_address(_device_field(capsule) + _TYPE_CODE_OFFSET)
        if code.value == _BFLOAT:
            code.value = _UNSIGNED
        return capsule


def is_on_host(tensor: Any) -> bool:
    return tensor.__dlpack_device__()[0] in (CPU, _PINNED)


def host_array(value: Any) -> NDArray[Any] | None:
    """A NumPy array that shares the memory of an array or tensor on the host; None if the value is neither."""
    if isinstance(value, np.ndarray):
        return value
    if not hasattr(value, "__dlpack_device__") or not is_on_host(value):
        return None
    array = np.from_dlpack(_BfloatsAsBits(value))
    if array.flags.writeable or not array.flags.c_contiguous or _can_say_read_only(value):
        return array
    return view_of(array.ctypes.data, Layout.dense(array.shape, array.dtype), array)


def _can_say_read_only(tensor: Any) -> bool:
    """DLPack could not before version 1, so NumPy takes every older tensor for read-only."""
    try:
        name: bytes = _capsule_name(tensor.__dlpack__(max_version=(1, 0)))
    except TypeError:
        return False
    return name == b"dltensor_versioned"


def foreign_array(interface: dict[str, Any]) -> tuple[int, Layout]:
    """The address and layout of another library's array on a real GPU, from its `__cuda_array_interface__`."""
    is_bfloat = interface["typestr"][1:] == "V2"
    layout = Layout.dense(interface["shape"], "u2" if is_bfloat else interface["typestr"])
    return interface["data"][0], Layout(layout.shape, layout.dtype, interface.get("strides") or layout.strides, 0)
