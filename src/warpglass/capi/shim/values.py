"""The annotations that give a Python parameter its C type, and the pointers that such parameters receive."""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Iterable
from typing import Annotated, Any, Generic, NamedTuple, Protocol, TypeVar, get_args

from warpglass.errors import CudaError, PointerError
from warpglass.process import shim

T = TypeVar("T")

# The whole address space as one buffer: `struct` reads and writes it several times faster than ctypes does.
MEMORY = memoryview((ctypes.c_char * sys.maxsize).from_address(0)).cast("B")

LEGACY_STREAM, PER_THREAD_STREAM = 1, 2  # the handles that CUDA's headers give the two default streams

_FIRST_PAGE = 4096
_POINTER = struct.Struct("Q")


class CType(Protocol):
    """How one C type lies in memory."""

    size: int

    def load(self, address: int) -> Any:
        """The Python value of the C object at this address."""

    def store(self, address: int, value: Any) -> None: ...


class Integer:
    def __init__(self, code: str) -> None:
        self.size = struct.calcsize(code)
        self._unpack = struct.Struct(code).unpack_from
        self._pack = struct.Struct(code.upper()).pack_into
        self._mask = (1 << 8 * self.size) - 1

    def load(self, address: int) -> Any:
        """An int, signed if the C type is."""
        return self._unpack(MEMORY, address)[0]

    def store(self, address: int, value: Any) -> None:
        self._pack(MEMORY, address, value & self._mask)


class StreamHandle(Integer):
    """A pointer whose null stands for the per-thread stream in the _ptsz and _ptds entry points."""


class Real:
    def __init__(self, kind: type[ctypes.c_float] | type[ctypes.c_double]) -> None:
        self.size = ctypes.sizeof(kind)
        self._kind = kind

    def load(self, address: int) -> Any:
        """A float."""
        return self._kind.from_address(address).value

    def store(self, address: int, value: Any) -> None:
        self._kind.from_address(address).value = value


class Triple:
    size = 12
    _layout = struct.Struct("3I")

    def load(self, address: int) -> Any:
        """A dim3's x, y and z."""
        return self._layout.unpack_from(MEMORY, address)

    def store(self, address: int, value: Any) -> None:
        self._layout.pack_into(MEMORY, address, *value)


class Text:
    size = 8

    def __init__(self) -> None:
        self._handed_out: dict[str, ctypes.Array[ctypes.c_char]] = {}  # C keeps such pointers for ever

    def load(self, address: int) -> Any:
        """A str, or None for a null pointer."""
        (pointer,) = _POINTER.unpack_from(MEMORY, address)
        return ctypes.string_at(pointer).decode(errors="surrogateescape") if pointer else None

    def store(self, address: int, value: Any) -> None:
        pointer = 0
        if value is not None:
            buffer = ctypes.create_string_buffer(value.encode(errors="surrogateescape"))
            pointer = ctypes.addressof(self._handed_out.setdefault(value, buffer))
        _POINTER.pack_into(MEMORY, address, pointer)


class Record:
    """A ctypes structure or union. Loading it makes a copy."""

    def __init__(self, kind: Any) -> None:
        self.size = ctypes.sizeof(kind)
        self._kind = kind

    def load(self, address: int) -> Any:
        """A copy of the structure."""
        return self._kind.from_buffer_copy(MEMORY, address)

    def store(self, address: int, value: Any) -> None:
        MEMORY[address : address + self.size] = bytes(value)


class Ref(Generic[T]):
    """A pointer to one value or to an array. It is false when null; using it then is cudaErrorInvalidValue."""

    __slots__ = ("_target", "address")

    def __init__(self, address: int, target: CType) -> None:
        self.address = address
        self._target = target

    def __bool__(self) -> bool:
        return self.address != 0

    def require(self) -> None:
        """Fail now if this is null or no address, before doing work whose result would have nowhere to go."""
        if self.address < _FIRST_PAGE:
            raise CudaError("cudaErrorInvalidValue", "a pointer argument is null")
        if self.address > sys.maxsize:
            raise PointerError(f"the argument {self.address:#x} points nowhere", "argument", self.address)

    def get(self, index: int = 0) -> T:
        self.require()
        value: T = self._target.load(self.address + index * self._target.size)
        return value

    def set(self, value: T, index: int = 0) -> None:
        self.require()
        self._target.store(self.address + index * self._target.size, value)

    def set_if_given(self, value: T) -> None:
        if self.address:
            self.set(value)

    def read(self, count: int) -> list[T]:
        """The array's first `count` elements."""
        return [self.get(index) for index in range(count)]

    def write(self, values: Iterable[T]) -> None:
        for index, value in enumerate(values):
            self.set(value, index)


class Callback(NamedTuple):
    """A C function of the program that takes integers and pointers. It is false when null."""

    address: int

    def __bool__(self) -> bool:
        return self.address != 0

    def __call__(self, *arguments: int) -> int:
        return shim.call_program(self.address, *arguments)


class Reference:
    size = 8

    def __init__(self, target: CType | None) -> None:
        self._target = target  # None: it points to code

    def load(self, address: int) -> Any:
        """A `Ref`, or a `Callback` for a pointer to code."""
        (pointer,) = _POINTER.unpack_from(MEMORY, address)
        return Callback(pointer) if self._target is None else Ref(pointer, self._target)

    def store(self, address: int, value: Any) -> None:
        _POINTER.pack_into(MEMORY, address, value.address)


# The string is the type's spelling in a generated header.
Int8 = Annotated[int, Integer("b"), "char"]
UInt8 = Annotated[int, Integer("B"), "unsigned char"]
UInt16 = Annotated[int, Integer("H"), "unsigned short"]
Int = Annotated[int, Integer("i"), "int"]  # enumerations too
UInt = Annotated[int, Integer("I"), "unsigned"]
Int64 = Annotated[int, Integer("q"), "int64_t"]
UInt64 = Annotated[int, Integer("Q"), "uint64_t"]
Size = Annotated[UInt64, "size_t"]
Pointer = Annotated[UInt64, "void *"]  # an address or a handle; null is 0
Float = Annotated[float, Real(ctypes.c_float), "float"]
Double = Annotated[float, Real(ctypes.c_double), "double"]
String = Annotated[str | None, Text(), "const char *"]
Dim3 = Annotated[tuple[int, int, int], Triple()]
StreamPointer = Annotated[int, StreamHandle("Q"), "cudaStream_t"]
# Takes no C argument: 0, or the per-thread stream's handle when called as _ptds or _ptsz.
DefaultStream = Annotated[int, "default stream"]
# For a copy or fill that is also exported as ...Async: its stream, and whether the call is that form. Only the Async
# form takes the stream from C; the other uses the default stream.
CopyStream = Annotated[tuple[int, bool], StreamHandle("Q")]
In = Ref
Out = Ref


def c_type(annotation: Any) -> CType:
    if annotation is Callback:
        return Reference(None)
    if isinstance(annotation, type) and issubclass(annotation, ctypes.Structure | ctypes.Union):
        return Record(annotation)
    if hasattr(annotation, "__metadata__"):
        given: list[CType] = [item for item in annotation.__metadata__ if not isinstance(item, str)]
        return given[-1] if given else c_type(annotation.__origin__)
    if getattr(annotation, "__origin__", None) is Ref:
        return Reference(c_type(get_args(annotation)[0]))
    raise TypeError(f"{annotation!r} does not say which C type is meant")
