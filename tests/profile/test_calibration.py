"""The model against what a real H100 measured."""

import operator
import runpy
from pathlib import Path

import pytest

from warpglass import devices

CALIBRATION = Path(__file__).parents[2] / "benchmarks" / "calibration"


def script(name):
    return runpy.run_path(str(CALIBRATION / f"{name}.py"))


@pytest.mark.parametrize("name", script("derive")["constants"]())
def test_each_constant_follows_its_microbenchmark(name):
    measured = script("derive")["constants"]()[name]
    # The device file rounds a unit's rate and latency to the whole numbers that the loops' own cost blurs.
    assert operator.attrgetter(name)(devices.load("h100").timing) == pytest.approx(measured, rel=0.14)


@pytest.mark.parametrize("program", ["sums", "matvec"])
def test_times_and_counters_are_near_the_recorded_ones(program):
    validate = script("validate")
    pairs = validate["profiled"]("validation", program)
    assert len(pairs) > 5
    for ours, real in pairs:
        assert ours["time_us"] == pytest.approx(real["time_us"], rel=0.3), real["kernel"]
        assert set(validate["misses"](ours, real)) <= {"instructions"}, real["kernel"]
