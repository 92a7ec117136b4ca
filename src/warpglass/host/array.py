"""Arrays in device memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from warpglass.host import dlpack
from warpglass.host.context import Buffer
from warpglass.host.errors import ArgumentError
from warpglass.host.layout import Layout, Shape
from warpglass.host.streams import Stream, stream_handle


class Array:
    """An array on a device, made by `Device.array`, `empty` or `zeros`. It is freed when it and its views are gone.

    Slices and fields are views, as in NumPy. An index that picks one element copies it to the host.
    """

    def __init__(self, buffer: Buffer, layout: Layout) -> None:
        self._buffer = buffer
        self._layout = layout

    @property
    def shape(self) -> tuple[int, ...]:
        return self._layout.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._layout.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return self._layout.size

    @property
    def nbytes(self) -> int:
        return self._layout.nbytes

    @property
    def address(self) -> int:
        """The device pointer to its first element. It is valid only while the array is alive."""
        return self._buffer.address + self._layout.offset

    def numpy(self, stream: Stream | None = None) -> NDArray[Any]:
        """A copy on the host, made after the stream's earlier work. Raises CudaError if a kernel faulted."""
        if not self._layout.is_contiguous:
            return self._download_span(stream)[1].copy()
        values = np.empty(self.shape, self.dtype)
        context = self._buffer.context
        backend = context.live_backend("array")
        backend.download(values.ctypes.data, self.address, self.nbytes, stream_handle(context, stream))
        return values

    def set(self, values: Array | ArrayLike, stream: Stream | None = None) -> None:
        """Copy values in, after the stream's earlier work. They are converted and broadcast as NumPy would."""
        context = self._buffer.context
        backend, place = context.live_backend("array"), stream_handle(context, stream)
        if isinstance(values, Array) and self._can_copy_directly(values):
            backend.copy(self.address, values.address, self.nbytes, place)
            return
        converted = self._converted(values)
        if not self._layout.is_contiguous:
            span, elements = self._download_span(stream)
            elements[...] = converted
            backend.upload(self._buffer.address + self._layout.span.start, span.ctypes.data, span.size, place)
        elif converted.ndim == 0 and (pattern := _pattern(converted.tobytes(), self.address)):
            backend.fill(self.address, pattern, self.nbytes, place)
        else:
            dense = np.ascontiguousarray(np.broadcast_to(converted, self.shape))
            backend.upload(self.address, dense.ctypes.data, self.nbytes, place)

    def reshape(self, shape: Shape, *more: int) -> Array:
        """A view with another shape. One size may be -1."""
        return Array(self._buffer, self._layout.reshaped((shape, *more) if more else shape))  # type: ignore[arg-type]

    def view(self, dtype: DTypeLike) -> Array:
        """The same bytes as another dtype."""
        return Array(self._buffer, self._layout.reinterpreted(dtype))

    def __getitem__(self, key: object) -> Any:
        chosen = Array(self._buffer, self._layout.indexed(key))
        return chosen if chosen.shape else chosen.numpy()[()]

    def __setitem__(self, key: object, values: Array | ArrayLike) -> None:
        Array(self._buffer, self._layout.indexed(key)).set(values)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __eq__(self, other: object) -> Any:
        """Element by element, on the host: comparing identities would let `assert a != 0` pass whatever it held."""
        return self.numpy() == other

    def __ne__(self, other: object) -> Any:
        return self.numpy() != other

    __hash__ = object.__hash__

    def __reduce__(self) -> NoReturn:
        raise ArgumentError("a device array cannot be pickled or copied this way; use numpy(), or Device.array()")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.numpy()) if self.ndim <= 1 else (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<warpglass.Array {self.shape} {self.dtype} on {self._buffer.context.backend.name}>"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("a device array cannot become a NumPy array without a copy")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        ordinal = self._buffer.context.backend.hardware_ordinal
        return (dlpack.CPU, 0) if ordinal is None else (dlpack.CUDA, ordinal)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Waits for the device, then shares the memory: a virtual GPU's as a CPU tensor, a real one's as CUDA's."""
        backend, device = self._buffer.context.live_backend("array"), self.__dlpack_device__()
        backend.synchronize()
        options: dict[str, Any] = {} if max_version is None else {"max_version": max_version}
        if not copy and dl_device in (None, device):
            view = dlpack.view_of(backend.host_address(self._buffer.address), self._layout, self._buffer)
            if backend.wants_debug_code:
                self.set(view.copy())  # The checker cannot see what the other library writes, so all counts as set.
            return dlpack.relabelled(view.__dlpack__(**options), device)
        if copy is False or (dl_device or device) != (dlpack.CPU, 0):
            raise BufferError("a device array can be shared where it is, or copied to the CPU")
        return self.numpy().__dlpack__(**options)

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        """Waits for the device. With this, CuPy and Numba share the memory of a real GPU's array."""
        backend = self._buffer.context.live_backend("array")
        if backend.hardware_ordinal is None:
            raise AttributeError("__cuda_array_interface__: the array is not on a real GPU")
        backend.synchronize()
        strides = None if self._layout.is_contiguous else self._layout.strides
        described = {"shape": self.shape, "strides": strides, "typestr": self.dtype.str, "descr": self.dtype.descr}
        return {**described, "data": (self.address if self.size else 0, False), "version": 3}

    def _can_copy_directly(self, source: Array) -> bool:
        return (
            source._buffer.context is self._buffer.context
            and (source.shape, source.dtype) == (self.shape, self.dtype)
            and source._layout.is_contiguous
            and self._layout.is_contiguous
            and abs(source.address - self.address) >= self.nbytes
        )

    def _converted(self, values: Array | ArrayLike) -> NDArray[Any]:
        try:
            converted = np.asarray(to_host(values), self.dtype)
            np.broadcast_to(converted, self.shape)
        except (TypeError, ValueError, OverflowError) as error:
            raise ArgumentError(f"cannot store these values in a {self.dtype} array {self.shape}: {error}") from None
        return converted

    def _download_span(self, stream: Stream | None) -> tuple[NDArray[np.uint8], NDArray[Any]]:
        """Every byte among the elements, and the elements as a view of those."""
        layout, span = self._layout, self._layout.span
        data = Array(self._buffer, Layout.dense(len(span), np.uint8, span.start)).numpy(stream)
        return data, np.ndarray(layout.shape, layout.dtype, data, layout.offset - span.start, layout.strides)


def to_host(values: Any) -> Any:
    """Something that NumPy can read, from any library's array or tensor on any device."""
    if isinstance(values, Array):
        return values.numpy()
    if isinstance(values, np.ndarray) or not hasattr(values, "__dlpack_device__"):
        return values
    if dlpack.is_on_host(values):
        return np.from_dlpack(values)
    return np.from_dlpack(values, device="cpu")


def _pattern(element: bytes, address: int) -> bytes | None:
    """What a fill must repeat to give this element, if a fill can."""
    for size in (4, 2, 1):
        if address % size == 0 and element == element[:size] * (len(element) // size):
            return element[:size]
    return None
