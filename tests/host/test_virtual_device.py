"""Faults, interrupts, sources and several devices: what is not safe or not possible to try on a real GPU."""

import gc
import os
import signal
import sys
import threading

import numpy as np
import pytest
from support import programs

import warpglass as wg

HEADER = ".version 8.0\n.target sm_75\n.address_size 64\n"
COUNT_FOREVER = f"""// a comment may come first
{HEADER}
.visible .entry count(.param .u64 counter) {{
    .reg .b64 %pointer, %old;
    ld.param.u64 %pointer, [counter];
again:
    atom.global.add.u64 %old, [%pointer], 1;
    bra again;
}}
.visible .entry set(.param .u64 out, .param .f32 value) {{
    .reg .b64 %pointer;
    .reg .f32 %value;
    ld.param.u64 %pointer, [out];
    ld.param.f32 %value, [value];
    st.global.f32 [%pointer], %value;
    ret;
}}
.visible .entry wait_forever() {{
again:
    bra again;
}}
"""


def works(gpu, module):
    out = gpu.zeros(1)
    module.set[1, 1](out, 2.5)
    return out[0] == 2.5


def test_importing_the_package_imports_nothing_heavy():
    script = "import sys, warpglass; print([name for name in sys.modules if name.startswith(('numpy', 'warpglass.'))])"
    assert programs.call(sys.executable, "-c", script).stdout == "[]\n"


@pytest.mark.parametrize("name", wg.__all__)
def test_every_public_name_is_documented(name):
    assert getattr(wg, name).__doc__


def test_a_fault_is_sticky_until_reset_and_stays_on_its_device(kernels_file):
    gpu, other = wg.Device("h100"), wg.Device("a100")
    module, line = gpu.compile(kernels_file), kernels_file.read_text().split("the stray store")[0].count("\n") + 1
    module.store[1, 1](gpu.zeros(1, "i4"), 1 << 44)
    with pytest.raises(wg.CudaError, match=f"kernels.cu:{line}: in kernel store") as raised:
        gpu.synchronize()
    assert raised.value.name == "cudaErrorIllegalAddress"
    with pytest.raises(wg.CudaError, match=r"cudaErrorIllegalAddress.*reset\(\)"):
        gpu.zeros(1)
    assert works(other, other.compile(COUNT_FOREVER))
    gpu.reset()
    assert works(gpu, gpu.compile(COUNT_FOREVER))


def test_devices_do_not_take_each_others_things():
    gpu, other = wg.Device("h100"), wg.Device("t4")
    module = gpu.compile(COUNT_FOREVER)
    assert (gpu.compute_capability, other.compute_capability) == ((9, 0), (7, 5))
    with pytest.raises(wg.ArgumentError, match=r"'out'.*another device"):
        module.set[1, 1](other.zeros(1), 1.0)
    with pytest.raises(wg.ArgumentError, match="stream belongs to another device"):
        module.set[1, 1, 0, other.stream()](gpu.zeros(1), 1.0)
    assert list(gpu.array(other.array([1, 2]))) == [1, 2]


@pytest.mark.parametrize("wait", ["synchronize", "copy", "event"])
def test_ctrl_c_stops_a_running_kernel(wait):
    gpu = wg.Device()
    module, counter = gpu.compile(COUNT_FOREVER), gpu.zeros(1, "u8")
    module.count[4, 32](counter)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        {"synchronize": gpu.synchronize, "copy": counter.numpy, "event": gpu.record().synchronize}[wait]()
    with pytest.raises(wg.CudaError):
        gpu.synchronize()
    gpu.reset()
    assert works(gpu, module)


def test_reset_stops_a_running_kernel():
    gpu = wg.Device()
    module, counter = gpu.compile(COUNT_FOREVER), gpu.zeros(1, "u8")
    module.count[1, 1](counter)
    assert not gpu.record().done
    gpu.reset()
    assert works(gpu, module)


def test_a_script_hears_of_a_deadlock_and_can_end_with_a_kernel_running():
    script = f"""
import warpglass as wg
gpu = wg.Device()
module = gpu.compile({COUNT_FOREVER!r})
module.wait_forever[1, 1]()
try:
    gpu.synchronize()
except wg.CudaError as error:
    print(error)
gpu.reset()
module.count[1, 1](gpu.zeros(1, "u8"))
"""
    result = programs.call(sys.executable, "-c", script, limit_s=60)
    assert (result.status, result.stderr) == (0, "")
    assert "deadlocked" in result.stdout


def test_memory_comes_back_when_arrays_and_devices_are_dropped():
    small = wg.Device("g80")
    for _ in range(5):
        small.empty(small.memory_bytes * 2 // 3, "u1")
    machine = small._context.backend.machine
    kept = small.empty(100)
    del small, kept
    gc.collect()
    wg.Device()
    assert machine.memory.used == 0


def test_threads_can_share_a_device():
    gpu, results = wg.Device(), []
    module = gpu.compile(COUNT_FOREVER)
    threads = [threading.Thread(target=lambda: results.extend(works(gpu, module) for _ in range(200))) for _ in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [True] * 600


def test_defines_and_include_folders(tmp_path):
    (tmp_path / "base.h").write_text("constexpr int base = 40;\n")
    source = '#include "base.h"\n__global__ void answer(int* out) { *out = FLAG ? base + EXTRA : 0; }'
    module, out = wg.Device().compile(source, {"EXTRA": 2, "FLAG": True}, [tmp_path]), np.zeros(1, "i4")
    module.answer[1, 1](out)
    assert out[0] == 42


def test_a_module_never_mixes_two_versions_of_its_file(tmp_path):
    path = tmp_path / "kernel.cu"
    path.write_text("template <int N> __global__ void put(int* out) { *out = N; }")
    module = wg.Device().compile(path)
    path.write_text("template <int N> __global__ void put(int* out) { *out = -N; }")
    with pytest.raises(wg.BuildError, match="has changed"):
        module["put<1>"]


def test_a_type_that_no_kernel_uses_has_a_dtype_too(kernels_file):
    module = wg.Device("h100").compile(kernels_file)
    assert module.dtype("OnlyOnHost") == np.dtype([("letter", "i1"), ("weight", "f8")], align=True)


def test_bad_sources_say_why(tmp_path):
    gpu = wg.Device()
    with pytest.raises(wg.BuildError, match=r'(?s)\(2\).*"oops" is undefined'):
        gpu.compile("__global__ void k() {\n oops; }")
    with pytest.raises(wg.BuildError, match=r"missing\.cu: No such file"):
        gpu.compile(tmp_path / "missing.cu")
    with pytest.raises(wg.PtxError):
        gpu.compile(HEADER + ".entry {")
    with pytest.raises(wg.WarpglassError, match="h100"):
        wg.Device("h1000")
