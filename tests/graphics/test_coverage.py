"""Which pixels a primitive touches, and what becomes of those that cannot be drawn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import Delaunay
from support import scenes

from warpglass.graphics import Camera, State

EVERY_FRAGMENT = State(depth_test="always", blend="add")
WHITE = [[1, 1, 1, 1]]


def draw(gpu, positions, indices=None, size=(16, 16), state=EVERY_FRAGMENT, **options):
    scene = scenes.Scene({"position": positions, "colour": WHITE}, indices, size=size, state=state, **options)
    drawing = scenes.Drawing(gpu, scene, inspect=True)
    drawing.draw()
    return drawing.target


def at_pixels(*places, size=16):
    """From the picture's top left corner; pixel centres are at halves."""
    return [[2 * x / size - 1, 1 - 2 * y / size, 0] for x, y in places]


@st.composite
def tilings(draw):
    """A triangulation of a rectangle that holds the picture, with its vertices on a grid of half or 1/256 pixels."""
    size = np.array([draw(st.integers(1, 90)), draw(st.integers(1, 70))])
    steps = draw(st.sampled_from([2, 256]))
    margin = draw(st.sampled_from([0, 3, 500]))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    inner = random.integers(0, size * steps + 1, (draw(st.integers(0, 400)), 2)) / steps
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (size + 2 * margin) - margin
    points = np.vstack([corners, inner])
    triangles = random.permuted(Delaunay(points).simplices, axis=1)
    return tuple(size), np.column_stack([2 * points / size - 1, np.zeros(len(points))]), triangles


@settings(max_examples=150, deadline=None, database=None)
@given(tilings())
def test_a_mesh_that_tiles_the_screen_touches_every_pixel_once(gpu, tiling):
    size, positions, triangles = tiling
    assert (draw(gpu, positions, triangles, size).overdraw() == 1).all()


@pytest.mark.parametrize("seed", range(10))
def test_clipping_leaves_no_cracks_in_a_surface_around_the_eye(gpu, seed):
    points = np.random.default_rng(seed).normal(size=(30, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    camera = Camera.look_at((0, 0, 0), (1, 0, 0), field_of_view=140, near=1e-3, far=10)
    target = draw(gpu, points, Delaunay(points).convex_hull, (200, 200), uniforms=camera.uniforms)
    assert target.statistics().clipped > 0
    assert (target.overdraw() == 1).all()


def test_a_centre_on_the_top_or_left_edge_is_inside(gpu):
    square = at_pixels((2.5, 3.5), (6.5, 3.5), (6.5, 9.5), (2.5, 9.5))
    expected = np.zeros((16, 16))
    expected[3:9, 2:6] = 1
    assert (draw(gpu, square, topology="triangle_fan").overdraw() == expected).all()


@pytest.mark.parametrize("size", [(8192, 3), (3, 8192)])
@pytest.mark.parametrize("reach", [3, 1e3, 1e15, 1e38])
def test_a_huge_triangle_fills_the_longest_picture(gpu, size, reach):
    target = draw(gpu, np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]]) * reach, size=size)
    assert (target.numpy() == 255).all()
    assert (target.overdraw() == 1).all()
    assert target.statistics().clipped == (reach > 3)


@pytest.mark.parametrize(
    ("fate", "corners"),
    [
        ("not_finite", [[0, 0, 0], [1, 0, 0], [0, np.nan, 0]]),
        ("not_finite", [[0, 0, 0], [np.inf, 0, 0], [0, 1, 0]]),
        ("not_finite", [[0, 0, 0], [1e300, 0, 0], [0, 1, 0]]),
        ("outside_frustum", [[2, 0, 0], [3, 0, 0], [2, 1, 0]]),
        ("outside_frustum", [[0, 0, -2], [1, 0, -2], [0, 1, -2]]),
        ("degenerate", [[0, 0, 0], [0.5, 0.5, 0], [-0.5, -0.5, 0]]),
        ("degenerate", [[0.1, 0.2, 0]] * 3),
        ("culled_by_facing", [[0, 0, 0], [0, 1, 0], [1, 0, 0]]),
        ("between_pixels", at_pixels((1.6, 1.6), (1.6, 2.4), (2.4, 1.6))),
    ],
)
def test_what_cannot_be_drawn_is_dropped_and_counted(gpu, fate, corners):
    target = draw(gpu, corners, state=State(cull="back"))
    counts = target.statistics()
    assert (counts.primitives, getattr(counts, fate), counts.primitives_rasterised) == (1, 1, 0)
    assert not target.numpy().any()


