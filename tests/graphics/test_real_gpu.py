"""A real GPU draws the same pictures as the virtual one."""

import numpy as np
import pytest
import trimesh
from PIL import Image
from support import programs, scenes


@pytest.mark.parametrize("name", scenes.SCENES)
def test_pictures_are_the_same(real_gpu, gpu, name):
    real, virtual = (scenes.Drawing(device, scenes.SCENES[name]()) for device in (real_gpu, gpu))
    assert abs(real.picture().astype(int) - virtual.picture()).max() <= 1
    assert real.target.statistics() == virtual.target.statistics()


def test_render_draws_the_same_model(real_gpu, tmp_path):
    trimesh.creation.icosphere(3).export(tmp_path / "ball.obj")
    for name, options in (("real.png", ["--hardware", "--html", "real.html"]), ("virtual.png", [])):
        result = programs.warpglass("render", "ball.obj", "-o", name, *options, cwd=tmp_path)
        assert result.status == 0, result.stderr
    real, virtual = (np.array(Image.open(tmp_path / name), int) for name in ("real.png", "virtual.png"))
    assert abs(real - virtual).max() <= 1
    assert len(np.unique(real)) > 100
