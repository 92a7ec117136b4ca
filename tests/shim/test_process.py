"""A program linked to our runtime and run by itself, with no environment: how it lives and how it ends."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import programs

from warpglass.capi import build

SOURCE = Path(__file__).with_name("host.cu")


def place(comment):
    lines = SOURCE.read_text().splitlines()
    return f"host.cu:{next(n for n, line in enumerate(lines, 1) if line.endswith('// ' + comment))}"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    program = tmp_path_factory.mktemp("shim") / "my höst"
    built = programs.call("warpglass-nvcc", "-g", "-lineinfo", SOURCE, "-o", program)
    assert built.status == 0, built.stderr
    return program


def stop_when_ready(command, number):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr.readline() == "ready\n"
            process.send_signal(number)
            stdout, stderr = process.communicate(timeout=60)
        finally:
            process.kill()
    return programs.Result(process.returncode, stdout, stderr)


def test_a_crash_before_any_cuda_call_has_a_backtrace_and_keeps_output(host):
    result = programs.call(host, "null")
    assert (result.status, result.stdout) == (-signal.SIGSEGV, "before\n")
    assert "a null pointer" in result.stderr
    assert 0 < result.stderr.index(place("bad read")) < result.stderr.index(place("null call"))
    assert "return *pointer;" in result.stderr


def test_a_stack_overflow_is_named(host):
    result = programs.call(host, "overflow")
    assert "the stack has probably overflowed" in result.stderr
    assert result.stderr.count("\n") < 10


def test_a_device_pointer_on_the_host_is_explained(host):
    result = programs.call(host, "device-pointer")
    assert result.status == -signal.SIGSEGV
    assert place("bad read") in result.stderr
    assert "is a device pointer (8 bytes into a 400-byte allocation)" in result.stderr


def test_a_crash_inside_an_api_call_names_the_call(host):
    result = programs.call(host, "bad-argument")
    assert result.status == -signal.SIGSEGV
    assert "inside cudaGetDeviceCount" in result.stderr
    assert place("bad argument") in result.stderr
    assert "python" not in result.stderr.lower()


def test_a_broken_heap_still_gets_a_backtrace(host):
    result = programs.call(host, "double-free")
    assert (result.status, result.stdout) == (-signal.SIGABRT, "before\n")
    assert place("second free") in result.stderr


def test_the_buffer_of_cout_is_flushed_too(host):
    assert programs.call(host, "cout").stdout == "unsynchronised\n"


def test_output_survives_a_hang_without_cuda(host):
    result = stop_when_ready([host, "hang"], signal.SIGTERM)
    assert (result.status, result.stdout) == (-signal.SIGTERM, "before\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_kernel_and_says_where(host, number):
    result = stop_when_ready([host, "spin"], number)
    assert (result.status, result.stdout) == (-number, "before\n")
    assert result.stderr.count("count_for_ever") == 1
    assert place("spinning") in result.stderr


@pytest.mark.parametrize(("returned", "status"), [(0, 1), (7, 7)])
def test_a_fault_turns_only_success_into_failure(host, returned, status):
    result = programs.call(host, "fault", returned)
    assert (result.status, result.stdout) == (status, "before\n")


def test_an_unsupported_call_is_named_once_and_recorded(host, tmp_path):
    result = programs.call(host, "unsupported", env={"WARPGLASS_RUN": str(tmp_path)})
    assert (result.status, result.stdout) == (2, "before\n" + "cudaErrorNotSupported\n" * 2)
    assert result.stderr == "warpglass: cudaIpcGetMemHandle is not supported\n"
    assert (tmp_path / "refused").exists()


def test_each_thread_keeps_its_own_last_error(host):
    assert programs.call(host, "threads") == programs.Result(0, "before\n00000000", "")


def test_a_child_can_use_cuda_only_if_its_parent_had_not(host):
    result = programs.call(host, "fork")
    assert result.stderr == "warpglass: cudaMalloc fails: CUDA cannot be used in a child forked after its use\n"
    assert result.stdout.splitlines()[1:] == [
        "child cudaSuccess",
        "parent 0 cudaSuccess",
        "child cudaErrorInitializationError",
        "parent 0 cudaSuccess",
    ]


def test_a_thread_that_never_used_cuda_can_fork(host):
    printed = "before\nchild cudaSuccess\nparent 0 cudaSuccess\n"
    assert programs.call(host, "fork-after-a-thread") == programs.Result(0, printed, "")


def test_forks_and_an_exit_while_eight_threads_are_in_calls(host):
    result = programs.call(host, "fork-among-threads")
    assert (result.status, result.stdout) == (0, "before\n0 failed\n")


def test_after_pthread_exit_in_main_the_process_ends_with_its_last_thread(host):
    assert programs.call(host, "pthread-exit") == programs.Result(0, "before\nlast 0\n", "")


def test_static_constructors_and_destructors_may_use_cuda(host):
    result = programs.call(host, "nothing", env={"EARLY": "1"})
    assert result == programs.Result(0, "constructor 0\nbefore\ndestructor 42 0\n", "")


def test_python_and_the_program_leave_each_other_alone(host, tmp_path):
    (tmp_path / "ctypes.py").write_text("raise SystemExit(9)")
    hostile = {"PYTHONHOME": "/nowhere", "PYTHONPATH": str(tmp_path), "PYTHONVERBOSE": "1", "LC_ALL": "C.UTF-8"}
    result = programs.call(host, "surroundings", env=hostile, cwd=tmp_path)
    assert result == programs.Result(0, "before\nerrno 1234, rounding 1, locale C, signals 1 1\n", "")


INTERRUPTED_PYTHON = r"""
import ctypes, sys
cuda = ctypes.CDLL(sys.argv[1])
context, module, kernel, counter = (ctypes.c_void_p() for _ in range(4))
ptx = b'''.version 8.0 .target sm_75 .address_size 64
.entry spin(.param .u64 counter) {
    .reg .u64 %p, %n;
    ld.param.u64 %p, [counter];
again:
    ld.volatile.global.u64 %n, [%p]; add.u64 %n, %n, 1; st.volatile.global.u64 [%p], %n;
    bra again;
}'''
assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == cuda.cuCtxSetCurrent(context) == 0
assert cuda.cuModuleLoadData(ctypes.byref(module), ptx) == 0
assert cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"spin") == 0
assert cuda.cuMemAlloc_v2(ctypes.byref(counter), ctypes.c_size_t(8)) == 0
assert cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, ctypes.byref(ctypes.pointer(counter)), None) == 0
try:
    print("ready", file=sys.stderr, flush=True)
    cuda.cuCtxSynchronize()
except KeyboardInterrupt:
    print("interrupted")
"""


def test_ctrl_c_reaches_a_python_host_that_waits_for_a_kernel():
    command = [sys.executable, "-c", INTERRUPTED_PYTHON, build.library_folder() / "libcuda.so.1"]
    result = stop_when_ready(command, signal.SIGINT)
    assert (result.status, result.stdout) == (0, "interrupted\n")
