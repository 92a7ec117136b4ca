"""PLY files, as text and in both byte orders."""

import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from warpglass.graphics import GraphicsError
from warpglass.graphics.models import model

FORMS = ["ascii", "binary_little_endian", "binary_big_endian"]
CODES = {"uchar": "B", "ushort": "H", "int": "i", "float": "f"}
XYZ, CORNERS = ["float x", "float y", "float z"], "list uchar int vertex_indices"
HOUSE = [(-1, -1, 0), (1, -1, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0)]
WALL, ROOF = [0, 1, 2, 3], [3, 2, 4]


def ply(form, comments=(), **elements):
    """Each element is its properties and its rows."""
    header, body = ["ply", f"format {form} 1.0", *(f"comment {text}" for text in comments)], b""
    for name, (properties, rows) in elements.items():
        header += [f"element {name} {len(rows)}", *(f"property {text}" for text in properties)]
        body += b"".join(encoded(form, properties, row) for row in rows)
    return "\n".join([*header, "end_header\n"]).encode() + body


def encoded(form, properties, row):
    codes, numbers = ">" if "big" in form else "<", []
    for text, value in zip(properties, row, strict=True):
        first, *others, _ = text.split()
        codes += CODES[others[0]] + CODES[others[1]] * len(value) if others else CODES[first]
        numbers += [len(value), *value] if others else [value]
    return " ".join(map(str, numbers)).encode() + b"\n" if form == "ascii" else struct.pack(codes, *numbers)


def loaded(folder, data):
    (folder / "a.ply").write_bytes(data)
    warnings = []
    return model.load(folder / "a.ply", warnings.append).parts, warnings


@pytest.mark.parametrize("form", FORMS)
def test_triangles_and_quads_keep_their_own_colours(tmp_path, form):
    properties = ["int flags", CORNERS, "uchar red", "uchar green", "uchar blue"]
    faces = [(7, WALL, 255, 0, 0), (7, [1], 0, 255, 0), (7, ROOF, 0, 0, 255)]
    data = ply(form, vertex=(XYZ, HOUSE), face=(properties, faces), edge=(["int a", "int b"], [(0, 1)]))
    (part,), warnings = loaded(tmp_path, data)
    assert (part.positions[part.indices] == np.array(HOUSE)[[[0, 1, 2], [0, 2, 3], ROOF]]).all()
    assert part.colours[part.indices[:, 0], :3].argmax(axis=1).tolist() == [0, 0, 2]
    assert warnings == [f"{tmp_path / 'a.ply'}: its lines are not drawn"]


@pytest.mark.parametrize("form", FORMS)
def test_each_face_has_its_own_texture_and_uvs(tmp_path, form):
    for name in ("red", "blue"):
        Image.new("RGB", (2, 2), name).save(tmp_path / f"{name} one.png")
    uvs = np.array(HOUSE)[:, :2] / 4
    faces = [(WALL, uvs[WALL].ravel(), 1), (ROOF, uvs[ROOF].ravel(), 0), ([0, 1, 4], [], 0)]
    face = ([CORNERS, "list uchar float texcoord", "int texnumber"], faces)
    comments = ["TextureFile red one.png", "TextureFile blue one.png"]
    parts, warnings = loaded(tmp_path, ply(form, comments, vertex=(XYZ, HOUSE), face=face))
    textured = {part.image[0, 0, :3].argmax(): part for part in parts if part.image is not None}
    assert ({channel: len(part.indices) for channel, part in textured.items()}, len(parts)) == ({0: 1, 2: 2}, 3)
    assert all((part.uvs == part.positions[:, :2] / 4).all() for part in textured.values())
    assert warnings == []


