"""Where an array's elements lie in its buffer, and the views of them. No memory is touched."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from warpglass.host.errors import ArgumentError

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


@dataclass(frozen=True)
class Layout:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    strides: tuple[int, ...]  # in bytes
    offset: int  # of the first element

    @staticmethod
    def dense(shape: Shape, dtype: DTypeLike, offset: int = 0) -> Layout:
        """In C order."""
        element = np.dtype(dtype)
        sizes, element = sizes_of(shape) + element.shape, element.base
        if element.hasobject or not element.isnative or not element.itemsize:
            raise ArgumentError(f"a GPU cannot hold elements of dtype {element}")
        if any(size < 0 for size in sizes):
            raise ArgumentError(f"the shape {sizes} has a negative size")
        strides = tuple(element.itemsize * math.prod(sizes[axis + 1 :]) for axis in range(len(sizes)))
        return Layout(sizes, element, strides, offset)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @functools.cached_property
    def is_contiguous(self) -> bool:
        expected = self.dtype.itemsize
        for size, stride in zip(reversed(self.shape), reversed(self.strides), strict=True):
            if size > 1 and stride != expected:
                return self.size == 0
            expected *= size
        return True

    @property
    def span(self) -> range:
        """The bytes from its lowest element to the end of its highest."""
        reaches = [(size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True)]
        lowest = self.offset + sum(reach for reach in reaches if reach < 0)
        highest = self.offset + sum(reach for reach in reaches if reach > 0)
        return range(lowest, highest + self.dtype.itemsize)

    def indexed(self, key: object) -> Layout:
        """By NumPy's rules for integers, slices, one ellipsis, or the name of a field."""
        if isinstance(key, str):
            return self._field(key)
        shape, strides, offset = [], [], self.offset
        for index, size, stride in zip(self._one_index_an_axis(key), self.shape, self.strides, strict=True):
            if isinstance(index, slice):
                chosen = range(size)[index]
                shape.append(len(chosen))
                strides.append(stride * chosen.step)
                offset += stride * chosen.start if chosen else 0
            elif not isinstance(index, int | np.integer) or isinstance(index, bool):
                raise IndexError(f"a device array takes integers and slices as indices, not {type(index).__name__}")
            elif -size <= index < size:
                offset += stride * (int(index) % size)
            else:
                raise IndexError(f"index {index} is out of bounds for an axis of size {size}")
        return Layout(tuple(shape), self.dtype, tuple(strides), offset)

    def reshaped(self, shape: Shape) -> Layout:
        self._require_contiguous("reshaped")
        sizes = sizes_of(shape)
        known = math.prod(size for size in sizes if size != -1)
        if sizes.count(-1) == 1 and known:
            sizes = tuple(self.size // known if size == -1 else size for size in sizes)
        if math.prod(sizes) != self.size:
            raise ArgumentError(f"an array of {self.size} elements cannot have the shape {sizes_of(shape)}")
        return Layout.dense(sizes, self.dtype, self.offset)

    def reinterpreted(self, dtype: DTypeLike) -> Layout:
        self._require_contiguous("viewed as another dtype")
        element = np.dtype(dtype)
        if element.itemsize == self.dtype.itemsize:
            return Layout.dense(self.shape, element, self.offset)
        row_bytes = math.prod(self.shape[-1:]) * self.dtype.itemsize
        if not element.itemsize or row_bytes % element.itemsize:
            raise ArgumentError(f"rows of {row_bytes} bytes do not divide into elements of {element}")
        return Layout.dense((*self.shape[:-1], row_bytes // element.itemsize), element, self.offset)

    def _one_index_an_axis(self, key: object) -> list[object]:
        indices = list(key) if isinstance(key, tuple) else [key]
        gap = next((place for place, index in enumerate(indices) if index is Ellipsis), len(indices))
        before, after = indices[:gap], indices[gap + 1 :]
        missing = len(self.shape) - len(before) - len(after)
        if missing < 0:
            raise IndexError(f"too many indices for an array of shape {self.shape}")
        return [*before, *[slice(None)] * missing, *after]

    def _field(self, name: str) -> Layout:
        fields = self.dtype.fields
        if fields is None or name not in fields:
            raise IndexError(f"dtype {self.dtype} has no field {name!r}")
        inner = Layout.dense((), fields[name][0], self.offset + fields[name][1])
        return Layout(self.shape + inner.shape, inner.dtype, self.strides + inner.strides, inner.offset)

    def _require_contiguous(self, participle: str) -> None:
        if not self.is_contiguous:
            raise ArgumentError(f"only a contiguous array can be {participle}")


def sizes_of(shape: Shape) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, shape)) if isinstance(shape, Iterable) else (operator.index(shape),)
    except TypeError:
        raise ArgumentError(f"a shape is a whole number or a tuple of them, not {shape!r}") from None
