import pytest

from warpglass.errors import BuildError
from warpglass.toolchain import nvcc, resources

KERNELS = """
#include "size.h"
extern "C" __global__ void small(int *out) { out[0] = SUM + sizeof TEXT; }
extern "C" __global__ void large(int *out) {
    __shared__ int tile[SIZE];
    tile[threadIdx.x] = out[1];
    __syncthreads();
    out[0] = tile[out[2]];
}
"""


@pytest.fixture(scope="module")
def ptx(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with, comma")
    (folder / "size.h").write_text("#define SIZE 100")
    return nvcc.compile_ptx(KERNELS, 80, {"SUM": "max(7000, 2)", "TEXT": '"$HOME `pwd`\\n"'}, [folder])


def test_definitions_reach_the_compiler_as_they_are(ptx):
    assert ".target sm_80" in ptx
    assert f"{7000 + len('$HOME `pwd`') + 2};" in ptx


def test_resources_are_those_of_the_named_kernel(ptx):
    small, large = (resources.usage(ptx, name) for name in ("small", "large"))
    assert (small.shared_bytes, small.barriers) == (0, 0)
    assert (large.shared_bytes, large.barriers) == (400, 1)
    assert 0 < small.registers <= large.registers
    with pytest.raises(BuildError, match="absent"):
        resources.usage(ptx, "absent")


def test_the_debug_mode_that_check_adds_costs_no_registers(ptx):
    debug = ptx.replace(".target sm_80", ".target sm_80, debug") + ".section .debug_info { .b8 0 }"
    assert resources.usage(debug, "large") == resources.usage(ptx, "large")


def test_rsqrt_survives_the_declarations_of_new_glibc(tmp_path):
    (tmp_path / "bits").mkdir()
    # The line that glibc 2.42 added.
    (tmp_path / "bits" / "mathcalls.h").write_text(
        "#include_next <bits/mathcalls.h>\n__MATHCALL (rsqrt,, (_Mdouble_ __x));\n"
    )
    source = "#include <cmath>\n__global__ void scale(float *x) { *x = rsqrtf(*x); }"
    assert "rsqrt.approx" in nvcc.compile_ptx(source, flags=["-isystem", str(tmp_path)])
