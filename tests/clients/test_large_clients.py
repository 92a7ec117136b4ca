"""PyCUDA must be compiled and PyTorch is large, so these run only where they are installed."""

import importlib.util
import json

import pytest
from support import programs

PYCUDA = '''\
import numpy as np
import pycuda.autoinit
from pycuda import driver
from pycuda.compiler import SourceModule

module = SourceModule("""
__global__ void twice(float *values) {
    values[threadIdx.x] *= %(factor)d;
    values[threadIdx.x + 32] = 0;
}""" % {"factor": 2})
values = np.arange(32, dtype="f4")
module.get_function("twice")(driver.InOut(values), block=(32, 1, 1))
print(values[31])
try:
    SourceModule("__global__ void broken() { missing(); }")
except driver.CompileError as error:
    print("missing" in str(error))
'''

TORCH = """\
import torch, triton, triton.language as tl

@triton.jit
def add(x, y, out, BLOCK: tl.constexpr):
    index = tl.arange(0, BLOCK)
    tl.store(out + index, tl.load(x + index) + tl.load(y + index))

x, y = torch.rand(2, 128, device="cuda")
out = torch.empty(128).cuda()
assert out.is_cuda and out.device == triton.runtime.driver.active.get_active_torch_device()
add[(1,)](x, y, out, 128)
torch.cuda.synchronize()
print(torch.equal(out, x + y))
"""


def needs(package):
    return pytest.mark.skipif(not importlib.util.find_spec(package), reason=f"{package} is not installed")


@needs("pycuda")
def test_pycuda_runs_and_its_findings_name_python_lines(tmp_path):
    script, report = tmp_path / "script.py", tmp_path / "check.json"
    script.write_text(PYCUDA)
    result = programs.warpglass("check", script, "--json", report)
    assert (result.status, result.stdout) == (1, "62.0\nTrue\n"), result.stderr
    found = [(each["kind"], each["file"], each["line"]) for each in json.loads(report.read_text())["findings"]]
    assert found == [("out-of-bounds", str(script), 9)]


@needs("torch")
def test_cuda_tensors_of_a_triton_script_are_on_the_cpu(tmp_path):
    (tmp_path / "script.py").write_text(TORCH)
    result = programs.warpglass("run", tmp_path / "script.py", env={"TRITON_CACHE_DIR": str(tmp_path)})
    assert (result.status, result.stdout) == (0, "True\n"), result.stderr
