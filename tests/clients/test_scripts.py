"""Unchanged scripts for each client, under `warpglass run` and `warpglass profile`."""

import json
import sys
from pathlib import Path

import pytest
from support import programs

SCRIPTS = Path(__file__).parent / "scripts"
GLOBAL_LOADS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"


@pytest.fixture(scope="module")
def triton_environment(tmp_path_factory):
    return {"TRITON_CACHE_DIR": str(tmp_path_factory.mktemp("triton"))}


def place(script, comment):
    lines = (SCRIPTS / script).read_text().splitlines()
    return f"{SCRIPTS / script}:{next(number for number, line in enumerate(lines, 1) if line.endswith(comment))}"


def profile(script, folder):
    result = programs.warpglass("profile", SCRIPTS / script, "--json", folder / "profile.json")
    assert result.status == 0, result.stderr
    return json.loads((folder / "profile.json").read_text())


def test_numba_runs_kernels_and_ufuncs():
    result = programs.warpglass("run", SCRIPTS / "numba_kernels.py")
    assert (result.status, result.stdout) == (0, "2646700 199.0\n"), result.stderr
    assert "nvjitlink" not in result.stderr.lower()


def test_a_numba_fault_raises_and_names_the_python_line():
    result = programs.call(sys.executable, SCRIPTS / "numba_fault.py")
    assert (result.status, result.stdout) == (0, "raised True\n(7, 5)\n"), result.stderr
    assert f"{place('numba_fault.py', 'faults')}: in kernel scatter, thread (1,0,0)" in result.stderr


def test_cuda_core_and_nvrtc_may_ask_for_cubins_through_any_command():
    result = programs.warpglass("run", sys.executable, SCRIPTS / "core_saxpy.py")
    assert (result.status, result.stdout, result.stderr) == (0, "127.0\n316.0\n", "")


def test_triton_computes_on_host_tensors(triton_environment):
    result = programs.warpglass("run", SCRIPTS / "triton_kernels.py", env=triton_environment)
    assert (result.status, result.stdout) == (0, "255.0 510.0\n"), result.stderr


def test_a_triton_fault_raises_and_names_the_python_line(triton_environment):
    result = programs.warpglass("run", SCRIPTS / "triton_kernels.py", "--", str(1 << 40), env=triton_environment)
    assert (result.status, result.stdout) == (1, "raised CudaError\n"), result.stderr
    assert f"{place('triton_kernels.py', 'may stray')}: in kernel double" in result.stderr


@pytest.mark.parametrize(
    ("script", "kernel", "comment"),
    [("numba_kernels.py", "sum_of_squares", "loads"), ("core_saxpy.py", "saxpy", "the work")],
)
def test_a_profile_counts_by_python_line(script, kernel, comment, tmp_path):
    launches = [launch for launch in profile(script, tmp_path)["launches"] if launch["name"] == kernel]
    assert launches
    for launch in launches:
        loading = [line for line in launch["detail"]["lines"] if line["metrics"].get(GLOBAL_LOADS)]
        assert place(script, comment) in [f"{line['file']}:{line['line']}" for line in loading]


def findings(script, folder, *arguments, env=None):
    report = folder / "check.json"
    result = programs.warpglass("check", SCRIPTS / script, "--json", report, "--", *arguments, env=env)
    assert result.status == 1, result.stderr
    return {(each["kind"], f"{each['file']}:{each['line']}") for each in json.loads(report.read_text())["findings"]}


def test_findings_name_python_lines(tmp_path):
    assert findings("mistakes.py", tmp_path) == {
        ("out-of-bounds", place("mistakes.py", "reads past the end")),
        ("out-of-bounds", place("mistakes.py", "overflows")),
        ("invalid-free", place("mistakes.py", "not the start")),
    }


def test_a_numba_finding_uses_the_scripts_names_and_numbas(tmp_path):
    programs.warpglass("check", SCRIPTS / "numba_barrier.py", "--json", tmp_path / "check.json")
    (race,) = (each for each in json.loads((tmp_path / "check.json").read_text())["findings"] if each["kind"] == "race")
    assert race["subject"]["name"] == "tile"
    assert race["fix"].startswith("Put cuda.syncthreads() between")


def test_check_knows_the_bounds_of_a_triton_tensor(tmp_path, triton_environment):
    found = findings("triton_kernels.py", tmp_path, "272", env=triton_environment)
    assert found == {("out-of-bounds", place("triton_kernels.py", "may stray"))}


def test_copies_of_an_element_in_a_triton_tile_do_not_race(tmp_path, triton_environment):
    found = findings("triton_tiles.py", tmp_path, env=triton_environment)
    assert found == {("race", place("triton_tiles.py", comment)) for comment in ("races", "each warp decides")}
