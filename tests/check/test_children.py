"""A program is checked however the command starts it, or the report says that it was not."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from support import programs

from warpglass import settings
from warpglass.toolchain import native

CHILD = r"""
#include <cstdio>
#include <unistd.h>
__global__ void poke(int* values, int index) { values[index] = 1; }
int main(int, char** words) {
    int* values;
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    cudaMalloc(&values, 16);
    poke<<<1, 1>>>(values, words[1][0] == 'b' ? 4 : 0);
    cudaFree(values);
    puts(device.name);
    fflush(stdout);
    if (words[2]) pause();
}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("children") / "child"
    device = {"WARPGLASS_DEVICE": "t4"}
    result = programs.call("warpglass-nvcc", "-G", programs.source_file(CHILD), "-o", path, env=device)
    assert result.status == 0, result.stderr
    return path


@pytest.fixture
def check(built, tmp_path):
    shutil.copy(built, tmp_path)

    def call(*command):
        result = programs.warpglass("check", "--device", "t4", "--json", "report.json", "--", *command, cwd=tmp_path)
        report = json.loads((tmp_path / "report.json").read_text())
        return result, [finding["kind"] for finding in report["findings"]]

    return call


@pytest.mark.parametrize(
    "command",
    [
        ("env", "-i", "./child", "bad"),
        ("sh", "-c", "./child good && env -i /bin/sh -c './child bad; true'"),
        (sys.executable, "-c", "import subprocess; subprocess.run(['./child', 'bad'], env={'OMP_NUM_THREADS': '1'})"),
    ],
)
def test_a_child_with_an_environment_of_its_own_is_checked(check, command):
    result, kinds = check(*command)
    assert (result.status, kinds) == (1, ["out-of-bounds"]), result.stderr
    assert set(result.stdout.splitlines()) == {"Tesla T4"}


def test_such_a_child_keeps_the_settings_that_it_was_given(check):
    result, kinds = check("env", "-i", "WARPGLASS_DEVICE=a100", "./child", "bad")
    assert "A100" in result.stdout and kinds == ["out-of-bounds"]


def test_such_a_child_of_a_test_fails_that_test(built, tmp_path):
    test = f"import subprocess\ndef test_child():\n    subprocess.run([{str(built)!r}, 'bad'], env={{}})\n"
    (tmp_path / "test_child.py").write_text(test)
    result = programs.call("pytest", "--warpglass=check", cwd=tmp_path)
    assert result.status == 1 and "out-of-bounds" in result.stdout


@pytest.mark.parametrize("user", ["same", "another"])
def test_settings_are_taken_only_from_the_same_user(user):
    pretence = "import os; os.geteuid = lambda: os.getuid() + 1; " if user == "another" else ""
    script = f"{pretence}from warpglass import settings; print(settings.text('EXAMPLE'))"
    with settings.offer({"WARPGLASS_EXAMPLE": "a=b"}):
        printed = subprocess.check_output([sys.executable, "-c", script], env={}, text=True)
    assert printed == ("a=b\n" if user == "same" else "None\n")


def test_a_program_that_clears_its_own_environment_is_still_checked(check):
    script = """
import os, warpglass as wg
def poke(index):
    gpu = wg.Device()
    gpu.compile("__global__ void poke(int* v, int i) { v[i] = 1; }").poke[1, 1](gpu.zeros(4, "i4"), index)
    gpu.synchronize()
poke(0)
for name in {*os.environ} - {"PATH"}:
    del os.environ[name]
poke(4)
"""
    assert check(sys.executable, "-c", script)[1] == ["out-of-bounds"]


def test_such_a_child_stops_in_the_debugger(built):
    command = ("debug", "--device", "t4", "--", "env", "-i", built, "good")
    assert "Breakpoint 1: poke" in programs.warpglass(*command, stdin="break poke\nrun\nquit\n").stdout


def test_our_c_is_built_without_a_search_path(monkeypatch, tmp_path):
    monkeypatch.delenv("PATH")
    assert native.shared_library("new.so", {"new.c": f"// {tmp_path}\nint new;"}).exists()


@pytest.mark.parametrize("start", ["", "env -i"])
def test_a_cuda_program_that_is_left_running_fails_the_check(check, start):
    script = f"mkfifo started; {start} ./child good forever >started 2>&1 & echo $!; read line <started"
    result, _ = check("sh", "-c", script)
    os.kill(int(result.stdout), signal.SIGKILL)
    assert result.status == 2 and "the check is incomplete" in result.stderr
    assert "end: child" in " ".join(result.stderr.split())


def test_another_process_that_is_left_running_is_named(check):
    result, _ = check("sh", "-c", "./child good >&2; sleep 600 >/dev/null 2>&1 & echo $!")
    os.kill(int(result.stdout), signal.SIGKILL)
    assert result.status == 0 and "no findings" not in result.stderr
    assert "end: sleep" in " ".join(result.stderr.split())


def test_a_process_that_ends_just_after_the_command_is_no_matter(check):
    result, _ = check("sh", "-c", "./child good; sleep 0.2 &")
    assert result.status == 0 and "no findings in 1 launch" in result.stderr
