"""Streams: arrays of one to three axes on a device."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from warpglass.brook import elements
from warpglass.brook.elements import Element
from warpglass.brook.syntax import MOST_AXES
from warpglass.host.device import Device
from warpglass.host.errors import ArgumentError

MOST_ELEMENTS = 2**31 - 1


@functools.cache
def default_device() -> Device:
    return Device()


class Stream:
    """Made by `stream` or `zeros`. `shape` counts elements; a vector's components are one more axis in NumPy."""

    def __init__(self, shape: tuple[int, ...], element: Element, device: Device) -> None:
        if not 1 <= len(shape) <= MOST_AXES or min(shape) < 1 or math.prod(shape) > MOST_ELEMENTS:
            limits = f"1 to {MOST_AXES} axes and 1 to {MOST_ELEMENTS:,} elements"
            raise ArgumentError(f"a stream has {limits}, so its shape cannot be {shape}")
        self.shape, self.element, self.device = shape, element.name, device
        self.array = device.empty(shape + element.axes, element.dtype)  # for CUDA kernels to use

    def set(self, values: ArrayLike) -> None:
        """Brook's streamRead. Values are broadcast as NumPy would."""
        self.array.set(converted(values, element_named(self.element)))

    def numpy(self) -> NDArray[Any]:
        """Brook's streamWrite: a copy on the host."""
        return self.array.numpy()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array.__array__(dtype, copy)

    def __repr__(self) -> str:
        return f"<brook.Stream {self.element}<{', '.join(map(str, self.shape))}>>"


def stream(values: ArrayLike, element: str = "float", device: Device | None = None) -> Stream:
    """A stream that holds a copy of `values`. For an element such as "float4", their last axis is its components."""
    kind = element_named(element)
    host = converted(values, kind)
    if kind.axes and host.shape[-1:] != kind.axes:
        raise ArgumentError(f"{element} values need a last axis of {kind.width}, and these have shape {host.shape}")
    made = Stream(host.shape[:-1] if kind.axes else host.shape, kind, device or default_device())
    made.array.set(host)
    return made


def zeros(
    shape: SupportsIndex | Sequence[SupportsIndex], element: str = "float", device: Device | None = None
) -> Stream:
    try:
        sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    except TypeError:
        raise ArgumentError(f"a stream's shape must be whole numbers, not {shape!r}") from None
    made = Stream(sizes, element_named(element), device or default_device())
    made.array.set(0)
    return made


def element_named(name: str) -> Element:
    if not isinstance(name, str) or name not in elements.ELEMENTS:
        raise ArgumentError(f"a stream holds {elements.DESCRIPTION}; not {name!r}")
    return elements.ELEMENTS[name]


def converted(values: object, element: Element) -> NDArray[Any]:
    """Reals are rounded to the element's precision, but nothing is cut or wrapped to fit an integer."""
    try:
        given = np.asarray(values)
    except ValueError as error:
        raise ArgumentError(f"these values do not make an array: {error}") from None
    is_real = element.dtype.kind == "f"
    if given.dtype.kind not in ("biuf" if is_real else "biu"):
        raise ArgumentError(f"{element.name} cannot hold values of type {given.dtype}")
    result = given.astype(element.dtype, copy=False)
    if not is_real and result is not given and not np.array_equal(result, given):
        raise ArgumentError(f"{element.name} cannot hold values from {given.min()} to {given.max()}")
    return result
