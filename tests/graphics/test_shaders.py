"""Users' own shaders, and the mistakes that users make with the API."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.scenes import pipeline_for

import warpglass as wg
from warpglass.graphics import Camera, GraphicsError, Mesh, Pipeline, State, Target, Texture

# No varyings. Triangle k covers the target, and adds column k of `a` times row k of `b`.
PRODUCT = """
struct Uniforms { Texture a, b; const float* scales; int hidden_row; };
struct Vertex { float2 corner; };
struct Varyings {};

__device__ float length(float3) { return 1; }  // before the built-in one

__device__ float4 shade_vertex(const Uniforms& uniforms, const Vertex& in, Varyings& out) {
    float3 place = reflect(make_float3(in.corner.x, -in.corner.y, 0), make_float3(0, 1, 0));
    place *= -length(make_float2(3, 4));
    place /= -make_float3(5);
    return make_float4(place, length(place));
}

__device__ float4 shade_fragment(const Uniforms& uniforms, const Varyings& in, Fragment& fragment) {
    int k = fragment.primitive;
    fragment.discard = fragment.y == uniforms.hidden_row;
    float product = texel(uniforms.a, k, fragment.y).x * texel(uniforms.b, fragment.x, k).x;
    return {product * uniforms.scales[k], ddx(3.0f * fragment.x), ddy(5.0f * fragment.y), float(fragment.is_front)};
}
"""

MISSPELT = """
struct Uniforms {};
__device__ float brightness() { return no_such_name; }
__device__ float3 nonsense(float3 a) { return a - "text"; }
"""

TRIANGLE = {"position": np.eye(3), "colour": np.ones((1, 4))}


def test_a_matrix_product_by_additive_blending(gpu):
    random = np.random.default_rng(0)
    a, b, scales = random.normal(size=(21, 40)), random.normal(size=(40, 35)), random.normal(size=40)
    uniforms = {
        "a": Texture(gpu, a, filter="nearest"),
        "b": Texture(gpu, b, filter="nearest"),
        "scales": gpu.array(scales, "f4"),
        "hidden_row": 20,
    }
    target = Target(gpu, 35, 21, "f4")
    mesh = Mesh(gpu, {"corner": [[-1, -1], [3, -1], [-1, 3]]}, [0, 1, 2] * 40)
    Pipeline(gpu, PRODUCT).draw(target, mesh, uniforms, State(blend="add", depth_test="always"))
    result = target.numpy()
    np.testing.assert_allclose(result[:20, :, 0], (a * scales @ b)[:20], atol=1e-4)
    assert (result[:20, :, 1:] == [3 * 40, 5 * 40, 40]).all()
    assert not result[20].any()
    assert (target.depth()[20] == 1).all()
    assert target.statistics().discarded == 35 * 40


def test_an_error_in_a_string_points_at_the_python_file(gpu):
    line = Path(__file__).read_text().splitlines().index(MISSPELT.splitlines()[2]) + 1
    with pytest.raises(wg.BuildError, match=rf"test_shaders\.py\({line}\): error: .*no_such_name") as caught:
        Pipeline(gpu, MISSPELT)
    assert "stages" not in str(caught.value)
    assert "vectors.cuh" not in str(caught.value)


def test_an_error_in_a_file_points_at_its_line(gpu, tmp_path):
    (tmp_path / "my shader.cu").write_text(MISSPELT)
    with pytest.raises(wg.BuildError, match=r"my shader\.cu\(3\): error"):
        Pipeline(gpu, tmp_path / "my shader.cu")


def test_a_shader_without_a_function_is_told_what_it_needs(gpu):
    with pytest.raises(wg.BuildError, match=r"(?s)must define.*The compiler said.*shade_fragment"):
        Pipeline(gpu, PRODUCT.replace("shade_fragment", "fragment_main"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda gpu: Mesh(gpu, TRIANGLE, [0, 1, 3]), r"index 3 \(at place 2\) is out of range: there are 3"),
        (lambda gpu: Mesh(gpu, TRIANGLE, [0, -1, 2]), "index -1"),
        (lambda gpu: Mesh(gpu, TRIANGLE, [0, 1]), "multiple of 3"),
        (lambda gpu: Mesh(gpu, TRIANGLE, [[0, 1, 2, 0]] * 3), "has 4 corners"),
        (lambda gpu: Mesh(gpu, np.eye(3)), "by name"),
        (lambda gpu: pipeline_for(gpu, "unlit").draw(Mesh(gpu, TRIANGLE), Target(gpu, 4, 4)), "a Target, not Mesh"),
        (lambda gpu: Mesh(gpu, TRIANGLE, [0.0, 1.0, 2.0]), "must be integers"),
        (lambda gpu: Mesh(gpu, TRIANGLE, topology="quads"), "choose from triangles"),
        (lambda gpu: Mesh(gpu, {"a": np.eye(3), "b": np.eye(4)}), "a has 3, b has 4"),
        (lambda gpu: Target(gpu, 8193, 1), "1 to 8192"),
        (lambda gpu: Target(gpu, 4, 0), "1 to 8192"),
        (lambda gpu: Target(gpu, 4, 4, "f8"), "uint8 or float32"),
        (lambda gpu: Target(gpu, 4, 4).overdraw(), "inspect=True"),
        (lambda gpu: Texture(gpu, np.zeros((0, 4))), "1 to 16384"),
        (lambda gpu: Texture(gpu, np.zeros((4, 4, 5))), "shape"),
        (lambda gpu: Pipeline(gpu, "gouraud"), "choose from unlit"),
        (lambda gpu: State(blend=("one", "two")), "blend factor cannot be 'two'"),
        (lambda gpu: State(thickness=float("nan")), "thickness"),
        (lambda gpu: Camera.look_at((0, 1, 0)), "other than up"),
    ],
)
def test_bad_arguments_are_named(gpu, make, message):
    with pytest.raises(GraphicsError, match=message):
        make(gpu)


@pytest.mark.parametrize(
    ("attributes", "uniforms", "message"),
    [
        (TRIANGLE, {}, "need a value for transform"),
        (TRIANGLE, {"transform": np.eye(3)}, "'transform' is declared with 16 component.*has 9"),
        ({"position": np.eye(3)}, {"transform": np.eye(4)}, "needs the attribute 'colour'"),
        ({**TRIANGLE, "colour": np.eye(3)}, {"transform": np.eye(4)}, "'colour' is declared with 4 component.*has 3"),
    ],
)
def test_values_must_fit_the_shaders_declarations(gpu, attributes, uniforms, message):
    with pytest.raises(GraphicsError, match=message):
        pipeline_for(gpu, "unlit").draw(Target(gpu, 4, 4), Mesh(gpu, attributes), uniforms)


def test_a_mesh_without_primitives_draws_nothing(gpu):
    target = Target(gpu, 4, 4)
    pipeline_for(gpu, "unlit").draw(target, Mesh(gpu, TRIANGLE, []), {"transform": np.eye(4)})
    assert target.statistics().primitives == 0


@pytest.mark.parametrize("elevation", [-90, 0, 35, 90])
def test_framing_shows_every_point_and_fills_the_picture(elevation):
    points = np.random.default_rng(0).normal(size=(50, 3)) * (3, 1, 2) + 100
    clip = np.column_stack([points, np.ones(50)]) @ Camera.framing(points, 1.5, 70, elevation).transform.T
    seen = clip[:, :3] / clip[:, 3:]
    assert abs(seen).max() < 1
    assert np.ptp(seen[:, :2], axis=0).max() > 1.8


def test_a_picture_with_a_palette_gives_its_colours(gpu):
    picture = Image.new("RGB", (1, 1), (0, 0, 255)).quantize()
    assert Texture(gpu, picture).record()["texels"].numpy().tolist() == [[0, 0, 255, 255]]
