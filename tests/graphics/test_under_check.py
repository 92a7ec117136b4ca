"""The pipeline's own kernels have no bugs that `check` can see."""

from dataclasses import replace

import numpy as np
from support import scenes

import warpglass as wg
from warpglass.graphics import State


def test_every_stage_is_clean_and_draws_the_same_picture():
    gpu, random = wg.Device("h100"), np.random.default_rng(0)
    scene = scenes.around_the_eye(shader="textured", image=scenes.checks(16), size=(45, 27))
    positions = scene.attributes["position"]
    positions[7], positions[20] = np.nan, 1e30
    attributes = {**scene.attributes, "normal": random.normal(size=(180, 3)), "uv": random.normal(size=(180, 2))}
    scene = replace(scene, attributes=attributes, indices=np.arange(6, 168))
    variants = [
        (replace(scene, state=State(cull="back")), {"inspect": True}),
        (replace(scene, topology="triangle_strip", state=State(blend="alpha")), {"dtype": "f4"}),
        (replace(scene, topology="lines", state=State(blend="add")), {}),
        (replace(scene, topology="points", state=State(thickness=4), sampling={"filter": "nearest"}), {}),
    ]
    with gpu.check(raises=False) as checked:
        pictures = [scenes.Drawing(gpu, variant, **options).picture() for variant, options in variants]
    assert checked.findings == []
    for (variant, options), picture in zip(variants, pictures, strict=True):
        assert picture.any()
        tolerance = 1 if picture.dtype == np.uint8 else 1 / 255  # a debug build fuses other products and sums
        np.testing.assert_allclose(picture, scenes.Drawing(gpu, variant, **options).picture(), atol=tolerance)
