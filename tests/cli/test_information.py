"""The commands that run no program of the user's."""

import json
import subprocess
import sys

from support import programs

from warpglass import devices


def test_devices_lists_every_name():
    lines = programs.warpglass("devices").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == list(devices.names())


def test_occupancy_names_the_limit(tmp_path):
    report = tmp_path / "occupancy.json"
    result = programs.warpglass("occupancy", "--device=h100", "--threads=256", "--registers=64", "--json", report)
    assert "50% occupancy" in result.stdout
    wanted = {"format": 1, "blocks_per_sm": 4, "warps_per_sm": 32, "limited_by": ["registers"]}
    assert json.loads(report.read_text()).items() >= wanted.items()


def test_occupancy_of_an_impossible_block():
    assert "cannot be launched" in programs.warpglass("occupancy", "--threads", "2048").stdout
    assert programs.warpglass("occupancy", "--threads", "0").status == 2


def test_doctor_runs_a_kernel():
    result = programs.warpglass("doctor")
    assert result.status == 0, result.stdout
    assert "gave the right answer" in result.stdout


def test_the_commands_start_without_the_slow_libraries():
    script = "import sys, warpglass.cli.app, warpglass.cli.nvcc; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "scipy", "numba", "rich", "llvmlite"} & set(loaded)
