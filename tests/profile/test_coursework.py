"""What a learner is told about typical slow kernels."""

from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("coursework.cu")


@pytest.fixture(scope="module")
def advice(profile):
    items = profile("slow", program=PROGRAM).report["advice"]
    return lambda kernel: [item for item in items if item["kernel"] == kernel]


def test_a_structure_of_arrays_also_saves_the_writing_back(advice):
    first = advice("structures")[0]
    assert first["kind"] == "uncoalesced" and first["saving_pct"] > 50


def test_one_threads_loop_is_to_be_shared_out(advice):
    (only,) = (item for item in advice("alone") if item["kind"] == "divergence")
    assert "One thread does this work alone" in only["cure"]


def test_a_launch_that_fails_is_named(profile):
    profiled = profile("refused", program=PROGRAM)
    assert profiled.report["launches"] == []
    assert any("A launch failed" in note and "2048" in note for note in profiled.report["notes"])