def test_positions_of_random_bits_are_all_accounted_for(gpu):
    positions = np.random.default_rng(0).integers(0, 2**32, (6000, 3), np.uint32).view(np.float32)
    camera = Camera.look_at((0, 0, 1))
    for topology in ("triangles", "lines", "points"):
        target = draw(gpu, positions, size=(37, 21), topology=topology, uniforms=camera.uniforms)
        counts = target.statistics()
        assert counts.not_finite > 0
        assert 0 <= counts.primitives_rasterised < counts.primitives
        assert counts.fragments == target.overdraw().sum()


def test_lines_cover_one_pixel_a_step_and_share_no_end(gpu):
    path = at_pixels((1.5, 1.5), (9.5, 4.5), (14.5, 5.5))
    touched = draw(gpu, path, topology="line_strip").overdraw()
    assert touched.sum(axis=0).tolist() == [0] + [1] * 13 + [0, 0]


def test_a_point_is_a_square(gpu):
    touched = draw(gpu, at_pixels((5.5, 8.5)), topology="points", state=State(thickness=3)).overdraw()
    assert touched.sum() == touched[7:10, 4:7].sum() == 9


def test_each_vertex_in_use_is_shaded_once(gpu):
    counts = draw(gpu, np.zeros((100, 3)), [[0, 1, 2], [2, 1, 99], [0, 0, 0]]).statistics()
    assert (counts.vertex_references, counts.vertices_shaded) == (9, 4)


def test_a_lone_pixel_takes_a_whole_quad(gpu):
    target = draw(gpu, at_pixels((5.5, 8.5)), topology="points")
    counts = target.statistics()
    assert (counts.fragments, counts.quads_shaded, counts.helpers) == (1, 1, 3)
    assert target.helpers()[8:10, 4:6].tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("test", "passes"),
    [("less", "y--"), ("less_equal", "yy-"), ("equal", "-y-"), ("not_equal", "y-y"), ("greater", "--y"),
     ("greater_equal", "-yy"), ("always", "yyy"), ("never", "---")],
)  # fmt: skip
def test_depth_tests(gpu, test, passes):
    points = [[-2 / 3, 0, -0.5], [0, 0, 0], [2 / 3, 0, 0.5]]
    scene = scenes.Scene({"position": points, "colour": WHITE}, topology="points", size=(3, 1))
    drawing = scenes.Drawing(gpu, scene)
    drawing.target.clear(depth=0.5)
    drawing.pipeline.draw(drawing.target, drawing.mesh, scene.uniforms, State(depth_test=test))
    expected = [z if mark == "y" else 0.5 for z, mark in zip((0.25, 0.5, 0.75), passes, strict=True)]
    assert drawing.target.depth()[0].tolist() == expected
    assert (drawing.target.numpy()[0, :, 0] > 0).tolist() == [mark == "y" for mark in passes]
    assert drawing.target.statistics().failed_depth == passes.count("-")


def test_primitives_blend_in_the_order_given_across_batches(gpu):
    count, random = 300_000, np.random.default_rng(1)
    pixels, shades = random.integers(0, 256 * 256, count), random.uniform(0, 1, count).astype("f4")
    positions = np.column_stack([(pixels % 256 + 0.5) / 128 - 1, 1 - (pixels // 256 + 0.5) / 128, np.zeros(count)])
    colours = np.column_stack([shades, shades, shades, np.full(count, 0.5)])
    state = State(blend="alpha", depth_test="always")
    scene = scenes.Scene({"position": positions, "colour": colours}, topology="points", state=state, size=(256, 256))
    expected = [0.0] * (256 * 256)
    for pixel, shade in zip(pixels.tolist(), shades.tolist(), strict=True):
        expected[pixel] = (expected[pixel] + shade) / 2
    picture = scenes.Drawing(gpu, scene, dtype="f4").picture()
    np.testing.assert_allclose(picture[..., 0].ravel(), expected, atol=1e-6)
