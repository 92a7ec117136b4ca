"""`warpglass run -- make` and its kin find our toolkit, although the environment names another."""

from pathlib import Path

import pytest
from support import programs

from warpglass.capi.build import redirection
from warpglass.toolchain import installation

ANSWER = r"""
#include <cstdio>
__global__ void answer(int *p) { *p = 42; }
int main() {
    int value = 0, *p;
    cudaMalloc(&p, 4);
    answer<<<1, 1>>>(p);
    cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", value);
}
"""
HOST = "#include <cuda_runtime.h>\nint main() { return cudaFree(0); }\n"
MAKEFILE = """
CUDA_PATH := /nowhere/cuda
all:
\t$(CUDA_PATH)/bin/nvcc -arch=native -c answer.cu
\tg++ answer.o -lcudart -o ours
\tg++ answer.o -L$(INSTALLED)/lib64 -lcudart -o shared
\tg++ answer.o -L$(INSTALLED)/lib64 -lcudart_static -ldl -lrt -pthread -o static
\t$(INSTALLED)/bin/nvcc -arch=compute_90 answer.cu -L$(INSTALLED)/lib64 -o spelled
\tgcc -shared -fPIC -ftls-model=initial-exec storage.c -o storage.so
\tg++ answer.o -Wl,--no-as-needed ./storage.so -L$(INSTALLED)/lib64 -lcudart -o crowded
\tg++ host.cpp -lcudart -o host
\tnvcc -DTORCH_EXTENSION_NAME=answer -c answer.cu -o extension.o
\tg++ extension.o -L$(INSTALLED)/lib64 -lcudart -o extension
\tg++ host.cpp -L$(INSTALLED)/lib64 -lcudart_static -ldl -lrt -pthread -o foreign
"""
CMAKE = """
cmake_minimum_required(VERSION 3.18...3.26)
project(any CXX)
find_package(CUDAToolkit REQUIRED)
find_package(CUDA REQUIRED)
enable_language(CUDA)
message(STATUS "found ${CUDAToolkit_BIN_DIR}/nvcc ${CUDA_NVCC_EXECUTABLE} ${CMAKE_CUDA_COMPILER}")
add_executable(answer answer.cu)
add_executable(host host.cpp)
target_link_libraries(host CUDA::cudart)
add_executable(filter EXCLUDE_FROM_ALL filter.cu)
target_link_libraries(filter CUDA::nppif CUDA::nvjpeg_static)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a machine with NVIDIA's toolkit, which is made of the wheels' own files."""
    home, wheels = tmp_path_factory.mktemp("cuda"), installation.root()
    (home / "lib64").mkdir()
    for name in ("bin", "include", "nvvm"):
        (home / name).symlink_to(wheels / name)
    for library in (wheels / "lib").glob("libcudart*"):
        (home / "lib64" / library.name).symlink_to(library)
    (home / "lib64" / "libcudart.so").symlink_to("libcudart.so.13")
    folders = dict.fromkeys(("INSTALLED", "CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"), str(home))
    path = f"{home}/bin:{programs.SCRIPTS}:/usr/bin:/bin"
    return {**folders, "PATH": path, "CUDACXX": f"{home}/bin/nvcc", "LD_LIBRARY_PATH": f"{home}/lib64"}


def build(folder, environment, *command):
    files = {"answer.cu": ANSWER, "host.cpp": HOST, "Makefile": MAKEFILE, "CMakeLists.txt": CMAKE}
    files["filter.cu"] = "#include <nppi.h>\nint main() {}\n"
    files["storage.c"] = "__thread char big[1 << 20];\nint first(void) { return big[0]; }\n"  # as ThreadSanitizer has
    for name, text in files.items():
        (folder / name).write_text(text)
    result = programs.warpglass("run", "--", *command, cwd=folder, env=environment)
    assert result.status == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def made(tmp_path_factory, installed):
    folder = tmp_path_factory.mktemp("make")
    build(folder, installed, "make")
    return folder


def test_make_and_gxx_find_our_toolkit(made, installed):
    assert programs.call(made / "ours", env=installed).stdout == "42\n"
    assert programs.call(made / "host", env=installed).status == 0


def test_nvidias_shared_runtime_is_replaced_under_run(made, installed):
    assert programs.warpglass("run", made / "shared", env=installed).stdout == "42\n"


@pytest.mark.parametrize("name", ["shared", "static"])
def test_a_program_with_nvidias_runtime_stops_at_once(made, installed, name):
    result = programs.call(made / name, env=installed)
    assert (result.status, result.stdout) == (2, "")
    assert "has NVIDIA's CUDA runtime" in result.stderr
    assert "--toolkit-folder" in result.stderr


def test_an_extension_of_pytorch_loads_with_nvidias_runtime(made, installed):
    result = programs.call(made / "extension", env=installed)
    assert (result.status, result.stderr) == (0, "")


def test_a_command_that_starts_a_program_with_the_static_runtime_fails(made, installed):
    result = programs.warpglass("check", "--", "sh", "-c", "./foreign; true", cwd=made, env=installed)
    assert result.status == 2
    assert "NVIDIA's static CUDA runtime" in result.stderr and "no findings" not in result.stderr


