"""The same scenes, drawn by the pipeline and by Mesa."""

import pytest
from support import llvmpipe, scenes


@pytest.fixture(scope="module", autouse=True)
def _needs_llvmpipe():
    try:
        llvmpipe.context()
    except llvmpipe.MissingError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("name", scenes.SCENES)
def test_pictures_agree(gpu, name):
    scene = scenes.SCENES[name]()
    ours, theirs = scenes.Drawing(gpu, scene).picture(), llvmpipe.Drawing(scene).picture()
    same_coverage, same_colour = scenes.agreement(ours, theirs)
    assert theirs.any(axis=2).mean() > 0.02
    assert same_coverage >= 0.999
    assert same_colour >= 0.99


def test_every_tie_on_an_edge_is_settled_alike(gpu):
    scene = scenes.shared_edges()
    assert (scenes.Drawing(gpu, scene).picture() == llvmpipe.Drawing(scene).picture()).all()
