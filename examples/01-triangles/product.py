"""A matrix product by drawing: each triangle adds one term of the sum to every pixel."""

import numpy as np

import warpglass as wg
from warpglass.graphics import Mesh, Pipeline, State, Target, Texture

SHADER = """
struct Uniforms { Texture a, b; };
struct Vertex { float2 corner; };
struct Varyings {};

__device__ float4 shade_vertex(const Uniforms&, const Vertex& in, Varyings&) {
    return make_float4(in.corner.x, in.corner.y, 0, 1);
}

__device__ float4 shade_fragment(const Uniforms& matrices, const Varyings&, Fragment& fragment) {
    int row = fragment.y, column = fragment.x, k = fragment.primitive;
    return texel(matrices.a, k, row) * texel(matrices.b, column, k);
}
"""
ROWS, TERMS, COLUMNS = 48, 40, 64

random = np.random.default_rng(0)
a, b = random.normal(size=(ROWS, TERMS)), random.normal(size=(TERMS, COLUMNS))

gpu = wg.Device()
matrices = {"a": Texture(gpu, a, filter="nearest"), "b": Texture(gpu, b, filter="nearest")}
# The screen runs from -1 to 1, so this one triangle covers it.
triangles = Mesh(gpu, {"corner": [[-1, -1], [3, -1], [-1, 3]]}, [0, 1, 2] * TERMS)
screen = Target(gpu, COLUMNS, ROWS, "float32")
Pipeline(gpu, SHADER).draw(screen, triangles, matrices, State(blend="add", depth_test="always"))

red = screen.numpy()[:, :, 0]
np.testing.assert_allclose(red, a @ b, atol=1e-4)
print(screen.statistics())
print("correct")
