"""C++ types, as far as checking arguments needs them, and their NumPy dtypes."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

ADDRESS = np.dtype("u8")

_SCALARS = {
    "bool": "?", "char": "i1", "signed char": "i1", "unsigned char": "u1", "short": "i2", "unsigned short": "u2",
    "int": "i4", "unsigned int": "u4", "long": "i8", "unsigned long": "u8", "long long": "i8",
    "unsigned long long": "u8", "float": "f4", "double": "f8", "__half": "f2",
}  # fmt: skip
_VECTOR_ELEMENTS = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "long": "i8",
    "ulong": "u8", "longlong": "i8", "ulonglong": "u8", "float": "f4", "double": "f8", "__half": "f2",
}  # fmt: skip


@dataclass(frozen=True)
class CppType:
    name: str
    dtype: np.dtype[Any] | None = None  # None for void, and for a type of which only the name is known
    pointee: CppType | None = None
    is_const: bool = False
    members: Mapping[str, CppType] = field(default_factory=dict)  # of a struct, where they are known
    element: CppType | None = None  # of an array
    is_enum: bool = False  # the compiler does not say whether it is signed

    @property
    def is_known(self) -> bool:
        if self.pointee is not None:
            return self.pointee.is_known
        return self.dtype is not None or self.name.removeprefix("const ") == "void"


def from_spelling(spelling: str) -> CppType:
    """From a demangled name, such as "float const*"."""
    spelling = re.sub(r"\s*\b(volatile|restrict)\b", "", spelling).strip()
    if spelling.endswith("*"):
        pointee = from_spelling(spelling[:-1])
        return CppType(f"{pointee.name}*", ADDRESS, pointee)
    if spelling.endswith(" const"):
        plain = from_spelling(spelling.removesuffix(" const"))
        return CppType(f"const {plain.name}", plain.dtype, plain.pointee, is_const=True)
    return CppType(spelling, built_in_dtype(spelling))


def built_in_dtype(name: str) -> np.dtype[Any] | None:
    """For C++'s arithmetic types, and CUDA's vector types."""
    if name in _SCALARS:
        return np.dtype(_SCALARS[name])
    vector = re.fullmatch(r"(\w+?)([1-4])", name)
    if vector and vector[1] in _VECTOR_ELEMENTS:
        return np.dtype([(axis, _VECTOR_ELEMENTS[vector[1]]) for axis in "xyzw"[: int(vector[2])]])
    return None


@functools.lru_cache(maxsize=1024)
def can_hold(given: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
    """Whether an array of one dtype is a valid array of the other. The names of fields do not matter.

    Plain numbers will do for a struct that has only such numbers, as float32 does for float4.
    """
    given_leaves, wanted_leaves = _leaves(given), _leaves(wanted)
    if given.itemsize == wanted.itemsize and given_leaves == wanted_leaves:
        return True
    unit = given_leaves[0][1] if given_leaves else given
    is_plain = given.names is None and given_leaves == _repeated(unit, given.itemsize)
    return is_plain and wanted_leaves == _repeated(unit, wanted.itemsize)


def _repeated(unit: np.dtype[Any], size: int) -> list[tuple[int, np.dtype[Any]]]:
    return [(offset, unit) for offset in range(0, size, unit.itemsize)]


def _leaves(dtype: np.dtype[Any], start: int = 0) -> list[tuple[int, np.dtype[Any]]]:
    """The offset and type of every number in an element."""
    if dtype.subdtype is not None:
        parts = _repeated(dtype.base, dtype.itemsize) if dtype.itemsize else []
    elif dtype.kind == "c":
        parts = _repeated(np.dtype(f"f{dtype.itemsize // 2}"), dtype.itemsize)
    elif dtype.kind == "S":
        parts = _repeated(np.dtype("i1"), dtype.itemsize)
    elif dtype.fields is not None:
        parts = sorted(((member[1], member[0]) for member in dtype.fields.values()), key=lambda part: part[0])
    else:
        return [(start, dtype)]
    return [leaf for offset, part in parts for leaf in _leaves(part, start + offset)]
