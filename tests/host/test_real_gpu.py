"""What only a real GPU can show. These tests skip without one."""

import json
import sys

import numpy as np
import pytest
from support import programs

PROGRAM = """
#include <stdio.h>
static __global__ void twice(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 2; }
int main() {
    float *x, first;
    cudaMalloc(&x, 4 << 20);
    cudaMemset(x, 0, 4 << 20);
    for (int i = 0; i < 3; i++) twice<<<4096, 256>>>(x);
    cudaMemcpy(&first, x, 4, cudaMemcpyDeviceToHost);
    printf("%g\\n", first);
}
"""


def test_compare_measures_every_launch(real_gpu, tmp_path):
    command = ["compare", programs.source_file(PROGRAM), "--json", tmp_path / "result.json"]
    result = programs.call(sys.executable, "-m", "warpglass", *command)
    assert result.status == 0, result.stderr
    comparison = json.loads((tmp_path / "result.json").read_text())
    assert comparison["hardware"] == {"device": real_gpu.name, "status": 0, "stdout": "6\n"}
    (kernel,) = comparison["kernels"]
    assert (kernel["name"], kernel["launches"], kernel["measured_launches"]) == ("twice", 3, 3)


def test_tensors_are_shared_with_pytorch(real_gpu, kernels_file):
    torch = pytest.importorskip("torch")
    x, y = torch.arange(8, dtype=torch.float32, device="cuda"), real_gpu.zeros(8)
    real_gpu.compile(kernels_file).saxpy[1, 8](8, 2.0, x, y)
    shared = torch.from_dlpack(y)
    assert (shared.data_ptr(), shared.is_cuda) == (y.address, True)
    assert shared.tolist() == list(2 * np.arange(8))
    assert list(real_gpu.array(x)) == list(range(8))


@pytest.mark.parametrize(
    ("script", "printed"), [("numba_kernels.py", "2646700 199.0\n"), ("core_saxpy.py", "127.0\n316.0\n")]
)
def test_a_clients_script_runs_unchanged(real_gpu, script, printed):
    assert programs.output(programs.TESTS / "clients" / "scripts" / script, "--hardware") == printed


def test_cupy_shares_an_array(real_gpu):
    array = real_gpu.array([1, 2, 3, 4], "i4")
    shared = pytest.importorskip("cupy").asarray(array[::2])
    assert (shared.data.ptr, shared.tolist()) == (array.address, [1, 3])


def test_numba_shares_an_array(real_gpu):
    script = """
import warpglass as wg
from numba import cuda

@cuda.jit
def twice(values):
    values[cuda.grid(1)] *= 2

gpu = wg.Device.hardware()
ours = gpu.array([1, 2, 3, 4], "i4")
twice[1, 4](ours)
theirs = cuda.to_device(ours.numpy())
gpu.compile("__global__ void bump(int* v) { v[threadIdx.x]++; }").bump[1, 4](theirs)
gpu.synchronize()
print(ours.numpy(), theirs.copy_to_host())
"""
    assert programs.output(programs.source_file(script, "script.py"), "--hardware") == "[2 4 6 8] [3 5 7 9]\n"


def test_bfloat_and_pinned_tensors_are_arguments(real_gpu, kernels_file):
    torch = pytest.importorskip("torch")
    module = real_gpu.compile(kernels_file)
    for place in (torch.Tensor.cuda, torch.Tensor.pin_memory, torch.Tensor.cpu):
        tensor = place(torch.zeros(1, dtype=torch.bfloat16))
        module.store_bfloat[1, 1](tensor, 1.5)
        assert tensor.item() == 1.5
