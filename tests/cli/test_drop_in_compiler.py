"""`warpglass-nvcc` under make and CMake, on a project that knows nothing of warpglass."""

import os
import shutil
from pathlib import Path

import pytest
from support import programs

from warpglass.toolchain import installation

PROJECT = Path(__file__).parent / "project"
LIBRARIES = ("-lcuda", "-lcublas", "-lcufft", "-lcurand")

LOADER = r"""
#include <cuda.h>
#include <stdio.h>

int main(int count, char **files) {
    CUcontext context;
    CUmodule module;
    CUfunction greet;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    for (int i = 1; i < count; i++) {
        if (cuModuleLoad(&module, files[i]) || cuModuleGetFunction(&greet, module, "greet")) return 3;
        if (cuLaunchKernel(greet, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0) || cuCtxSynchronize()) return 4;
    }
    return 0;
}
"""


def succeed(*command, cwd=None):
    result = programs.call(*command, cwd=cwd)
    assert result.status == 0, result.stdout + result.stderr
    return result


def alone(executable):
    """What a program prints with no environment, but for the tests' cache."""
    return succeed("env", "-i", f"WARPGLASS_CACHE={os.environ['WARPGLASS_CACHE']}", executable).stdout


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = shutil.copytree(PROJECT, tmp_path_factory.mktemp("make") / "my project")
    succeed("make", "NVCC=warpglass-nvcc", cwd=folder)
    return folder


def test_make_builds_a_program_that_runs_by_itself(made):
    assert alone(made / "program") == "43\n"


def test_run_takes_the_executable_or_its_parts(made):
    assert succeed("warpglass", "run", "./program", "--device-count", "2", cwd=made).stdout == "49\n"
    assert succeed("warpglass", "run", "main.o", "host.cpp", "-L.", "-ltwice", *LIBRARIES, cwd=made).stdout == "43\n"


@pytest.mark.parametrize("step", [("host.o", *LIBRARIES), ("-dlink",)])
def test_an_undefined_device_symbol_fails_the_build(made, step):
    result = programs.call("warpglass-nvcc", "main.o", *step, "-o", "broken", cwd=made)
    assert result.status != 0
    assert "undefined reference" in result.stderr
    assert "twice(int)" in result.stderr
    assert not (made / "broken").exists()


def test_cmake_builds_and_ctest_passes(tmp_path):
    succeed("cmake", "-S", PROJECT, "-B", tmp_path, f"-DCMAKE_CUDA_COMPILER={programs.SCRIPTS / 'warpglass-nvcc'}")
    succeed("cmake", "--build", tmp_path)
    assert alone(tmp_path / "program") == "43\n"
    assert "100% tests passed" in succeed("warpglass", "run", "ctest", cwd=tmp_path).stdout


def test_the_driver_loads_every_kind_of_module(tmp_path):
    (tmp_path / "greet.cu").write_text('#include <cstdio>\nextern "C" __global__ void greet() { printf("hi "); }')
    (tmp_path / "loader.c").write_text(LOADER)
    toolkit = Path(succeed("warpglass-nvcc", "--toolkit-folder").stdout.strip())
    kinds = ("ptx", "fatbin", "cubin")
    for kind in kinds:
        succeed(toolkit / "bin" / "nvcc", f"-{kind}", "-arch=sm_80", "greet.cu", cwd=tmp_path)
    succeed("gcc", "loader.c", f"-I{toolkit}/include", f"-L{toolkit}/lib64", "-lcuda", cwd=tmp_path)
    assert succeed("./a.out", *(f"greet.{kind}" for kind in kinds), cwd=tmp_path).stdout == "hi hi hi "


def test_ptxas_reports_registers_when_asked_and_the_program_runs(tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k() {}\nint main(int n, char **) { return n - 3; }")
    result = succeed("warpglass-nvcc", "--ptxas-options=-v", "k.cu", "-run", "--run-args", "a,b", cwd=tmp_path)
    assert " registers" in result.stderr


def test_a_binary_for_a_real_gpu_gets_advice_on_rebuilding(tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k() {}\nint main() {}")
    real = (installation.program("nvcc"), f"-L{installation.root()}/lib", "-gencode", "arch=compute_90,code=sm_90")
    succeed(*real, "k.cu", cwd=tmp_path)
    result = programs.warpglass("run", "./a.out", cwd=tmp_path)
    assert result.status == 2
    for phrase in ("no PTX", "static runtime", "warpglass-nvcc"):
        assert phrase in result.stderr
