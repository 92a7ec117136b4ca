"""Reads and writes the buffers and images of the thread's current OpenGL context, and leaves its state as it was."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import re
from collections.abc import Iterator
from ctypes import c_ssize_t, c_void_p
from typing import Any, NamedTuple

from warpglass.abi.texture import Encoding
from warpglass.errors import CudaError, UnsupportedError, require
from warpglass.machine.textures.arrays import ArrayFlag, Format, Shape

TEXTURE_2D, TEXTURE_3D, RECTANGLE, CUBE_MAP, ARRAY_2D, RENDERBUFFER = 0x0DE1, 0x806F, 0x84F5, 0x8513, 0x8C1A, 0x8D41
_VERSION, _BUFFER_SIZE, _STREAM_COPY = 0x1F02, 0x8764, 0x88E2
_BINDINGS = {TEXTURE_2D: 0x8069, TEXTURE_3D: 0x806A, RECTANGLE: 0x84F6, CUBE_MAP: 0x8514, ARRAY_2D: 0x8C1D}
_TEXTURE_EXTENT, _TEXTURE_COMPRESSED = (0x1000, 0x1001, 0x8071), 0x86A1
_RENDERBUFFER_EXTENT, _RENDERBUFFER_FORMAT, _RENDERBUFFER_SAMPLES = (0x8D42, 0x8D43), 0x8D44, 0x8CAB
_RENDERBUFFER_RED_SIZE, _RENDERBUFFER_ALPHA_SIZE = 0x8D50, 0x8D53
_INTERNALFORMAT_RED_TYPE, _MIN_FILTER, _NEAREST = 0x8278, 0x2801, 0x2600
_PROFILE_MASK, _CORE_PROFILE = 0x9126, 1
_INT, _UNSIGNED_INT, _FLOAT, _SIGNED_NORMALIZED = 0x1404, 0x1405, 0x1406, 0x8F9C

# The queries of each channel's size and type. The last two channels are not in the core profile.
_CHANNELS = {
    "R": (0x805C, 0x8C10), "G": (0x805D, 0x8C11), "B": (0x805E, 0x8C12), "A": (0x805F, 0x8C13),
    "L": (0x8060, 0x8C14), "I": (0x8061, 0x8C15),
}  # fmt: skip
# The pixel format that moves these channels unchanged, and the one for integer textures.
_PIXEL_FORMATS = {
    "R": (0x1903, 0x8D94), "L": (0x1903, 0x8D94), "I": (0x1903, 0x8D94), "A": (0x1906, 0x8D97),
    "RG": (0x8227, 0x8228), "AL": (0x190A, 0x8D9D), "RGB": (0x1908, 0x8D99), "RGBA": (0x1908, 0x8D99),
}  # fmt: skip
_PIXEL_TYPES = {
    (Encoding.SIGNED, 8): 0x1400, (Encoding.SIGNED, 16): 0x1402, (Encoding.SIGNED, 32): _INT,
    (Encoding.UNSIGNED, 8): 0x1401, (Encoding.UNSIGNED, 16): 0x1403, (Encoding.UNSIGNED, 32): _UNSIGNED_INT,
    (Encoding.FLOAT, 16): 0x140B, (Encoding.FLOAT, 32): _FLOAT,
}  # fmt: skip
_ENCODINGS = {_INT: Encoding.SIGNED, _FLOAT: Encoding.FLOAT}
# glPixelStore's settings for packed rows: the alignments are 1, and all swaps, lengths and skips are 0.
_PACKED = {0x0CF5: 1, 0x0D05: 1} | dict.fromkeys(
    (0x0CF0, 0x0CF2, 0x0CF3, 0x0CF4, 0x0D00, 0x0D02, 0x0D03, 0x0D04, 0x806B, 0x806C, 0x806D, 0x806E), 0
)
_PIXEL_BUFFERS = {0x88EB: 0x88ED, 0x88EC: 0x88EF}  # the targets for packing and unpacking, and their bindings


class Layout(NamedTuple):
    """An image as CUDA sees it, and how OpenGL is to transfer it."""

    format: Format
    shape: Shape
    levels: int
    pixels: tuple[int, int]  # OpenGL's format and type


def require_context() -> None:
    """Raises unless this thread has a context that is new enough for direct state access."""
    version = _function("glGetString", ctypes.c_char_p)(_VERSION)
    require(version, "this thread has no current OpenGL context", "cudaErrorInvalidGraphicsContext")
    if version.startswith(b"OpenGL ES") or [*map(int, re.findall(rb"\d+", version)[:2])] < [4, 5]:
        raise UnsupportedError(
            f"sharing with OpenGL needs version 4.5, not {version.decode()}; LIBGL_ALWAYS_SOFTWARE=1 gives Mesa's"
        )


def buffer_size(name: int) -> int:
    """In bytes. Raises if there is no such buffer, or it is empty."""
    _require_object("Buffer", name)
    size = ctypes.c_int64()
    _function("glGetNamedBufferParameteri64v")(name, _BUFFER_SIZE, ctypes.byref(size))
    require(size.value, f"OpenGL buffer {name} has no storage; call glBufferData first", "cudaErrorMemoryAllocation")
    return size.value


def read_buffer(name: int, address: int, size: int) -> None:
    _function("glGetNamedBufferSubData")(name, c_ssize_t(0), c_ssize_t(size), c_void_p(address))


def write_buffer(name: int, address: int, size: int) -> None:
    """Through a second buffer, since immutable storage may refuse the host's writes."""
    staging = _integer("glCreateBuffers", 1)
    _function("glNamedBufferData")(staging, c_ssize_t(size), c_void_p(address), _STREAM_COPY)
    _function("glCopyNamedBufferSubData")(staging, name, c_ssize_t(0), c_ssize_t(0), c_ssize_t(size))
    _function("glDeleteBuffers")(1, ctypes.byref(ctypes.c_uint(staging)))


