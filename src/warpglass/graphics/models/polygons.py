"""Cuts concave polygons into triangles."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

MOST_CORNERS = 1000  # the search for ears takes cubic time at worst


def fans_fold_over(polygons: Points) -> NDArray[np.bool_]:
    """For polygons of shape (count, corners, 3): whether a fan from the first corner would reach outside."""
    with np.errstate(all="ignore"):  # NaNs are for the pipeline to count
        normals = _fan_normals(polygons)
        folded: NDArray[np.bool_] = ((normals * normals.sum(axis=1, keepdims=True)).sum(axis=2) < 0).any(axis=1)
    return folded


def cut_ears(polygon: Points) -> list[tuple[int, int, int]]:
    """As many triangles as a fan has, with the polygon's winding. What has no ear crosses itself, and stays a fan."""
    normal = _fan_normals(polygon[np.newaxis])[0].sum(axis=0)
    remaining, triangles, failures = list(range(len(polygon))), [], 0
    while len(remaining) > 3 and failures < len(remaining):
        first, tip, last, *others = remaining
        if _is_ear(polygon[[first, tip, last]], polygon[others], normal):
            triangles.append((first, tip, last))
            remaining, failures = [last, *others, first], 0
        else:
            remaining, failures = [tip, last, *others, first], failures + 1
    return triangles + [(remaining[0], remaining[i - 1], remaining[i]) for i in range(2, len(remaining))]


def _fan_normals(polygons: Points) -> Points:
    spokes = polygons[:, 1:] - polygons[:, :1]
    return np.asarray(np.cross(spokes[:, :-1], spokes[:, 1:]))


def _is_ear(triangle: Points, others: Points, normal: Points) -> bool:
    inwards = np.cross(normal, np.roll(triangle, -1, axis=0) - triangle)  # from each edge
    if inwards[0] @ (triangle[2] - triangle[0]) < 0:
        return False
    offsets = others[:, np.newaxis] - triangle
    is_inside = ((offsets * inwards).sum(axis=2) >= 0).all(axis=1)
    is_a_corner = (offsets == 0).all(axis=2).any(axis=1)  # An outline that takes in a hole visits points twice.
    return not (is_inside & ~is_a_corner).any()
