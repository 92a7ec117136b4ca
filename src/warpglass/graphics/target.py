"""What the pipeline draws into."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from warpglass.graphics.errors import GraphicsError
from warpglass.graphics.statistics import Statistics
from warpglass.host.array import Array
from warpglass.host.device import Device

MOST_PIXELS_ACROSS = 8192
_TILE_WIDTH, _TILE_HEIGHT = 8, 4


def check_size(width: int, height: int) -> None:
    if not all(isinstance(side, int | np.integer) and 1 <= side <= MOST_PIXELS_ACROSS for side in (width, height)):
        raise GraphicsError(f"a picture's sides must be 1 to {MOST_PIXELS_ACROSS} pixels, not {width}x{height}")


class Target:
    """RGBA colours, as uint8 or float32, and depths. It starts cleared. Arrays read from it have the top row first.

    With `inspect`, it also counts the shader's runs at each pixel.
    """

    def __init__(
        self, device: Device, width: int, height: int, dtype: DTypeLike = np.uint8, *, inspect: bool = False
    ) -> None:
        check_size(width, height)
        if np.dtype(dtype) not in (np.uint8, np.float32):
            raise GraphicsError(f"a target holds uint8 or float32, not {np.dtype(dtype)}")
        self.device, self.width, self.height, self.dtype = device, int(width), int(height), np.dtype(dtype)
        tiles = (math.ceil(height / _TILE_HEIGHT), math.ceil(width / _TILE_WIDTH), _TILE_HEIGHT, _TILE_WIDTH)
        self._colours = device.empty((*tiles, 4), dtype)
        self._depths = device.empty(tiles, np.float32)
        self._shaded = device.empty(tiles, np.int32) if inspect else None
        self._helpers = device.empty(tiles, np.int32) if inspect else None
        self.counters = device.empty(len(dataclasses.fields(Statistics)), np.uint64)
        self.clear()

    def clear(self, colour: Sequence[float] = (0, 0, 0, 0), depth: float = 1.0) -> None:
        """Fill it, and set its statistics to zero. Channels run from 0 to 1."""
        if np.shape(colour) != (4,):
            raise GraphicsError(f"a colour is red, green, blue and alpha, not {colour!r}")
        if self.dtype == np.uint8:
            packed = np.rint(np.clip(colour, 0, 1) * 255).astype(np.uint8).view(np.uint32)[0]
            self._colours.view(np.uint32).set(packed)
        else:
            self._colours.set(colour[0] if len(set(colour)) == 1 else colour)  # one value is a fill, with no copy
        self._depths.set(depth)
        for counts in (self.counters, self._shaded, self._helpers):
            if counts is not None:
                counts.set(0)

    def numpy(self) -> NDArray[Any]:
        """The colours, of shape (height, width, 4)."""
        return self._rows(self._colours)

    def depth(self) -> NDArray[np.float32]:
        return self._rows(self._depths)

    def overdraw(self) -> NDArray[np.int32]:
        """How many fragments were shaded at each pixel."""
        return self._rows(self._shaded)

    def helpers(self) -> NDArray[np.int32]:
        """How often the shader ran at each pixel only to fill up a quad."""
        return self._rows(self._helpers)

    def statistics(self) -> Statistics:
        """The sums over every draw since the last `clear`."""
        return Statistics(*self.counters.numpy().tolist())

    def frame(self) -> dict[str, object]:
        """The kernels' `Frame`."""
        return {
            "colours": self._colours,
            "depths": self._depths,
            "shaded": self._shaded,
            "helpers": self._helpers,
            "tiles_across": self._depths.shape[1],
            "is_float": self.dtype == np.float32,
        }

    def _rows(self, tiled: Array | None) -> NDArray[Any]:
        if tiled is None:
            raise GraphicsError("this count is kept only by a target made with inspect=True")
        down, across, _, _, *channels = tiled.shape
        rows = tiled.numpy().swapaxes(1, 2).reshape(down * _TILE_HEIGHT, across * _TILE_WIDTH, *channels)
        return np.ascontiguousarray(rows[: self.height, : self.width])