@pytest.mark.skipif(not redirection(Path()), reason="needs glibc 2.35")
@pytest.mark.parametrize("name", ["shared", "spelled", "crowded"])
@pytest.mark.parametrize("path", ["$INSTALLED/lib64", "$INSTALLED/lib64:$LD_LIBRARY_PATH"])
def test_a_command_that_sets_the_search_path_still_gets_our_runtime(made, installed, path, name):
    result = programs.warpglass("check", "--", "sh", "-c", f"LD_LIBRARY_PATH={path} ./{name}", cwd=made, env=installed)
    assert result.stdout == "42\n", result.stderr
    assert " in 1 launch" in result.stderr


@pytest.mark.skipif(not redirection(Path()), reason="needs glibc 2.35")
@pytest.mark.parametrize("auditors", ["./other.so:$LD_AUDIT", "$LD_AUDIT:./other.so"])
def test_a_program_that_starts_again_keeps_other_auditors(tmp_path, auditors):
    (tmp_path / "other.c").write_text("unsigned la_version(unsigned offered) { return offered; }\n")
    (tmp_path / "some.c").write_text("__thread char some[1100];\n")
    libraries = "gcc -shared -fPIC other.c -o other.so && gcc -shared -fPIC some.c -o some.so"
    script = f"{libraries} && LD_AUDIT={auditors} LD_PRELOAD=./some.so printenv LD_AUDIT"
    assert programs.warpglass("run", "--", "sh", "-c", script, cwd=tmp_path).stdout == "./other.so\n"


def test_a_library_that_a_program_loads_later_does_not_start_it_again(made):
    script = "import ctypes; print('once', flush=True); ctypes.CDLL('./later.so')"
    assert programs.call("gcc", "-shared", "-fPIC", "storage.c", "-o", "later.so", cwd=made).status == 0
    result = programs.warpglass("run", "--", "python", "-c", script, cwd=made)
    assert (result.status, result.stdout) == (0, "once\n")


@pytest.mark.parametrize(
    ("script", "cause"), [("#!/bin/sh\r\ntrue\r\n", "Windows line ends"), ("true\n", "must start with #!")]
)
def test_a_script_that_cannot_start_is_explained(tmp_path, script, cause):
    (tmp_path / "go.sh").write_text(script)
    (tmp_path / "go.sh").chmod(0o755)
    result = programs.warpglass("run", "--", "./go.sh", cwd=tmp_path)
    assert result.status == 2 and cause in result.stderr


def test_a_line_for_a_shell_is_explained():
    assert "sh -c" in programs.warpglass("run", "--", "N=1", "make").stderr


def test_a_check_of_a_build_that_fails_is_incomplete():
    assert "the check is incomplete" in programs.warpglass("check", "--", "false").stderr


def test_a_query_leaves_a_check_complete():
    assert "no findings" in programs.warpglass("check", "--", "nvidia-smi", "-L").stderr


def test_an_old_cmakes_link_line_needs_no_environment(made, tmp_path):
    stubs = programs.call("warpglass-nvcc", "--toolkit-folder").stdout.strip() + "/lib64/stubs"
    linked = programs.call("g++", made / "answer.o", f"-L{stubs}", "-lcudadevrt", "-lcudart", cwd=tmp_path)
    assert linked.status == 0, linked.stderr
    assert programs.call(tmp_path / "a.out").stdout == "42\n"


def test_cmake_finds_our_toolkit_in_each_way_and_remembers_it(tmp_path, installed):
    nvcc = programs.call("warpglass-nvcc", "--toolkit-folder").stdout.strip() + "/bin/nvcc"
    assert f"found {nvcc} {nvcc} {nvcc}\n" in build(tmp_path, installed, "cmake", "-B", "build")
    built = programs.call("cmake", "--build", tmp_path / "build", env=installed)
    assert built.status == 0, built.stdout + built.stderr
    assert programs.call(tmp_path / "build" / "answer", env=installed).stdout == "42\n"
    assert programs.call(tmp_path / "build" / "host", env=installed).status == 0
    needs_npp = programs.call("cmake", "--build", tmp_path / "build", "--target", "filter", env=installed)
    assert needs_npp.status != 0 and "warpglass has no npp" in needs_npp.stderr


def test_a_program_can_use_libnvvm():
    text = "#include <nvvm.h>\nint main() { nvvmProgram p = 0; return nvvmCreateProgram(&p) || !p; }\n"
    result = programs.run(programs.source_file(text, "a.cpp"), "-lnvvm")
    assert result.status == 0, result.stderr


def test_nvcc_works_where_installed_packages_are_hidden_as_by_pip(tmp_path):
    hiding = "import sys\nsys.path[:] = [folder for folder in sys.path if 'site-packages' not in folder]\n"
    (tmp_path / "sitecustomize.py").write_text(hiding)
    assert "release 13.0" in build(tmp_path, {}, "env", f"PYTHONPATH={tmp_path}", "nvcc", "--version")


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("__nvcc_device_query", "75"),
        ("nvidia-smi --query-gpu=compute_cap --format=csv,noheader", "7.5\n7.5\n"),
        ("nvidia-smi -i 1 --query-gpu=index,memory.used --format=csv", "index, memory.used [MiB]\n1, 0 MiB\n"),
    ],
)
def test_queries_describe_the_virtual_device(query, answer):
    assert programs.warpglass("run", "--device=t4", "--device-count=2", "--", *query.split()).stdout == answer


@pytest.mark.parametrize(
    ("option", "message"),
    [("--query-gpu=fan.speed", "'fan.speed' is not supported"), ("--id=3", "no GPU 3"), ("topo", "unrecognized")],
)
def test_other_queries_are_refused(option, message):
    result = programs.warpglass("run", "--", "nvidia-smi", option)
    assert result.status == 2
    assert message in result.stderr
