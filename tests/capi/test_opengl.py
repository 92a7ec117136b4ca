"""Sharing with OpenGL, and `--frames`. These need Xvfb, Mesa and freeglut's headers."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import programs

from warpglass.toolchain import hints

SOURCE = Path(__file__).with_name("opengl.cu")
FLAGS = ("-lglut", "-lGL", "-lcuda", "-Xcompiler", "-Wno-deprecated-declarations")

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and Path("/usr/include/GL/glut.h").exists()), reason="needs xvfb and freeglut3-dev"
)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("opengl") / "program"
    assert programs.output(SOURCE, *FLAGS, "-o", path, arguments=["no-context"]) == "cudaErrorInvalidGraphicsContext\n"
    return path


def assert_frames(folder, count):
    """The kernel paints x as red, y as green, counted from the bottom, and the frame's number as blue."""
    paths = sorted(folder.glob("frame-*.png"))
    assert len(paths) == count
    y, x = np.mgrid[19:-1:-1, :30]
    for number, path in enumerate(paths, 1):
        np.testing.assert_array_equal(Image.open(path), np.dstack([x, y, np.full_like(x, number)]))


def test_buffers_textures_and_renderbuffers(program):
    assert programs.output(program, "--max-frames=1", arguments=["api"]) == "done\n"


def test_frames_replace_an_earlier_runs(program, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for count in (3, 2):
        assert programs.output(program, "--frames", tmp_path, "--max-frames", count, arguments=["moving"]) == ""
        assert_frames(tmp_path, count)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    kept = shutil.copy(tmp_path / "frame-00002.png", tmp_path / "frame-00050.png")
    assert "will not replace" in programs.run(program, "--frames", tmp_path, arguments=["still"]).stderr
    assert kept.exists()


def test_a_still_picture_ends_by_itself(program, tmp_path):
    programs.output(program, "--frames", tmp_path / "new", arguments=["still"])
    assert_frames(tmp_path / "new", max(1, len(list((tmp_path / "new").iterdir()))))  # X may ask for it twice


@pytest.mark.parametrize(("name", "message"), [(".", "will not replace"), ("frame-00002.png", "not a folder")])
def test_other_files_are_never_replaced(program, tmp_path, name, message):
    mine = tmp_path / "frame-00002.png"
    Image.new("RGB", (1, 1)).save(mine)
    before = mine.read_bytes()
    result = programs.run(program, "--frames", tmp_path / name, arguments=["still"])
    assert result.status == 2
    assert message in result.stderr
    assert mine.read_bytes() == before


def test_what_is_missing_is_named(program, tmp_path):
    assert "--frames" in programs.run(program, arguments=["still"], env={"DISPLAY": ""}).stderr
    for tool in ("g++", "as", "ld", "nm"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    path = {"PATH": f"{programs.SCRIPTS}:{tmp_path}"}
    assert "apt install xvfb" in programs.run(program, "--max-frames=1", arguments=["still"], env=path).stderr


@pytest.mark.parametrize(
    ("message", "package"),
    [("GL/glut.h: No such file", "freeglut3-dev"), ("cannot find -lGLEW: No such file", "libglew-dev")],
)
def test_a_failed_build_names_the_package(message, package):
    assert f"apt install {package}" in hints.for_failure(message)


def test_check_finds_mistakes_in_mapping(program, tmp_path):
    report = tmp_path / "report.json"
    result = programs.warpglass(
        "run", "--max-frames=9", "--", "warpglass", "check", program, "--json", report, "mistakes"
    )
    findings = json.loads(report.read_text())["findings"]
    assert sorted(finding["kind"] for finding in findings) == ["api-error", "use-after-free"], result.stderr
    assert programs.line_of(SOURCE, "twice") in result.stderr
    assert programs.line_of(SOURCE, "paint") in result.stderr
    assert "unmap after its last use" in result.stderr


def test_batch_saves_each_submissions_frames(program, tmp_path):
    recipes = {"ada": f"cp {program} program", "bo": "false", "cy": "cp /bin/true program"}
    for name, recipe in recipes.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "Makefile").write_text(f"program:\n\t{recipe}\n")
    programs.output(program, "--frames", tmp_path / "out" / "bo", "--max-frames=1", arguments=["moving"])
    options = ("--frames=out", "--max-frames=2", "--json=a.json", "--", "moving")
    programs.warpglass("batch", "run", *recipes, *options, cwd=tmp_path)
    results = json.loads((tmp_path / "a.json").read_text())["results"]
    assert [result["verdict"] for result in results] == ["passed", "build-failed", "wrong-output"]
    for name, count in zip(recipes, (2, 0, 0), strict=True):
        assert_frames(tmp_path / "out" / name, count)


def test_batch_checks_with_no_display_and_the_teachers_suppressions(program, tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "Makefile").write_text(f"program:\n\tcp {program} program\n")
    (tmp_path / "rules").write_text("api-error *")
    words = ("batch", "check", "ada", "--max-frames=9", "--json=a.json", "--", "mistakes")
    programs.warpglass(*words, cwd=tmp_path, env={"WARPGLASS_SUPPRESSIONS": "rules"})
    (result,) = json.loads((tmp_path / "a.json").read_text())["results"]
    assert (result["status"], result["detail"]) == (1, "1 use-after-free")
