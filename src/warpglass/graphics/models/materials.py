"""What the renderer uses of a material: its base colour, texture and opacity."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from trimesh.visual.material import PBRMaterial, SimpleMaterial

from warpglass.graphics.errors import GraphicsError
from warpglass.graphics.models.reading import Warn
from warpglass.graphics.texture import MOST_TEXELS_ACROSS

PLAIN_COLOUR = (0.80, 0.78, 0.72, 1.0)


@dataclass(frozen=True)
class Look:
    colour: NDArray[np.float64]
    image: NDArray[np.uint8] | None  # RGBA, bottom row first
    is_opaque: bool = False  # whatever the alpha of its colour, or of the vertices


class Looks:
    """Reads each material of a scene once, since many meshes may share one large texture."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._known: dict[int, Look] = {}  # by identity: trimesh's own hash reads every texel
        self._images: dict[Hashable, NDArray[np.uint8] | None] = {}  # Many materials may share one, too.

    def of(self, material: Any) -> Look:
        if id(material) not in self._known:
            is_gltf = isinstance(material, PBRMaterial)
            self._known[id(material)] = self._of_gltf(material) if is_gltf else self._of_simple(material)
        return self._known[id(material)]

    def _of_gltf(self, material: PBRMaterial) -> Look:
        colour = np.ones(4) if material.baseColorFactor is None else np.asarray(material.baseColorFactor) / 255
        if material.alphaMode == "BLEND":
            return Look(colour, self._image(material.baseColorTexture))
        least_alpha = 0.0
        if material.alphaMode == "MASK":
            least_alpha = 255 * (0.5 if material.alphaCutoff is None else material.alphaCutoff) / max(colour[3], 1e-9)
        return Look(colour, self._image(material.baseColorTexture, least_alpha), is_opaque=True)

    def _of_simple(self, material: SimpleMaterial) -> Look:
        # Where a file has no texture, trimesh may put in a small grey one of its own, which has no format.
        image = self._image(material.image if getattr(material.image, "format", None) else None)
        colour = np.array(PLAIN_COLOUR if image is None else (1.0, 1.0, 1.0, 1.0))
        # Some exporters write black for a colour that the texture replaces.
        if "kd" in material.kwargs and (image is None or np.any(material.kwargs["kd"])):
            colour[:3] = np.resize(np.asarray(material.kwargs["kd"], float), 3)
        if "d" in material.kwargs:
            colour[3] = float(material.kwargs["d"][-1])
        return Look(colour, image)

    def _image(self, picture: Any, least_alpha: float | None = None) -> NDArray[np.uint8] | None:
        """With `least_alpha`, texels that reach it become opaque, and the others clear."""
        if picture is None:
            return None
        key = (picture.info.get("file_path", id(picture)), least_alpha)
        if key not in self._images:
            image = self._images[key] = self._texels(picture)
            if image is not None and least_alpha is not None:
                image[..., 3] = 255 * (image[..., 3] >= least_alpha)
        return self._images[key]

    def _texels(self, picture: Any) -> NDArray[np.uint8] | None:
        name = f"the texture {Path(picture.info['file_path']).name!r}" if "file_path" in picture.info else "a texture"
        if max(picture.size) > MOST_TEXELS_ACROSS:
            raise GraphicsError(f"{name} is {picture.width}x{picture.height}, and the limit is {MOST_TEXELS_ACROSS}")
        try:
            if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it.
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            return np.array(picture.convert("RGBA"))[::-1]
        except (OSError, SyntaxError) as error:
            self._warn(f"{name} is damaged ({error}); using a plain colour")
            return None