def image_layout(name: int, target: int) -> Layout:
    """Raises if there is no such texture or renderbuffer, or CUDA cannot share it."""
    with _as_texture(name, target) as texture:
        shapes = [_shape(texture, target, 0)]
        require(shapes[0].width, f"OpenGL texture {name} has no storage")
        most = 1 if target in (RECTANGLE, RENDERBUFFER) else shapes[0].most_levels
        while len(shapes) < most and (shape := _shape(texture, target, len(shapes))) == shapes[0].level(len(shapes)):
            shapes.append(shape)
        format, pixels = _format(texture)
    return Layout(format, shapes[0], len(shapes), pixels)


def read_image(name: int, target: int, layout: Layout, level: int, address: int) -> None:
    width, height, depth = layout.shape.level(level).extent
    size = width * height * depth * layout.format.size
    with _as_texture(name, target) as texture, _packed_pixels():
        _function("glGetTextureImage")(texture, level, *layout.pixels, size, c_void_p(address))


def write_image(name: int, target: int, layout: Layout, level: int, address: int) -> None:
    dimensions = 3 if layout.shape.depth else 2
    region = (0,) * dimensions + layout.shape.level(level).extent[:dimensions]
    with _as_texture(name, target, is_written=True) as texture, _packed_pixels():
        _function(f"glTextureSubImage{dimensions}D")(texture, level, *region, *layout.pixels, c_void_p(address))


def _require_object(kind: str, name: int) -> None:
    require(name, f"0 is no OpenGL {kind.lower()}")
    exists = _function(f"glIs{kind}", ctypes.c_bool)(name)
    require(exists, f"{name} is no OpenGL {kind.lower()}", "cudaErrorInvalidResourceHandle")


def _shape(texture: int, target: int, level: int) -> Shape:
    width, height, depth = (_integer("glGetTextureLevelParameteriv", texture, level, each) for each in _TEXTURE_EXTENT)
    if target == CUBE_MAP:
        return Shape(width, height, 6, ArrayFlag.CUBEMAP)
    if target == ARRAY_2D:
        return Shape(width, height, depth, ArrayFlag.LAYERED)
    return Shape(width, height, depth if target == TEXTURE_3D else 0)


