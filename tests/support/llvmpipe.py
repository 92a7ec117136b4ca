"""Mesa's llvmpipe, through EGL: an independent rasteriser to compare pictures and times with."""

import functools
import os

import numpy as np

_VERTEX = """
#version 330
uniform mat4 transform;
uniform vec3 eye;
in vec3 position;
in vec3 normal;
in vec4 colour;
in vec2 uv;
out vec4 v_colour;
out vec3 v_normal, v_to_eye, v_position;
out vec2 v_uv;
void main() {
    v_colour = colour;
    v_normal = normal;
    v_to_eye = eye - position;
    v_position = position;
    v_uv = uv;
    // Drawn upside down, the picture has its top row first in memory, where Mesa's fill rule is the top-left one.
    gl_Position = transform * vec4(position, 1) * vec4(1, -1, 1, 1);
}
"""

_FRAGMENT = """
#version 330
uniform vec3 light;
uniform sampler2D image;
in vec4 v_colour;
in vec3 v_normal, v_to_eye, v_position;
in vec2 v_uv;
out vec4 result;
vec4 phong(vec4 colour, vec3 normal, vec3 to_eye, float gloss) {
    float side = dot(normal, to_eye) < -0.25 ? -1.0 : 1.0;
    float highlight = pow(max(dot(reflect(-light, normal), to_eye), 0.0), 32.0);
    return vec4(colour.rgb * (0.25 + 0.75 * max(side * dot(normal, light), 0.0)) + gloss * highlight, colour.a);
}
void main() { BODY }
"""

_BODIES = {
    "unlit": "result = v_colour;",
    "flat": "vec3 n = normalize(cross(dFdy(v_position), dFdx(v_position))); result = phong(v_colour, n, n, 0.0);",
    "phong": "result = phong(v_colour, normalize(v_normal), normalize(v_to_eye), 0.3);",
    "textured": """
        vec4 colour = v_colour * texture(image, v_uv);
        if (colour.a < 0.5 / 255.0) discard;
        result = phong(colour, normalize(v_normal), normalize(v_to_eye), 0.15);
    """,
}


class MissingError(Exception):
    """llvmpipe is not installed."""


@functools.cache
def context():
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe")
    advice = "needs Mesa's llvmpipe (Debian: libegl-dev libgl-dev libgl1-mesa-dri) and moderngl"
    try:
        import moderngl

        made = moderngl.create_context(standalone=True, backend="egl")
    except Exception as error:  # moderngl raises nothing more specific
        raise MissingError(f"{advice}: {error}") from None
    if "llvmpipe" not in made.info["GL_RENDERER"]:
        raise MissingError(f"{advice}, but EGL gave {made.info['GL_RENDERER']}")
    return made


class Drawing:
    """A scene from support.scenes, loaded into OpenGL. It has the same methods as `scenes.Drawing`."""

    def __init__(self, scene):
        gl = self.gl = context()
        self.scene = scene
        self.frame = gl.framebuffer([gl.renderbuffer(scene.size)], gl.depth_renderbuffer(scene.size))
        program = gl.program(_VERTEX, _FRAGMENT.replace("BODY", _BODIES[scene.shader]))
        for name, value in scene.uniforms.items():
            if name in program:
                program[name].write(np.asarray(value, "f4").T.tobytes())
        count = len(scene.attributes["position"])
        buffers = [
            (gl.buffer(np.broadcast_to(rows, (count, len(rows[0]))).astype("f4").tobytes()), f"{len(rows[0])}f", name)
            for name, rows in scene.attributes.items()
            if name in program
        ]
        indices = None if scene.indices is None else gl.buffer(np.asarray(scene.indices, "i4").tobytes())
        self.vertices = gl.vertex_array(program, buffers, indices)
        self.texture = None if scene.image is None else self._load_texture()

    def _load_texture(self):
        gl, image, sampling = self.gl, self.scene.image, self.scene.sampling
        texture = gl.texture(image.shape[1::-1], 4, image.tobytes())
        texture.repeat_x = texture.repeat_y = sampling.get("wrap", "repeat") == "repeat"
        texture.build_mipmaps()
        filters = {"nearest": (gl.NEAREST, gl.NEAREST), "linear": (gl.LINEAR, gl.LINEAR)}
        texture.filter = filters.get(sampling.get("filter"), (gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR))
        return texture

    def draw(self):
        gl, state = self.gl, self.scene.state
        self.frame.use()
        self.frame.depth_mask = True
        self.frame.clear(*self.scene.background)
        self.frame.depth_mask = state.depth_write
        self.frame.use()
        gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE * (state.cull != "none") | gl.BLEND * (state.blend != "replace"))
        gl.depth_func = {"less": "<", "less_equal": "<=", "always": "1"}[state.depth_test]
        gl.front_face, gl.cull_face = "cw", "front" if state.cull == "front" else "back"
        gl.line_width = gl.point_size = state.thickness
        if state.blend != "replace":
            factors = {
                "alpha": (gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA),
                "premultiplied": (gl.ONE, gl.ONE_MINUS_SRC_ALPHA),
                "add": (gl.ONE, gl.ONE),
                "multiply": (gl.DST_COLOR, gl.ZERO),
            }
            gl.blend_func = factors[state.blend]
        if self.texture is not None:
            self.texture.use()
        self.vertices.render(getattr(gl, self.scene.topology.upper()))
        gl.finish()

    def picture(self):
        self.draw()
        return np.frombuffer(self.frame.read(components=4), np.uint8).reshape(*self.scene.size[::-1], 4)
