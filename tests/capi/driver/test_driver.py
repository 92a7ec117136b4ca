import re
import sys
from pathlib import Path

import pytest
from support import programs

from warpglass.capi import build
from warpglass.toolchain import nvcc

HERE = Path(__file__).parent
TOOLS = nvcc.include_folder().parent / "bin"


def scenario(*arguments):
    return programs.run(HERE / "scenarios.cu", "-lcuda", arguments=arguments)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("beside_the_runtime", "1 45"),
        ("stale_handles", "400 400 400 201 400 400 1"),
        ("contexts_in_threads", "7775"),
        ("deprecated_launch", "420"),
        ("mapped_twice", "1 42 1 1 1"),
        ("wait_for_a_value", "600 42"),
        ("graph_parameters", "1 9 36"),
        ("conditional_nodes", "3"),
    ],
)
def test_scenario(name, expected):
    result = scenario(name)
    assert (result.status, result.stdout.strip(), result.stderr) == (0, expected, "")


def test_answers_to_good_and_bad_calls():
    expected = (HERE / "answers.out").read_text()
    assert programs.output(HERE / "answers.cpp", "-lcuda").splitlines() == expected.splitlines()


def test_a_fault_ends_only_its_own_context():
    result = scenario("faulting_kernel")
    assert (result.status, result.stdout) == (1, "700 700 0\n")
    assert "add" in result.stderr


def test_kinds_of_image(tmp_path):
    (tmp_path / "k.ptx").write_text(".version 8.0\n.target sm_80\n.address_size 64\n.entry a() {}\n.entry b() {}\n")
    programs.call(TOOLS / "ptxas", "-arch=sm_80", "k.ptx", "-o", "k.cubin", cwd=tmp_path)
    programs.call(TOOLS / "fatbinary", "--create=k.fatbin", "-64", "--image3=kind=ptx,sm=80,file=k.ptx", cwd=tmp_path)
    (tmp_path / "cut.fatbin").write_bytes((tmp_path / "k.fatbin").read_bytes()[:50])
    for name, answer, message in [
        ("k.ptx", "0 2", ""),
        ("k.fatbin", "0 2", ""),
        ("k.cubin", "209 0", "compile to PTX"),
        ("cut.fatbin", "200 0", "byte 50"),
    ]:
        result = scenario("load_file", tmp_path / name)
        assert result.stdout.strip() == answer
        assert message in result.stderr


LOOK_UP = """
import ctypes, sys
driver = ctypes.CDLL(sys.argv[1])
for request in sys.argv[2:]:
    name, version, flags, symbol = request.split()
    found = ctypes.c_void_p()
    mode = ctypes.c_uint64(int(flags))
    code = driver.cuGetProcAddress_v2(name.encode(), ctypes.byref(found), int(version), mode, None)
    if code or not found or found.value != ctypes.cast(driver[symbol], ctypes.c_void_p).value:
        print(request)
print("done")
"""


def test_lookup_by_name_and_version_finds_the_symbol_that_the_header_would():
    header = (nvcc.include_folder() / "cuda.h").read_text()
    renamed = re.findall(r"#define (cu\w+) +(?:__CUDA_API_PT..\()?(\1_v\d)\b", header)
    requests = [f"{name} 13000 0 {symbol}" for name, symbol in renamed if name != "cuStreamGetCtx"]
    assert len(requests) > 50
    requests += [
        "cuCtxCreate 3020 0 cuCtxCreate_v2",
        "cuCtxCreate 11040 0 cuCtxCreate_v3",
        "cuCtxSynchronize 2000 0 cuCtxSynchronize",
        "cuCtxSynchronize 13000 0 cuCtxSynchronize_v2",
        "cuStreamGetCtx 9020 2 cuStreamGetCtx_ptsz",
        "cuStreamGetCtx 12050 0 cuStreamGetCtx_v2",
        "cuMemcpyHtoD 7000 2 cuMemcpyHtoD_v2_ptds",
        "cuGreenCtxCreate 12040 0 cuGreenCtxCreate",
    ]
    result = programs.call(sys.executable, "-c", LOOK_UP, build.library_folder() / "libcuda.so.1", *requests)
    assert result.stdout == "done\n", result.stderr


def test_the_static_runtime_is_told_how_to_rebuild(tmp_path):
    source = programs.source_file("#include <cuda_runtime_api.h>\nint main() { return cudaFree(0) ? 3 : 0; }", "a.cpp")
    static_runtime = TOOLS.parent / "lib/libcudart_static.a"
    programs.call("g++", "-I", nvcc.include_folder(), source, static_runtime, "-ldl", "-lrt", "-o", tmp_path / "a")
    result = programs.warpglass("run", tmp_path / "a")
    assert result.status != 0
    assert "warpglass-nvcc" in result.stderr
