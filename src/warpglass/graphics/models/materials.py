"""What the renderer uses of a material: its base colour, texture and opacity."""

from __future__ import annotations

from dataclasses import dataclass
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

    def of(self, material: Any) -> Look:
        if id(material) not in self._known:
            is_gltf = isinstance(material, PBRMaterial)
            self._known[id(material)] = self._of_gltf(material) if is_gltf else self._of_simple(material)
        return self._known[id(material)]

    def _of_gltf(self, material: PBRMaterial) -> Look:
        colour = np.ones(4) if material.baseColorFactor is None else np.asarray(material.baseColorFactor) / 255
        image = self._texels(material.baseColorTexture)
        if image is not None and material.alphaMode == "MASK":
            cutoff = 0.5 if material.alphaCutoff is None else material.alphaCutoff
            image[..., 3] = 255 * (image[..., 3] * colour[3] >= 255 * cutoff)
        elif image is not None and material.alphaMode != "BLEND":
            image[..., 3] = 255
        return Look(colour, image, is_opaque=material.alphaMode != "BLEND")

    def _of_simple(self, material: SimpleMaterial) -> Look:
        # Where a file has no texture, trimesh may put in a small grey one of its own, which has no format.
        image = self._texels(material.image if getattr(material.image, "format", None) else None)
        colour = np.array(PLAIN_COLOUR if image is None else (1.0, 1.0, 1.0, 1.0))
        if "kd" in material.kwargs:
            colour[:3] = np.resize(np.asarray(material.kwargs["kd"], float), 3)
        if "d" in material.kwargs:
            colour[3] = float(material.kwargs["d"][-1])
        return Look(colour, image)

    def _texels(self, picture: Any) -> NDArray[np.uint8] | None:
        if picture is None:
            return None
        if max(picture.size) > MOST_TEXELS_ACROSS:
            raise GraphicsError(f"a texture is {picture.width}x{picture.height}, and the limit is {MOST_TEXELS_ACROSS}")
        try:
            if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it.
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            return np.array(picture.convert("RGBA"))[::-1]
        except (OSError, SyntaxError) as error:
            self._warn(f"a texture is damaged ({error}); using a plain colour")
            return None
