"""Checks a kernel's arguments against its parameters, and packs them as the kernel reads them."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from warpglass.host import cpp_types, dlpack
from warpglass.host.array import Array
from warpglass.host.context import Context
from warpglass.host.cpp_types import CppType
from warpglass.host.errors import ArgumentError
from warpglass.host.signatures import Parameter
from warpglass.host.staging import Loan
from warpglass.libraries import formats

# The struct module's code for each of NumPy's.
_CODES = {
    "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q", "u8": "Q",
    "f2": "e", "f4": "f", "f8": "d",
}  # fmt: skip


class QuickPacker:
    """Packs the usual launch, of plain numbers and device arrays of the exact dtype, with one call of `struct`."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        codes, end = ["<"], 0
        self._format: struct.Struct | None = None
        self._pointers: list[tuple[int, np.dtype[Any] | None]] = []
        for index, parameter in enumerate(parameters):
            wanted = parameter.type
            code = None if wanted.dtype is None else _CODES.get(wanted.dtype.str[1:])
            if code is None:
                return
            codes.append(f"{parameter.offset - end}x{code}")
            end = parameter.offset + parameter.size
            if wanted.pointee is not None:
                self._pointers.append((index, wanted.pointee.dtype))
        self._format = struct.Struct("".join(codes))

    def pack(self, context: Context, arguments: tuple[object, ...]) -> bytes | None:
        """None leaves the launch to `Packer`, which takes more and explains what it refuses."""
        if self._format is None:
            return None
        values = list(arguments)
        try:
            for index, dtype in self._pointers:
                array = values[index]
                if not isinstance(array, Array) or array._buffer.context is not context:
                    return None
                layout = array._layout
                if not layout.is_contiguous or (dtype is not None and layout.dtype != dtype):
                    return None
                values[index] = array._buffer.address + layout.offset
            return self._format.pack(*values)
        except (IndexError, OverflowError, TypeError, struct.error):
            return None


