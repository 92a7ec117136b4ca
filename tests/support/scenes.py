"""Scenes for the graphics tests and benchmark, as plain data that either rasteriser can draw."""

import functools
import math
from dataclasses import dataclass, field, replace

import numpy as np

from warpglass.graphics import Camera, Mesh, Pipeline, State, Target, Texture

SIZE = (322, 243)  # not whole tiles, nor whole quads
IDENTITY = {"transform": np.eye(4)}


@dataclass(frozen=True)
class Scene:
    attributes: dict
    indices: np.ndarray | None = None
    topology: str = "triangles"
    shader: str = "unlit"
    uniforms: dict = field(default_factory=IDENTITY.copy)
    state: State = field(default_factory=State)
    image: np.ndarray | None = None
    sampling: dict = field(default_factory=dict)
    size: tuple[int, int] = SIZE
    background: tuple = (0, 0, 0, 0)


pipeline_for = functools.cache(Pipeline)


class Drawing:
    """A scene, loaded onto a device."""

    def __init__(self, gpu, scene, **target_options):
        self.gpu, self.scene = gpu, scene
        self.pipeline = pipeline_for(gpu, scene.shader)
        self.target = Target(gpu, *scene.size, **target_options)
        self.mesh = Mesh(gpu, scene.attributes, scene.indices, scene.topology)
        self.uniforms = dict(scene.uniforms)
        if scene.image is not None:
            self.uniforms["image"] = Texture(gpu, scene.image, **scene.sampling)

    def draw(self):
        self.target.clear(self.scene.background)
        self.pipeline.draw(self.target, self.mesh, self.uniforms, self.scene.state)
        self.gpu.synchronize()

    def picture(self):
        self.draw()
        return self.target.numpy()


def agreement(ours, theirs):
    """The shares of pixels with the same coverage, and with every channel within 2 of 255."""
    same_coverage = ours.any(axis=2) == theirs.any(axis=2)
    same_colour = abs(ours.astype(int) - theirs).max(axis=2) <= 2
    return same_coverage.mean(), same_colour.mean()


