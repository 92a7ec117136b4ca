"""The types that a stream can hold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

_SCALARS = {"float": "f4", "int": "i4", "uint": "u4", "double": "f8"}
DESCRIPTION = "float, int, uint, double, or a vector of 2 to 4 of those, such as float4"


@dataclass(frozen=True)
class Element:
    name: str
    scalar: str
    width: int

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(_SCALARS[self.scalar])

    @property
    def axes(self) -> tuple[int, ...]:
        """What it adds to the shape of an array."""
        return (self.width,) if self.width > 1 else ()


ELEMENTS = {
    name: Element(name, scalar, width)
    for scalar in _SCALARS
    for width, name in enumerate([scalar, f"{scalar}2", f"{scalar}3", f"{scalar}4"], 1)
}
