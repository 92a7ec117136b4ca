"""What a kernel knows of a texture or surface: a descriptor in device memory, whose address is the handle."""

import ctypes
from enum import IntEnum

# A live descriptor's `seal` is its handle xor this, so that no other memory passes for one.
SEAL = 0x7465_7874_7572_6521
MOST_LEVELS = 18
CUBE_FACES = 6


class AddressMode(IntEnum):
    WRAP = 0
    CLAMP = 1
    MIRROR = 2
    BORDER = 3


class Encoding(IntEnum):
    """What a channel's bits mean to a texture fetch."""

    SIGNED = 0
    UNSIGNED = 1
    FLOAT = 2
    SIGNED_NORMALIZED = 3
    UNSIGNED_NORMALIZED = 4


class Descriptor(ctypes.Structure):
    """Texels lie row after row, then slice or layer after layer, then mipmap level after level."""

    _fields_ = (
        ("seal", ctypes.c_uint64),
        ("address", ctypes.c_uint64),
        ("texels", ctypes.c_uint32),  # how many lie at the address, with the padding of rows
        ("encoding", ctypes.c_uint32),
        ("channel_bytes", ctypes.c_uint32),
        ("channels", ctypes.c_uint32),
        ("srgb_channels", ctypes.c_uint32),  # how many of the first are sRGB
        ("dimensions", ctypes.c_uint32),  # 0 for linear memory
        ("layers", ctypes.c_uint32),  # 0 unless it is layered; a cube's faces make one
        ("normalized", ctypes.c_uint32),
        ("linear", ctypes.c_uint32),
        ("mipmap_linear", ctypes.c_uint32),
        ("sharpens_levels", ctypes.c_uint32),  # blends two levels over only the middle half of the way between them
        ("anisotropic", ctypes.c_uint32),
        ("seamless", ctypes.c_uint32),
        ("address_modes", ctypes.c_uint32 * 3),
        ("coordinate_bits", ctypes.c_uint32),  # that a normalised coordinate keeps
        ("border", ctypes.c_uint32 * 4),  # as texels hold their channels
        ("level_bias", ctypes.c_uint32),  # these three are signed, in 256ths of a level
        ("lowest_level", ctypes.c_uint32),
        ("highest_level", ctypes.c_uint32),
        ("levels", ctypes.c_uint32),
        ("extent", ctypes.c_uint32 * 3),  # of the first level, each at least 1; the last counts layers and faces too
        ("reported_extent", ctypes.c_uint32 * 3),  # what txq or suq says
        ("row_padding", ctypes.c_int32),  # in texels
        ("level_starts", ctypes.c_uint32 * MOST_LEVELS),
    )