@pytest.mark.parametrize(
    ("properties", "values", "alpha"),
    [
        ("uchar red,uchar green,uchar blue,uchar alpha", (255, 51, 0, 51), 0.2),
        ("uchar red,uchar green,uchar blue,uchar alpha", (255, 51, 0, 0), 1),
        ("uchar diffuse_red,uchar diffuse_green,uchar diffuse_blue", (255, 51, 0), 1),
        ("ushort red,ushort green,ushort blue", (65535, 13107, 0), 1),
        ("float r,float g,float b", (1, 0.2, 0), 1),
    ],
)
@pytest.mark.parametrize("faces", [[], [(ROOF,)]])
def test_the_ways_to_write_a_colour(tmp_path, properties, values, alpha, faces):
    vertex = (XYZ + properties.split(","), [position + values for position in HOUSE])
    (part,), _ = loaded(tmp_path, ply(FORMS[1], vertex=vertex, face=([CORNERS], faces)))
    assert part.colours.tolist() == [[1, 0.2, 0, alpha]] * 5


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_ply_with_uvs_and_no_texture_keeps_its_colours(tmp_path, newline):
    rows = [(0, 0, 0, 255, 0, 0, 0, 0), (1, 0, 0, 0, 255, 0, 1, 0), (0, 1, 0, 0, 0, 255, 0, 1)]
    vertex = ([*XYZ, "uchar red", "uchar green", "uchar blue", "float s", "float t"], rows)
    data = ply("ascii", ["none"], vertex=vertex, face=([CORNERS], [([0, 1, 2],)]))
    (part,), _ = loaded(tmp_path, data.rstrip().replace(b"\n", newline))
    assert part.colours[:, :3].tolist() == np.eye(3).tolist()


def test_a_textured_ply_may_have_a_concave_polygon_and_a_spare_vertex(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "a.png")
    rows = [(x, y, 0, 0, 0, 1, x / 4, y / 4) for x, y in [(1, 1), (0, 0), (2, 3), (4, 0), (2, 4)]]
    vertex = ([*XYZ, "float nx", "float ny", "float nz", "float s", "float t"], rows)
    data = ply("ascii", ["TextureFile a.png"], vertex=vertex, face=([CORNERS], [([1, 2, 3, 4],)]))
    (part,), warnings = loaded(tmp_path, data)
    a, b, c = part.positions[part.indices].swapaxes(0, 1)
    assert (np.cross(b - a, c - a)[:, 2] > 0).all()
    assert part.uvs[part.indices].tolist() == ((part.positions[part.indices][..., :2] + 1) / 2).tolist()
    assert (part.normals[part.indices] == [0, 0, 1]).all()
    assert (part.image.shape, warnings) == ((8, 8, 4), [])


@pytest.mark.parametrize("encoding", ["ascii", "binary"])
def test_what_trimesh_writes_comes_back(tmp_path, encoding):
    ball = trimesh.creation.icosphere(1)
    (part,), _ = loaded(tmp_path, ball.export(file_type="ply", encoding=encoding, vertex_normal=True))
    assert (part.indices == ball.faces).all()
    assert np.allclose(part.normals, ball.vertex_normals, atol=1e-6)


@pytest.mark.parametrize("form", FORMS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, form):
    data = ply(form, vertex=(XYZ, HOUSE), face=([CORNERS], [(WALL,), (ROOF,)]))
    for length in range(data.index(b"end_header\n") + 11, len(data) - 1):
        with pytest.raises(GraphicsError, match=r"cut short|not a number"):
            loaded(tmp_path, data[:length])


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(FORMS), st.integers(0, 300), st.binary(min_size=1, max_size=4) | st.just(b"99999999999"))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, form, place, damage):
    data = ply(form, vertex=(XYZ, HOUSE), face=(["list int int vertex_indices"], [(WALL,), (ROOF,)]))
    place %= len(data)
    try:
        parts, _ = loaded(tmp_path_factory.getbasetemp(), data[:place] + damage + data[place + len(damage) :])
    except GraphicsError as error:
        assert "a.ply: " in str(error) and "Error" not in str(error)
    else:
        assert all(0 <= part.indices.min() <= part.indices.max() < len(part.positions) for part in parts)