def grid_triangles(rows, columns):
    """For vertices in rows + 1 rows of columns + 1."""
    corner = np.arange((rows + 1) * (columns + 1)).reshape(rows + 1, columns + 1)
    a, b, c, d = corner[:-1, :-1], corner[:-1, 1:], corner[1:, 1:], corner[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def checks(size=128):
    y, x = np.mgrid[:size, :size] * (256 // size)
    is_light = (x // 32 + y // 32) % 2
    return np.stack([60 + 180 * is_light, 40 + 0.8 * x, 250 - 0.8 * y, 255 + 0 * x], axis=-1).astype(np.uint8)


def knot(triangles=4000, shader="phong", size=SIZE):
    """A tube along a trefoil, which hides parts of itself."""
    around = round((triangles / 20) ** 0.5)
    along = math.ceil(triangles / (2 * around))
    t, turn = np.meshgrid(np.linspace(0, 2 * np.pi, along + 1), np.linspace(0, 2 * np.pi, around + 1), indexing="ij")

    def centre(t):
        return np.stack([1.7 * (np.sin(t) + 2 * np.sin(2 * t)), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)], -1)

    def unit(vectors):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)

    tangent = unit(centre(t + 1e-4) - centre(t))
    side = unit(np.cross(tangent, (0, 0, 1)))
    normal = side * np.cos(turn)[..., None] + np.cross(tangent, side) * np.sin(turn)[..., None]
    attributes = {
        "position": centre(t) + 0.7 * normal,
        "normal": normal,
        "colour": np.stack([0.7 + 0.3 * np.sin(t), 0.7 + 0.3 * np.cos(t), 0.8 + 0 * t, 1 + 0 * t], -1),
        "uv": np.stack([10 * t, turn], -1) / (2 * np.pi),
    }
    attributes = {name: values.reshape(t.size, -1) for name, values in attributes.items()}
    camera = Camera.framing(attributes["position"], size[0] / size[1], azimuth=10, elevation=10)
    return Scene(
        attributes,
        grid_triangles(along, around),
        shader=shader,
        uniforms=camera.uniforms,
        state=State(cull="back"),
        image=checks() if shader == "textured" else None,
        size=size,
    )


def soup(count, seed, reach=1.2, spread=0.5, alpha=(1, 1), **options):
    """Unconnected triples of vertices, of random colours."""
    random = np.random.default_rng(seed)
    positions = random.uniform(-reach, reach, (count, 1, 3)) + random.uniform(-spread, spread, (count, 3, 3))
    colours = random.uniform((0.1, 0.1, 0.1, alpha[0]), (1, 1, 1, alpha[1]), (3 * count, 4))
    return Scene({"position": positions.reshape(-1, 3), "colour": colours}, **options)


def around_the_eye(**options):
    """Primitives that cross the near and far planes, many with vertices behind the eye."""
    camera = Camera.look_at((0, 0, 0.3), aspect=4 / 3, field_of_view=70, near=0.6, far=3)
    return soup(60, 1, reach=2.5, spread=1.5, uniforms=camera.uniforms, **options)


def slivers():
    scene = soup(600, 2, reach=0.6, spread=0.7)
    corners = scene.attributes["position"].reshape(-1, 3, 3)
    corners[:, 2] = corners[:, 1] + np.random.default_rng(3).uniform(-0.012, 0.012, (600, 3))
    return scene


def shared_edges():
    """Every vertex is on a pixel centre, and so are many points of the edges. Added up, a second touch would show."""
    random = np.random.default_rng(4)
    pixels = np.mgrid[8:250:10, 8:250:10][::-1].reshape(2, -1).T + random.integers(-1, 2, (625, 2)) * 2 + 0.5
    corners = np.column_stack([pixels / 128 - 1, np.zeros(625)])[grid_triangles(24, 24).ravel()]
    colours = np.repeat(random.uniform(0.1, 0.5, (len(corners) // 3, 4)), 3, axis=0)
    state = State(blend="add", depth_test="always")
    return Scene({"position": corners, "colour": colours}, state=state, size=(256, 256))


def floor(**sampling):
    """From behind the eye to the horizon, so the texture is both magnified and minified."""
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    attributes = {
        "position": np.insert(corners * 30.0, 1, 0, axis=1),
        "normal": [[0, 1, 0]],
        "colour": [[1, 1, 1, 1]],
        "uv": corners * 6.0,
    }
    camera = Camera.look_at((1, 1, 0), (2, 0, -2), aspect=4 / 3, field_of_view=60)
    return Scene(attributes, None, "triangle_fan", "textured", camera.uniforms, image=checks(), sampling=sampling)


def translucent(blend, **options):
    return soup(80, 5, 0.9, alpha=(0.2, 0.8), state=State(blend=blend, depth_write=False), **options)


SCENES = {
    "near_plane": around_the_eye,
    "near_plane_culled": lambda: around_the_eye(state=State(cull="front")),
    "shared_edges": shared_edges,
    "slivers": slivers,
    "intersecting": lambda: soup(200, 6),
    "strip": lambda: soup(12, 7, reach=0.7, topology="triangle_strip", state=State(cull="back")),
    "flat": lambda: knot(shader="flat"),
    "phong": knot,
    "textured": lambda: knot(shader="textured"),
    "mipmapped_floor": floor,
    "linear_clamped_floor": lambda: floor(filter="linear", wrap="clamp"),
    "nearest_floor": lambda: floor(filter="nearest"),
    "odd_texture": lambda: replace(floor(), image=checks()[:100, :77]),
    "alpha": lambda: translucent("alpha"),
    "premultiplied": lambda: translucent("premultiplied"),
    "multiply": lambda: translucent("multiply", background=(1, 1, 1, 1)),
    "lines": lambda: soup(20, 8, reach=0.8, topology="lines"),
    "clipped_lines": lambda: around_the_eye(topology="line_strip"),
    "points": lambda: soup(100, 9, reach=0.6, spread=0.3, topology="points", state=State(thickness=3)),
}
