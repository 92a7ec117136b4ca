"""Viewpoints, in OpenGL's conventions."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warpglass.graphics.errors import GraphicsError

Vector = NDArray[np.float64]

_LIGHT_IN_VIEW = (-0.35, 0.55, 0.76)  # from over the viewer's left shoulder
_FRAMING_FIELD_OF_VIEW = 30.0
_FRAMING_FILL = 0.92


@dataclass(frozen=True)
class Camera:
    transform: Vector  # 4x4, from the world to clip space
    eye: Vector
    light: Vector  # the direction to a lamp that moves with the camera

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        centre: ArrayLike = (0, 0, 0),
        *,
        up: ArrayLike = (0, 1, 0),
        aspect: float = 1.0,
        field_of_view: float = 45.0,
        near: float = 0.1,
        far: float = 100.0,
    ) -> Camera:
        """A perspective camera. `aspect` is width over height, and `field_of_view` is vertical, in degrees."""
        if not (0 < near < far and 0 < field_of_view < 180 and aspect > 0):
            raise GraphicsError("a camera needs 0 < near < far, 0 < field_of_view < 180 and aspect > 0")
        place = np.asarray(eye, float)
        axes = _view_axes(place - np.asarray(centre, float), up)
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = axes, -axes @ place
        zoom = 1 / math.tan(math.radians(field_of_view) / 2)
        projection = np.diag([zoom / aspect, zoom, (near + far) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * near * far / (near - far), -1
        return cls(projection @ view, place, _unit(np.array(_LIGHT_IN_VIEW) @ axes))

    @classmethod
    def framing(cls, points: ArrayLike, aspect: float = 1.0, azimuth: float = 30.0, elevation: float = 20.0) -> Camera:
        """The nearest camera that sees all the points, from angles in degrees. y is up, and azimuth 0 is on +z."""
        places = np.asarray(points, float).reshape(-1, 3)
        if not (places.size and np.isfinite(places).all() and math.isfinite(azimuth) and math.isfinite(elevation)):
            raise GraphicsError("framing needs finite angles, and one or more points, all finite")
        turn, rise = math.radians(azimuth), math.radians(elevation)
        level = np.array([math.sin(turn), 0, math.cos(turn)])
        up = np.array([0, math.cos(rise), 0]) - level * math.sin(rise)
        axes = _view_axes(np.array([0, math.sin(rise), 0]) + level * math.cos(rise), up)

        seen = places @ axes.T
        middle = (seen.min(axis=0) + seen.max(axis=0)) / 2
        seen -= middle
        radius = float(np.linalg.norm(seen, axis=1).max()) or 1.0
        # Slide each side of the frustum inwards until it touches a point. The eye is where opposite sides meet.
        slopes = _FRAMING_FILL * math.tan(math.radians(_FRAMING_FIELD_OF_VIEW) / 2) * np.array([aspect, 1])
        lows = (seen[:, :2] - slopes * seen[:, 2:]).min(axis=0)
        highs = (seen[:, :2] + slopes * seen[:, 2:]).max(axis=0)
        distance = max(float(((highs - lows) / (2 * slopes)).max()), 1.5 * radius)
        centre = (middle + np.append((lows + highs) / 2, 0)) @ axes
        return cls.look_at(
            centre + axes[2] * distance,
            centre,
            up=up,
            aspect=aspect,
            field_of_view=_FRAMING_FIELD_OF_VIEW,
            near=distance - 1.1 * radius,
            far=distance + 1.1 * radius,
        )

    @property
    def uniforms(self) -> dict[str, object]:
        """As the shaders that come with the pipeline name them."""
        return {"transform": self.transform, "eye": self.eye, "light": self.light}


def _view_axes(backwards: Vector, up: ArrayLike) -> Vector:
    """Rows: right, up and backwards."""
    right = np.cross(np.asarray(up, float), backwards)
    if not np.linalg.norm(right) > 0:
        raise GraphicsError("a camera's eye must differ from its centre, in a direction other than up")
    return np.array([_unit(right), _unit(np.cross(backwards, right)), _unit(backwards)])


def _unit(vector: ArrayLike) -> Vector:
    values: Vector = np.asarray(vector, np.float64)
    return values / math.hypot(*values)
