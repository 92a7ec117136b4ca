import json
from pathlib import Path

import pytest

from warpglass import devices


def test_the_h100_answers_as_the_real_one_does():
    real = json.loads((Path(__file__).parent / "h100_attributes.json").read_text())
    spec = devices.load("h100")
    assert (spec.name, spec.memory_bytes) == (real["name"], real["totalGlobalMem"])
    assert {number: spec.attribute(int(number)) for number in real["attributes"]} == real["attributes"]
    assert spec.attribute(0) is None
    assert spec.attribute(148) is None


@pytest.mark.parametrize(
    ("name", "gigabytes_per_second", "target"),
    [
        ("h100", 3352, 90),
        ("a100", 1555, 80),
        ("t4", 320, 75),
        ("rtx4090", 1008, 89),
        ("gk110", 250, 75),
        ("gtx480", 177, 75),
        ("g80", 86, 75),
    ],
)
def test_clocks_and_buses_give_the_advertised_bandwidth(name, gigabytes_per_second, target):
    spec = devices.load(name)
    assert round(spec.peak_bytes_per_second / 1e9) == gigabytes_per_second
    assert spec.ptx_target == target
    assert spec.sources


def test_an_unknown_name_lists_near_matches():
    with pytest.raises(devices.DeviceError, match="did you mean rtx4090"):
        devices.load("rtx4080")


def test_a_users_device_changes_only_what_it_names(tmp_path):
    path = tmp_path / "half.toml"
    path.write_text('based_on = "h100"\nmultiprocessors = 66\n[memory_rules]\nbanks = 16\n[attributes]\nEccEnabled = 0')
    spec = devices.load(path)
    assert (spec.attribute(16), spec.attribute(32), spec.attribute(21)) == (66, 0, 131072)
    assert (spec.memory_rules.banks, spec.memory_rules.bank_bytes) == (16, 4)
    assert devices.load(spec.key) == spec


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("multiprocesors = 3", "'multiprocesors'; did you mean multiprocessors"),
        ("multiprocessors = 0", "'multiprocessors' must be positive"),
        ("multiprocessors = true", "'multiprocessors' must be a whole number"),
        ("clock_khz = 99999999999", "'clock_khz' must be below"),
        ("max_block_dim = [1, 2]", "'max_block_dim' must be a list of 3"),
        ("max_threads_per_sm = 512", "'max_threads_per_block' .* exceeds 'max_threads_per_sm'"),
        ("memory_rules = 3", "'memory_rules' must be a table"),
        ("[memory_rules]\ncoalescing = 'magic'", "'memory_rules.coalescing' must be one of sectors"),
        ("[attributes]\nWarpSize = 64", "'attributes.WarpSize' cannot be set"),
        ("[attributes]\nEcc = 1", "unknown field 'attributes.Ecc'"),
        ("name = ", "not valid TOML"),
    ],
)
def test_a_bad_field_is_named(tmp_path, text, complaint):
    path = tmp_path / "bad.toml"
    path.write_text(f'based_on = "h100"\n{text}')
    with pytest.raises(devices.DeviceError, match=complaint):
        devices.load(path)


def test_missing_things_are_named(tmp_path):
    path = tmp_path / "own.toml"
    with pytest.raises(devices.DeviceError, match="cannot read the device file"):
        devices.load(path)
    path.write_text('name = "Mine"')
    with pytest.raises(devices.DeviceError, match="'architecture' is missing"):
        devices.load(path)
    path.write_text('based_on = "h10"')
    with pytest.raises(devices.DeviceError, match=r"'based_on'.*did you mean h100"):
        devices.load(path)
