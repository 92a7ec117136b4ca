"""Beginners' mistakes that a GPU leaves unexplained."""

import pytest
from support import programs

from warpglass.toolchain import installation

PROGRAM = r"""
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

static __constant__ int table[1];
static __global__ void fetch(int *out) { *out = table[0]; }

__attribute__((noinline)) int large_array(int index) {
    volatile int values[1 << 26];
    return values[index] = 1;
}

int main(int, char **arguments) {
    std::string which = arguments[1];
    int *out, value = 7;
    cudaMalloc(&out, sizeof value);
    if (which == "unseen-launch" || which == "seen-launch") fetch<<<1, 2048>>>(out);
    if (which == "seen-launch") cudaGetLastError();
    if (which == "free") free(out);
    if (which == "host-sort") std::sort(out, out + 2);
    if (which == "large-array") return large_array(0);
    if (which == "quoted-symbol") {
        cudaError_t error = cudaMemcpyToSymbol("table", &value, sizeof value);
        fetch<<<1, 1>>>(out);
        cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
        printf("%s %d", cudaGetErrorName(error), value);
    }
#ifdef OLD
    cudaThreadSynchronize();
#endif
}
"""


def test_a_failed_launch_is_told_only_if_the_program_never_asks():
    unseen = programs.run(PROGRAM, arguments=["unseen-launch"])
    assert unseen.status == 0
    assert "kernel fetch failed" in unseen.stderr and "2048" in unseen.stderr
    assert programs.run(PROGRAM, arguments=["seen-launch"]).stderr == ""


@pytest.mark.parametrize(("case", "advice"), [("free", "use cudaFree"), ("large-array", "large local arrays")])
def test_a_crash_comes_with_advice(case, advice):
    assert advice in programs.run(PROGRAM, arguments=[case]).stderr


@pytest.mark.parametrize(
    ("flags", "printed"),
    [((), "cudaErrorInvalidSymbol 0"), (["-DOLD"], "cudaSuccess 7"), (["-DOLD", "-rdc=true"], "cudaSuccess 7")],
)
def test_a_quoted_symbol_works_only_in_old_code(flags, printed):
    result = programs.run(PROGRAM, *flags, arguments=["quoted-symbol"])
    assert result.stdout == printed
    assert "drop the quotes" in result.stderr


def test_a_backtrace_leaves_out_the_inside_of_a_library():
    frames = [line for line in programs.run(PROGRAM, arguments=["host-sort"]).stderr.splitlines() if "  at " in line]
    assert len(frames) == 2
    assert "std::sort" in frames[0] and "program.cu" in frames[1]


@pytest.mark.parametrize(
    ("name", "text", "flags", "hint"),
    [
        ("a.cpp", "__global__ void k() {}", [], "-x cu"),
        ("a.cu", "", ["-fopenmp"], "-Xcompiler -fopenmp"),
        ("a.cu", "int main() {\n\xa0return 0; }", [], "special spaces, first on line 2"),
        ("a.cu", "int main() {}", [installation.root() / "include/cuda.h"], "cuda.h is a header"),
        ("a.cu", "#include <helper_cuda.h>", [], "Common folder"),
        ("a.cu", "#include <cudnn.h>", [], "has no cudnn;"),
        ("a.cu", 'extern "C" int nppGetStream(); int main() { return nppGetStream(); }', ["-lnppc"], "has no npp;"),
        ("a.c", "int cublasInit(void); int main() { return cublasInit(); }", [], "-lcublas"),
        ("a.cu", "__device__ void f(); __global__ void k() { f(); } int main() {}", [], "-rdc=true"),
    ],
)
def test_a_failed_build_comes_with_a_hint(name, text, flags, hint):
    result = programs.run(programs.source_file(text, name), *flags)
    assert result.status == 2
    assert hint in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--devise", "t4"], "there is no option --devise; did you mean --device?"),
        (["--timout=3"], "did you mean --timeout?"),
        (["--sarif", "out.sarif"], "--sarif is an option of check, not of run"),
        (["-device", "t4"], "neither warpglass nor nvcc has an option -device"),
        (["--device-debug", "-Xcompiler", "--devise", "t4"], "t4"),
    ],
)
def test_a_misspelt_option_is_named(words, message):
    result = programs.run(programs.source_file("int main() {}"), *words)
    assert result.status == 2
    assert message in result.stderr
    assert ("did you mean" in result.stderr) == ("did you mean" in message)


def test_a_script_gets_an_option_that_looks_like_ours_with_a_note():
    result = programs.run(programs.source_file("import sys; print(*sys.argv[1:])", "a.py"), "--devise", "t4")
    assert (result.status, result.stdout) == (0, "--devise t4\n")
    assert "write --device" in result.stderr


def test_a_file_name_may_hold_a_comma():
    source = programs.source_file("__global__ void k() {} int main() { k<<<1, 1>>>(); return 7; }", "Lovelace, Ada.cu")
    assert programs.run(source).status == 7
