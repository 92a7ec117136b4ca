"""Images for shaders to sample."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warpglass.graphics.errors import GraphicsError, choose
from warpglass.host.device import Device

MOST_TEXELS_ACROSS = 16384

_FILTERS = {"nearest": 0, "linear": 1, "mipmap": 2}
_WRAPS = {"repeat": 0, "clamp": 1}
_MODES_TO_CONVERT = ("1", "P", "PA", "LA", "CMYK", "YCbCr", "HSV")  # Pillow's, whose bytes are not our channels


class Texture:
    """An image of uint8 or floats, of shape (height, width) or (height, width, 1 to 4). Its first row is at v = 0.

    Missing colour channels read as 0, and a missing alpha as 1.
    """

    def __init__(self, device: Device, image: ArrayLike, *, filter: str = "mipmap", wrap: str = "repeat") -> None:
        sampling = {"filter": choose("filter", filter, _FILTERS), "wrap": choose("wrap", wrap, _WRAPS)}
        if getattr(image, "mode", None) in _MODES_TO_CONVERT:
            image = image.convert("RGBA")  # type: ignore[union-attr]
        levels = [_with_four_channels(np.asarray(image))]
        while filter == "mipmap" and levels[-1].shape[:2] != (1, 1):
            levels.append(_next_level(levels[-1]))
        self.height, self.width = levels[0].shape[:2]
        texels = [level.reshape(-1, 4) for level in levels]
        self._record = {
            "texels": device.array(np.concatenate(texels)),
            "level_starts": device.array(np.cumsum([0, *map(len, texels[:-1])]), np.int32),
            "width": self.width,
            "height": self.height,
            "levels": len(levels),
            "is_float": levels[0].dtype == np.float32,
            **sampling,
        }

    def record(self) -> dict[str, object]:
        """The shaders' `Texture`."""
        return self._record


def _with_four_channels(image: NDArray[Any]) -> NDArray[Any]:
    if image.dtype != np.uint8 and image.dtype.kind != "f":
        raise GraphicsError(f"a texture holds uint8 or floats, not {image.dtype}")
    if image.ndim not in (2, 3) or not 1 <= np.atleast_3d(image).shape[2] <= 4:
        raise GraphicsError(f"a texture's shape is (height, width) or (height, width, 1 to 4), not {image.shape}")
    height, width, channels = np.atleast_3d(image).shape
    if not (1 <= width <= MOST_TEXELS_ACROSS and 1 <= height <= MOST_TEXELS_ACROSS):
        raise GraphicsError(f"a texture's sides must be 1 to {MOST_TEXELS_ACROSS} texels, not {width}x{height}")
    is_bytes = image.dtype == np.uint8
    texels = np.zeros((height, width, 4), np.uint8 if is_bytes else np.float32)
    texels[..., 3] = 255 if is_bytes else 1
    texels[..., :channels] = np.atleast_3d(image)
    return texels


def _next_level(level: NDArray[Any]) -> NDArray[Any]:
    smaller = _halve_rows(_halve_rows(level).swapaxes(0, 1)).swapaxes(0, 1)
    return (np.rint(smaller) if level.dtype == np.uint8 else smaller).astype(level.dtype)


def _halve_rows(image: NDArray[Any]) -> NDArray[Any]:
    """Interpolates at the new rows' centres, which for an even height is the mean of each pair."""
    old, new = len(image), max(len(image) // 2, 1)
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    above = centres.astype(int)
    share_below = (centres - above).astype(np.float32).reshape(-1, 1, 1)
    return np.asarray(image[above] * (1 - share_below) + image[np.minimum(above + 1, old - 1)] * share_below)
