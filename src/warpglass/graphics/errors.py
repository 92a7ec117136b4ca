"""The graphics package's error."""

from collections.abc import Mapping
from typing import TypeVar

from warpglass.errors import WarpglassError

T = TypeVar("T")


class GraphicsError(WarpglassError, ValueError):
    """A mesh, texture, target, setting or model file cannot be used."""


def choose(noun: str, name: str, choices: Mapping[str, T]) -> T:
    if not isinstance(name, str) or name not in choices:
        raise GraphicsError(f"{noun} cannot be {name!r}; choose from {', '.join(choices)}")
    return choices[name]
