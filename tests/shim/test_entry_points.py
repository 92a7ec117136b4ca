"""Arguments, results and errors on their way between C and Python, with Python as the host."""

import json
import sys
from pathlib import Path

import pytest
from support import programs

from warpglass.capi import build
from warpglass.capi.shim import catalogue


@pytest.fixture(scope="module")
def result():
    library = build.library_folder() / "libcudart.so.13"
    return programs.call(sys.executable, Path(__file__).with_name("python_host.py"), library)


@pytest.fixture(scope="module")
def seen(result):
    assert result.status == 0, result.stderr
    return json.loads(result.stdout)


def test_arguments_arrive_from_registers_and_the_stack(seen):
    assert seen["mixed"] == [-3, 1.5, [1, 2, 3], [4, 5], [6, 7, 8], [9, 10, 11], 65535, -2.25, -(2**40), "text"]


def test_pointers_and_callbacks(seen):
    assert (seen["total"], seen["callback"], seen["null"]) == (6.5, 21, 1)


def test_structures_floats_and_strings_are_returned(seen):
    assert seen["results"] == [12, 13, 0.75, "é5"]


def test_per_thread_forms_change_only_the_null_stream(seen):
    assert seen["streams"] == [1, 221, 721]


def test_exceptions_become_codes_and_a_bug_is_one_line(seen, result):
    assert seen["errors"] == [600, 999]
    assert result.stderr.startswith("warpglass: internal error in cudaSetDevice: KeyError")
    assert result.stderr.count("\n") == 1


def test_the_host_may_call_with_its_interpreter_lock_held(seen):
    assert seen["holding_lock"] == [1, 2]


def test_a_python_hosts_backtrace_is_of_python_lines(seen):
    assert seen["caller"]


def test_hooks_run_when_a_python_host_exits(seen):
    assert seen["ending"] == "exit"


@pytest.mark.parametrize(
    ("library", "examples"),
    [
        ("runtime", {"cudaMalloc", "cudaIpcGetMemHandle", "cudaGraphicsGLRegisterBuffer", "cudaProfilerStart"}),
        ("driver", {"cuInit", "cuMemAlloc_v2", "cuCtxCreate_v4", "cuMemcpyHtoD_v2", "cuGetExportTable"}),
        ("curand", {"curandCreateGenerator", "curandGetDirectionVectors32"}),
    ],
)
def test_the_headers_names_are_found(library, examples):
    assert examples <= catalogue.declared_names(catalogue.LIBRARIES[library])


def test_a_damaged_library_is_rebuilt():
    library = build.library_folder() / "libcufft.so.12"
    good = library.read_bytes()
    library.unlink()
    library.write_bytes(good[:100])
    assert (build.library_folder() / library.name).read_bytes() == good
