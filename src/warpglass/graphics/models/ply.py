"""What trimesh gets wrong of PLY files."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray

from warpglass.graphics.errors import GraphicsError
from warpglass.graphics.models import polygons

_CORNER_LISTS = ("vertex_indices", "vertex_index")
_UV_PROPERTY = re.compile(rb"^(property\s.*[ \t])([stuv]|texture_[uv]|texcoord)(?=\s*$)", re.MULTILINE)


def check_length(data: bytes) -> None:
    """trimesh would take what there is of a text file that was cut short."""
    header, found, body = data.partition(b"end_header")
    if found and re.search(rb"format\s+ascii", header):
        promised = sum(map(int, re.findall(rb"^element\s+\S+\s+(\d{1,18})", header, re.MULTILINE)))
        present = len(body.strip().splitlines())
        if present < promised:
            raise GraphicsError(f"it is cut short: the header promises {promised} rows, and there are {present}")


def without_unused_uvs(data: bytes) -> bytes:
    """trimesh drops the colours of a mesh that has texture coordinates, even if the file names no texture."""
    header, end, body = data.partition(b"end_header")
    if b"texturefile" in header.lower():
        return data
    return _UV_PROPERTY.sub(rb"\1unused_\2", header) + end + body


def has_uvs_by_face(data: bytes) -> bool:
    """Only then need trimesh split the vertices, which parts them from their normals."""
    return re.search(rb"\stexcoord\s", data.partition(b"end_header")[0]) is not None


def recut_concave_polygons(mesh: trimesh.Trimesh) -> None:
    """trimesh makes a fan of each polygon. Its triangles are replaced where they stand, so faces keep their colours."""
    elements, positions = mesh.metadata.get("_ply_raw", {}), np.asarray(mesh.vertices, float)
    if "face" not in elements or elements["vertex"]["length"] != len(positions):  # or a texture has split vertices
        return
    concave = [
        corners
        for outlines in _outlines(elements["face"]["data"])
        if outlines.min() >= 0 and outlines.max() < len(positions)
        for corners in outlines[polygons.fans_fold_over(positions[outlines])]
    ]
    if not concave:
        return
    faces, rows = np.array(mesh.faces), defaultdict(list)
    for row, face in enumerate(faces.tolist()):
        rows[_key(face)].append(row)
    for corners in concave:
        for second, ear in enumerate(polygons.cut_ears(positions[corners]), 1):
            if places := rows[_key(corners[[0, second, second + 1]].tolist())]:
                faces[places.pop()] = corners[list(ear)]
    with mesh._cache:  # which holds the file's normals
        mesh.faces = faces


def _outlines(faces: Any) -> Iterator[NDArray[np.int64]]:
    """For each number of corners above three, a row for each such polygon. `faces` is a dict, or a structured array."""
    names = faces if isinstance(faces, dict) else faces.dtype.names or ()
    for lists in (faces[name] for name in _CORNER_LISTS if name in names):
        if lists.dtype.names:  # a binary file's counts, and its lists
            lists = lists[lists.dtype.names[1]]
        lengths = np.full(len(lists), lists.shape[1]) if lists.ndim == 2 else np.array([np.size(row) for row in lists])
        for length in np.unique(lengths[(lengths > 3) & (lengths <= polygons.MOST_CORNERS)]):
            yield np.array(lists[lengths == length].tolist(), np.int64)


def _key(triangle: Sequence[int]) -> tuple[int, ...]:
    """The same from whichever corner it starts."""
    return min((*triangle[start:], *triangle[:start]) for start in range(3))
