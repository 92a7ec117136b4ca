"""Makes meshes of a PLY file's tables.

trimesh's own reader refuses a binary file that mixes triangles and quads, and keeps either colours or one texture.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image
from trimesh.visual.material import SimpleMaterial

from warpglass.graphics.errors import GraphicsError
from warpglass.graphics.models import ply_tables, polygons
from warpglass.graphics.models.ply_tables import Column, Table

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_UV_NAMES = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_TEXTURE = re.compile(r"TextureFile\s+(.+)", re.IGNORECASE)
_IGNORED = {"edge": "lines", "tristrips": "triangle strips"}


def read(data: bytes, open_picture: Callable[[str], Image.Image | None], warn: Callable[[str], None]) -> trimesh.Scene:
    tables, comments = ply_tables.read(data)
    for name in sorted(_IGNORED.keys() & tables.keys()):
        warn(f"its {_IGNORED[name]} are not drawn")
    vertices, faces = tables.get("vertex", {}), tables.get("face", {})
    positions = _stacked(vertices, "x y z")
    if positions is None:
        raise GraphicsError("it has no vertices with x, y and z")
    if not faces:
        return trimesh.Scene([trimesh.PointCloud(positions, _colours(vertices))])
    pictures = [open_picture(found[1]) for text in comments if (found := _TEXTURE.match(text))]
    return trimesh.Scene(list(_Surface(positions, vertices, faces).meshes(pictures)))


class _Surface:
    def __init__(self, positions: Floats, vertices: Table, faces: Table) -> None:
        self._positions, self._vertices, self._faces = positions, vertices, faces
        lists = faces.get("vertex_indices") or faces.get("vertex_index")
        if lists is None or lists.lengths is None:
            raise GraphicsError("its faces have no list named vertex_indices")
        polygons.check_indices(lists.values, len(positions))
        self._normals = _stacked(vertices, "nx ny nz")
        self._vertex_at = lists.values.astype(np.int64)  # each corner of each face
        self._face_at = np.repeat(np.arange(len(lists.lengths)), lists.lengths)
        self._lengths = lists.lengths
        self._triangles = polygons.triangulated(positions[self._vertex_at], lists.lengths)  # of corners

    def meshes(self, pictures: list[Image.Image | None]) -> Iterator[trimesh.Trimesh]:
        """One for each texture, and one for the faces that have none."""
        uvs = self._corner_uvs() if any(pictures) else None
        is_plain = np.ones(len(self._triangles), bool)
        if uvs is not None:
            has_uvs = ~np.isnan(uvs[self._triangles]).any(axis=(1, 2))
            by_face = _stacked(self._faces, "texnumber")
            numbers = 0 if by_face is None else by_face[self._face_of(self._triangles), 0]
            for number, picture in enumerate(pictures):
                if picture is not None:
                    chosen = has_uvs & (numbers == number)
                    is_plain &= ~chosen
                    yield self._textured(self._triangles[chosen].ravel(), uvs, picture)
        yield self._coloured(self._triangles[is_plain])

    def _face_of(self, triangles: Indices) -> Indices:
        return self._face_at[triangles[:, 0]]

    def _corner_uvs(self) -> Floats | None:
        """NaN for the corners of a face that has none."""
        lists = self._faces.get("texcoord")
        if lists is not None and lists.lengths is not None:
            is_whole, uvs = lists.lengths == 2 * self._lengths, np.full((len(self._vertex_at), 2), np.nan)
            uvs[is_whole[self._face_at]] = lists.values[np.repeat(is_whole, lists.lengths)].reshape(-1, 2)
            return uvs
        found = (_stacked(self._vertices, names) for names in _UV_NAMES)
        return next((uvs[self._vertex_at] for uvs in found if uvs is not None), None)

    def _textured(self, corners: Indices, uvs: Floats, picture: Image.Image) -> trimesh.Trimesh:
        visual = trimesh.visual.TextureVisuals(uvs[corners], SimpleMaterial(picture))
        return self._mesh(self._vertex_at[corners], np.arange(len(corners)).reshape(-1, 3), visual=visual)

    def _coloured(self, triangles: Indices) -> trimesh.Trimesh:
        by_vertex, by_face = _colours(self._vertices), _colours(self._faces)
        colours = {"vertex_colors": by_vertex}
        if by_face is not None and (by_vertex is None or (by_vertex == by_vertex[0]).all()):
            colours = {"face_colors": by_face[self._face_of(triangles)]}
        return self._mesh(np.arange(len(self._positions)), self._vertex_at[triangles], **colours)

    def _mesh(self, used: Indices, triangles: Indices, **looks: Any) -> trimesh.Trimesh:
        normals = None if self._normals is None else self._normals[used]
        return trimesh.Trimesh(self._positions[used], triangles, vertex_normals=normals, process=False, **looks)


def _stacked(table: Table, names: str) -> Floats | None:
    columns = [table[name].values for name in names.split() if name in table and table[name].lengths is None]
    return np.column_stack(columns).astype(float) if len(columns) == len(names.split()) else None


def _colours(table: Table) -> NDArray[np.uint8] | None:
    for names in ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b"):
        if (colours := _stacked(table, names)) is not None:
            colours /= max(_full_scale(table[name]) for name in names.split())
            alpha = _stacked(table, "alpha")
            # Some scanners leave alpha all zero.
            alpha = alpha / _full_scale(table["alpha"]) if alpha is not None and alpha.any() else np.ones(len(colours))
            return np.asarray(np.nan_to_num(np.column_stack([colours, alpha]) * 255).clip(0, 255).round(), np.uint8)
    return None


def _full_scale(channel: Column) -> int:
    """Files hold 0 to 255 in every type, besides fractions and 16 bits."""
    highest = channel.values.max()
    if channel.declared.kind == "f":
        return 1 if highest < 2 else 255
    return 255 if highest <= 255 else 65535
