"""The pytest plugin, on small suites that run in processes of their own."""

import json
import sys
import xml.etree.ElementTree as ElementTree

import pytest
from support import programs

from warpglass.tools.check.schema import UNFINISHED

STORE = """
import pytest, subprocess, sys

SOURCE = "__global__ void poke(int* values, long index) { values[index] = 1; }"

@pytest.fixture(scope="session")
def store(gpu):
    return gpu.compile(SOURCE).poke[1, 1]
"""
FAULTS = """
import warpglass as wg

def test_noticed(gpu, store):
    store(None, 0)
    with pytest.raises(wg.CudaError):
        gpu.synchronize()

def test_unnoticed(store):
    store(None, 0)

def test_afterwards(gpu, store):
    values = gpu.zeros(2, "i4")
    store(values, 1)
    assert list(values) == [0, 1]
    assert gpu.name == "Tesla T4"
"""
OVERRUNS = """
def test_overrun(gpu, store):
    store(gpu.zeros(4, "i4"), 4)

def test_null(store):
    store(None, 0)

def test_clean(gpu, store):
    store(gpu.zeros(4, "i4"), 3)

def test_same_overrun(gpu, store):
    store(gpu.zeros(4, "i4"), 4)

@pytest.mark.warpglass_unchecked
def test_on_purpose(gpu, store):
    store(gpu.zeros(4, "i4"), 4)

def test_child():
    script = f"import warpglass as wg; g = wg.Device(); g.compile({SOURCE!r}).poke[1, 1](g.zeros(4, 'i4'), 4)"
    subprocess.run([sys.executable, "-c", script], check=True)

def test_checked_by_itself(gpu, store):
    values = gpu.empty(4, "i4")
    with gpu.check(raises=False) as checked:
        store(values, 4)
    with gpu.profile() as profiled:
        store(values, 0)
    assert (len(checked.findings), len(profiled.launches), values[0]) == (1, 1, 1)
"""
DRIVER_CLIENT = """
import ctypes, subprocess, sys

driver = ctypes.CDLL("libcuda.so.1")
PTX = b".version 8.0\\n.target sm_75\\n.address_size 64\\n.visible .entry k() { ret; }"

def launch():
    context, module, kernel = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    assert not driver.cuInit(0)
    assert not driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    assert not driver.cuCtxSetCurrent(context)
    assert not driver.cuModuleLoadData(ctypes.byref(module), PTX)
    assert not driver.cuModuleGetFunction(ctypes.byref(kernel), module, b"k")
    assert not driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)

def test_here():
    launch()

def test_child():
    subprocess.run([sys.executable, __file__], check=True)

def test_idle():
    assert not driver.cuInit(0)

if __name__ == "__main__":
    launch()
"""


@pytest.fixture
def run_suite(tmp_path):
    def run(source, *options):
        """How pytest ended, and the message of each test that did not pass."""
        (tmp_path / "test_it.py").write_text(source)
        result = programs.call(sys.executable, "-m", "pytest", "--junitxml=out.xml", *options, cwd=tmp_path)
        cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase") if result.status < 2 else ()
        return result, {case.get("name"): case[0].text for case in cases if len(case)}

    return run


@pytest.mark.parametrize("options", [(), ("--warpglass",)], ids=["fixture alone", "--warpglass"])
def test_a_fault_costs_only_the_test_that_did_not_notice_it(run_suite, options):
    result, failures = run_suite(STORE + FAULTS, "--warpglass-device=t4", *options)
    assert list(failures) == ["test_unnoticed"], result.stdout
    assert "null pointer" in failures["test_unnoticed"]


def test_a_finding_fails_the_test_that_caused_it(run_suite):
    result, failures = run_suite(STORE + OVERRUNS, "--warpglass=check", "test_it.py")
    assert list(failures) == ["test_overrun", "test_null", "test_same_overrun", "test_child"], result.stdout
    assert "invalid-pointer" in failures.pop("test_null")
    assert all("out-of-bounds" in message for message in failures.values())
    assert "4 failed, 3 passed in" in result.stdout
    assert (result.status, result.stderr) == (1, "")


@pytest.mark.parametrize("options", [(), ("-n", "1")], ids=["alone", "xdist"])
def test_a_check_around_pytest_reports_what_the_tests_found(tmp_path, options):
    (tmp_path / "test_it.py").write_text(STORE + OVERRUNS)
    tests = ("pytest", "-W", "error", "--warpglass=check", "-k", "null or clean or on_purpose", *options)
    result = programs.warpglass("check", "--json=report.json", "--", *tests, cwd=tmp_path)
    assert "1 failed, 2 passed" in result.stdout, result.stdout + result.stderr
    report = json.loads((tmp_path / "report.json").read_text())
    assert ([finding["kind"] for finding in report["findings"]], report["launches"]) == (["invalid-pointer"], 3)


CHILD_OF_TWO_TESTS = """
SCRIPT = f"import warpglass as wg; g = wg.Device(); g.compile({SOURCE!r}).poke[1, 1](g.zeros(4, 'i4'), 3)"

@pytest.fixture(scope="session")
def child():
    script = SCRIPT + "; print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process

def test_start(child):
    assert child.stdout.readline()

def test_finish(child):
    child.communicate(b"\\n")

def test_kill(child):
    child.kill()
"""


@pytest.mark.parametrize("ending", ["finish", "kill"])
def test_a_check_around_pytest_knows_whether_a_child_reached_its_end(tmp_path, ending):
    (tmp_path / "test_it.py").write_text(STORE + CHILD_OF_TWO_TESTS)
    tests = ("pytest", "--warpglass=check", "-k", f"start or {ending}")
    result = programs.warpglass("check", "--json=report.json", "--", *tests, cwd=tmp_path)
    assert "2 passed" in result.stdout, result.stdout + result.stderr
    assert (UNFINISHED in json.loads((tmp_path / "report.json").read_text())["notes"]) == (ending == "kill")


@pytest.mark.parametrize("options", [("-k", "here"), ("-k", "child"), ("-k", "here", "-n", "1")], ids=" ".join)
def test_an_existing_suite_finds_the_driver(run_suite, options):
    result, _ = run_suite(DRIVER_CLIENT, "--warpglass", "test_it.py", *options)
    assert result.status == 0, result.stdout + result.stderr


def test_a_run_that_launches_nothing_fails(run_suite):
    result, failures = run_suite(DRIVER_CLIENT, "--warpglass", "-k", "idle")
    assert (result.status, failures) == (1, {})
    assert "no kernel was launched" in result.stdout


def test_an_unknown_device_is_a_usage_error(run_suite):
    result, _ = run_suite(DRIVER_CLIENT, "--warpglass", "--warpglass-device=h1000")
    assert result.status == pytest.ExitCode.USAGE_ERROR
    assert "h1000" in result.stderr


def test_an_unknown_device_for_the_fixture_alone_is_one_too(tmp_path):
    result = programs.call(sys.executable, "-m", "pytest", "--warpglass-device", "h10", cwd=tmp_path)
    assert result.status == pytest.ExitCode.USAGE_ERROR
    assert "unknown device 'h10'" in result.stderr
