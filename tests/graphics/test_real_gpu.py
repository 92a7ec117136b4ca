"""A real GPU draws the same pictures as the virtual one."""

import pytest
from support import scenes


@pytest.mark.parametrize("name", scenes.SCENES)
def test_pictures_are_the_same(real_gpu, gpu, name):
    real, virtual = (scenes.Drawing(device, scenes.SCENES[name]()) for device in (real_gpu, gpu))
    assert abs(real.picture().astype(int) - virtual.picture()).max() <= 1
    assert real.target.statistics() == virtual.target.statistics()