class Packer:
    """Packs the arguments of one launch. A refusal is an ArgumentError whose text follows the parameter's name."""

    __slots__ = ("context", "data", "loans")

    def __init__(self, context: Context, size: int) -> None:
        self.context = context
        self.data = bytearray(size)
        self.loans: list[Loan] = []  # host arrays, whose device addresses are still to be filled in

    def add(self, parameter: Parameter, value: object) -> None:
        if parameter.is_raw and parameter.type.dtype is not None:
            self._put_raw(parameter, value)
        elif parameter.type.dtype is None:
            self._put_bytes(parameter.offset, parameter.size, value)
        else:
            self._put(parameter.offset, parameter.type, value)

    def _put(self, offset: int, wanted: CppType, value: object) -> None:
        dtype = wanted.dtype
        assert dtype is not None
        if wanted.pointee is not None:
            self._put_pointer(offset, wanted.pointee, value)
        elif dtype.kind == "f":
            self._put_float(offset, dtype.itemsize, value)
        elif dtype.kind == "b":
            self._put_integer(offset, 1, range(2), value)
        elif dtype.kind in "iu":
            count = 1 << 8 * dtype.itemsize
            least = -count // 2 if dtype.kind == "i" or wanted.is_enum else 0
            self._put_integer(offset, dtype.itemsize, range(least, count if wanted.is_enum else least + count), value)
        elif wanted.name.endswith("__nv_bfloat16") and isinstance(value, float | int | np.floating):
            self._put_bfloat(offset, value)
        elif dtype.subdtype is not None:
            self._put_elements(offset, wanted, dtype, value)
        else:
            self._put_struct(offset, wanted, dtype, value)

    def _put_raw(self, parameter: Parameter, value: object) -> None:
        offset, size, kind = parameter.offset, parameter.size, parameter.type.name[1]
        if kind == "f" or (kind == "b" and size > 1 and isinstance(value, float | np.floating)):
            self._put_float(offset, size, value)
        elif size == 8 and not isinstance(value, numbers.Number):
            self._put_pointer(offset, CppType("void"), value)
        else:
            self._put_integer(offset, size, range(-(1 << 8 * size - 1), 1 << 8 * size), value)

    def _put_integer(self, offset: int, size: int, allowed: range, value: object) -> None:
        if not isinstance(value, int | np.integer | np.bool_):
            raise ArgumentError(f"needs an integer, not {_kind_of(value)}")
        number = int(value)
        if number not in allowed:
            raise ArgumentError(f"cannot hold {number}")
        self.data[offset : offset + size] = number.to_bytes(size, "little", signed=number < 0)

    def _put_float(self, offset: int, size: int, value: Any) -> None:
        if not isinstance(value, float | int | np.floating | np.integer):
            raise ArgumentError(f"needs a real number, not {_kind_of(value)}")
        try:
            struct.pack_into("<" + _CODES[f"f{size}"], self.data, offset, float(value))
        except OverflowError:
            raise ArgumentError(f"cannot hold {value}") from None

    def _put_bfloat(self, offset: int, value: float | np.floating[Any]) -> None:
        try:
            single = np.frombuffer(struct.pack("<f", value), np.float32)
        except (OverflowError, struct.error):
            raise ArgumentError(f"cannot hold {value}") from None
        formats.store(np.frombuffer(self.data, formats.BFLOAT16, 1, offset), single)

    def _put_pointer(self, offset: int, pointee: CppType, value: object) -> None:
        if isinstance(value, Array):
            layout, owner = value._layout, value._buffer.context
            if owner is not self.context:
                whose = "of another device" if owner.is_open else "that was lost when its device was reset"
                raise ArgumentError(f"was given an array {whose}")
            _check_elements(pointee, layout.dtype, layout.is_contiguous)
            self.data[offset : offset + 8] = value.address.to_bytes(8, "little")
        elif value is not None:
            try:
                self._put_foreign(offset, pointee, value)
            except (BufferError, RuntimeError) as error:  # such as PyTorch's, for a tensor that requires grad
                raise ArgumentError(f"cannot use this {_kind_of(value)}: {error}") from None

    def _put_foreign(self, offset: int, pointee: CppType, value: object) -> None:
        if (host := dlpack.host_array(value)) is not None:
            _check_elements(pointee, host.dtype, host.flags.c_contiguous)
            self.loans.append(Loan(offset, host, writes=host.flags.writeable and not pointee.is_const))
        elif (interface := getattr(value, "__cuda_array_interface__", None)) is None:
            raise ArgumentError(f"needs an array or None, not {_kind_of(value)}")
        elif self.context.backend.hardware_ordinal is None:
            raise ArgumentError(
                f"was given another GPU's {_kind_of(value)}, since a virtual Device shares memory with no other "
                "library; move it to the CPU first"
            )
        else:
            address, layout = dlpack.foreign_array(interface)
            _check_elements(pointee, layout.dtype, layout.is_contiguous)
            self.data[offset : offset + 8] = address.to_bytes(8, "little")

    def _put_elements(self, offset: int, wanted: CppType, dtype: np.dtype[Any], value: object) -> None:
        element, count = wanted.element, dtype.shape[0]
        assert element is not None
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if not isinstance(value, Sequence) or len(value) != count:
            raise ArgumentError(f"needs {count} values")
        for index in range(count):
            self._put(offset + index * dtype.itemsize // count, element, value[index])

    def _put_struct(self, offset: int, wanted: CppType, dtype: np.dtype[Any], value: object) -> None:
        if isinstance(value, np.ndarray | np.generic):
            if value.nbytes != dtype.itemsize or not cpp_types.can_hold(value.dtype, dtype):
                raise ArgumentError(f"needs one value of dtype {dtype}, not {_kind_of(value)}")
            self._put_bytes(offset, dtype.itemsize, value)
            return
        fields = dtype.fields
        if fields is None:
            self._put_bytes(offset, dtype.itemsize, value)
            return
        for name, item in _by_field(list(fields), value).items():
            member = wanted.members.get(name) or CppType(name, fields[name][0])
            try:
                self._put(offset + fields[name][1], member, item)
            except ArgumentError as error:
                raise ArgumentError(f"has a field {name}, which {error}") from None

    def _put_bytes(self, offset: int, size: int, value: object) -> None:
        """For a type of which only the size is known."""
        if isinstance(value, int) and size <= 8:  # perhaps an enum
            self._put_integer(offset, size, range(-(1 << 8 * size - 1), 1 << 8 * size), value)
            return
        is_plain = isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject
        data = value.tobytes() if is_plain else value  # type: ignore[attr-defined]
        if not isinstance(data, bytes) or len(data) != size:
            raise ArgumentError(f"needs a NumPy value of {size} bytes, not {_kind_of(value)}")
        self.data[offset : offset + size] = data


def _check_elements(pointee: CppType, given: np.dtype[Any], is_contiguous: bool) -> None:
    wanted = pointee.dtype
    if given.hasobject:
        raise ArgumentError("was given an array of Python objects")
    if wanted is not None and given != wanted and not cpp_types.can_hold(given, wanted):
        has_any_sign = pointee.is_enum or pointee.name.removeprefix("const ") == "char"
        if not (has_any_sign and given.kind in "iu" and given.isnative and given.itemsize == wanted.itemsize):
            raise ArgumentError(f"needs an array of {wanted}, not {given}")
    if not is_contiguous:
        raise ArgumentError("needs a C-contiguous array, and this one is not contiguous; pass a copy")


def _by_field(names: list[str], value: object) -> Mapping[str, object]:
    if isinstance(value, complex):
        value = (value.real, value.imag)
    if isinstance(value, tuple | list) and len(value) == len(names):
        return dict(zip(names, value, strict=True))
    if isinstance(value, Mapping) and set(value) == set(names):
        return value
    raise ArgumentError(f"needs a structured value, or a tuple or dict of its fields ({', '.join(names)})")


def _kind_of(value: object) -> str:
    if isinstance(value, np.ndarray | Array):
        return f"an array {value.shape} of {value.dtype}"
    return str(value.dtype) if isinstance(value, np.generic) else type(value).__name__
