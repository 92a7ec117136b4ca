import pytest
from support import programs

PROGRAM = r"""
#include <cstdio>

__global__ void hungry(volatile float *data) {
    float held[100];
    for (int i = 0; i < 100; i++) held[i] = data[i];
    for (int i = 0; i < 100; i++) data[i] = held[99 - i];
}

int main() {
    float *data;
    cudaMalloc(&data, 400);
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, hungry);
    hungry<<<1, 1024>>>(data);
    printf("%d %s", attributes.numRegs <= 64, cudaGetErrorName(cudaGetLastError()));
    return cudaDeviceSynchronize();
}
"""


@pytest.mark.parametrize(
    ("flags", "printed"),
    [
        ([], "0 cudaErrorLaunchOutOfResources"),
        (["-maxrregcount=64"], "1 cudaSuccess"),
        (["-Xptxas", "--maxrregcount=8", "-rdc=true"], "1 cudaSuccess"),
    ],
)
def test_maxrregcount_lets_a_large_block_fit(flags, printed):
    result = programs.run(PROGRAM, *flags)
    assert (result.status, result.stdout) == (0, printed), result.stderr
    assert "Too big" not in result.stderr