def _format(texture: int) -> tuple[Format, tuple[int, int]]:
    query = functools.partial(_integer, "glGetTextureLevelParameteriv", texture, 0)
    possible = "RGBA" if _integer("glGetIntegerv", _PROFILE_MASK) & _CORE_PROFILE else "RGBALI"
    sizes = {channel: bits for channel in possible if (bits := query(_CHANNELS[channel][0]))}
    channels, refusal = "".join(sizes), "CUDA shares only colour images of 8, 16 or 32 bits a channel"
    require(channels in _PIXEL_FORMATS and len({*sizes.values()}) == 1 and not query(_TEXTURE_COMPRESSED), refusal)
    bits, kind = sizes[channels[0]], query(_CHANNELS[channels[0]][1])
    encoding = _ENCODINGS.get(kind, Encoding.UNSIGNED)
    require((encoding, bits) in _PIXEL_TYPES, refusal)
    require(kind != _SIGNED_NORMALIZED, "CUDA shares no image of a signed normalised format")
    require((channels, kind, bits) != ("RGB", _FLOAT, 16), "CUDA does not share GL_RGB16F; use GL_RGBA16F")
    pixels = _PIXEL_FORMATS[channels][kind in (_INT, _UNSIGNED_INT)], _PIXEL_TYPES[encoding, bits]
    return Format(encoding, bits // 8, 4 if channels == "RGB" else len(channels)), pixels


@contextlib.contextmanager
def _as_texture(name: int, target: int, *, is_written: bool = False) -> Iterator[int]:
    """A texture itself, or a copy of a renderbuffer, which OpenGL does not let the host write."""
    if target != RENDERBUFFER:
        require(target in _BINDINGS, f"{target:#x} is no image target")
        _require_object("Texture", name)
        with _bound(target, name):  # Mesa answers GL_TEXTURE_TARGET only in the core profile.
            is_same = _integer("glGetIntegerv", _BINDINGS[target]) == name
        require(is_same, f"OpenGL texture {name} is not of the target {target:#x}")
        yield name
        return
    _require_object("Renderbuffer", name)
    query = functools.partial(_integer, "glGetNamedRenderbufferParameteriv", name)
    width, height = map(query, _RENDERBUFFER_EXTENT)
    is_colour = query(_RENDERBUFFER_RED_SIZE) or query(_RENDERBUFFER_ALPHA_SIZE)
    is_plain = width and height and is_colour and not query(_RENDERBUFFER_SAMPLES)
    require(is_plain, f"OpenGL renderbuffer {name} has no colour storage, or is multisampled")
    texture = _blank_texture(query(_RENDERBUFFER_FORMAT), width, height)
    original, copy = (name, RENDERBUFFER, 0, 0, 0, 0), (texture, TEXTURE_2D, 0, 0, 0, 0)
    try:
        _function("glCopyImageSubData")(*original, *copy, width, height, 1)
        yield texture
        if is_written:
            _function("glCopyImageSubData")(*copy, *original, width, height, 1)
    finally:
        _function("glDeleteTextures")(1, ctypes.byref(ctypes.c_uint(texture)))


def _blank_texture(internal_format: int, width: int, height: int) -> int:
    """By glTexImage2D, which unlike glTextureStorage2D takes a format with no size, such as GL_RGBA."""
    kind = _integer("glGetInternalformativ", RENDERBUFFER, internal_format, _INTERNALFORMAT_RED_TYPE, 1)
    pixels = _PIXEL_FORMATS["RGBA"][kind in (_INT, _UNSIGNED_INT)], _UNSIGNED_INT
    texture = _integer("glGenTextures", 1)
    with _bound(TEXTURE_2D, texture), _packed_pixels():
        _function("glTexParameteri")(TEXTURE_2D, _MIN_FILTER, _NEAREST)  # so that it is complete with one level
        _function("glTexImage2D")(TEXTURE_2D, 0, internal_format, width, height, 0, *pixels, None)
    return texture


@contextlib.contextmanager
def _bound(target: int, texture: int) -> Iterator[None]:
    before = _integer("glGetIntegerv", _BINDINGS[target])
    _function("glBindTexture")(target, texture)
    try:
        yield
    finally:
        _function("glBindTexture")(target, before)


@contextlib.contextmanager
def _packed_pixels() -> Iterator[None]:
    """Meanwhile, pixels are transferred as packed rows in the host's memory."""

    def apply(settings: dict[int, int], buffers: dict[int, int]) -> None:
        for setting in settings.items():
            _function("glPixelStorei")(*setting)
        for binding in buffers.items():
            _function("glBindBuffer")(*binding)

    settings = {name: _integer("glGetIntegerv", name) for name in _PACKED}
    buffers = {target: _integer("glGetIntegerv", binding) for target, binding in _PIXEL_BUFFERS.items()}
    apply(_PACKED, dict.fromkeys(buffers, 0))
    try:
        yield
    finally:
        apply(settings, buffers)


def _integer(function: str, *arguments: int) -> int:
    """What a function writes through its last parameter."""
    value = ctypes.c_int()
    _function(function)(*arguments, ctypes.byref(value))
    return value.value


@functools.cache
def _function(name: str, result: Any = None) -> Any:
    """libglvnd passes the call to whichever context is current, be it of GLX or of EGL."""
    try:
        find = ctypes.CDLL("libGL.so.1").glXGetProcAddressARB
    except OSError:
        detail = "OpenGL is missing; install it with `sudo apt install libgl1 libgl1-mesa-dri`"
        raise CudaError("cudaErrorInvalidGraphicsContext", detail) from None
    find.restype = c_void_p
    return ctypes.CFUNCTYPE(result)(find(name.encode()))
