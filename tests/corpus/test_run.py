"""Whole programs must print what an H100 printed, which is recorded in the .out file beside each."""

from pathlib import Path

import pytest
from support import programs

FOLDER = Path(__file__).parent / "run"


def each(pattern):
    return pytest.mark.parametrize("source", sorted(FOLDER.glob(pattern)), ids=lambda path: path.stem)


@each("*.cu")
def test_prints_what_the_gpu_printed(source):
    assert programs.output(source) == source.with_suffix(".out").read_text()


@each("core_*.cu")
def test_prints_the_same_when_built_for_debugging(source):
    assert programs.output(source, "-G") == source.with_suffix(".out").read_text()
