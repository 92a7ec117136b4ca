"""Programs under `ulimit -v` and under AddressSanitizer."""

from pathlib import Path

import pytest
from support import programs

GREEDY = r"""
#include <cstdio>
int main() {
  size_t available, total;
  void *small, *all, *more;
  cudaMalloc(&small, 4);
  cudaMemGetInfo(&available, &total);
  int first = cudaMalloc(&all, available), second = cudaMalloc(&more, 64 << 20);
  printf("%zu %d %d", available >> 20, first, second);
}
"""


def test_what_is_free_under_an_address_limit_can_be_allocated_and_a_failure_names_the_limit():
    result = programs.call("sh", "-c", 'ulimit -v 8000000; exec warpglass run "$0"', programs.source_file(GREEDY))
    available_mib, first, second = map(int, result.stdout.split())
    assert 2000 < available_mib < 2048
    assert (first, second) == (0, 2)
    assert "`ulimit -v 8000000` leaves only" in result.stderr


NO_ROOM_FOR_A_THREAD = r"""
#include <cstdio>
#include <sys/mman.h>
int main() {
  cudaLaunchHostFunc(0, nullptr, nullptr), cudaDeviceSynchronize();  // loads the code for these, and starts no thread
  for (size_t size = 1 << 30; size >= 1 << 19; size /= 2)
    while (mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {}
  cudaLaunchHostFunc(0, [](void*) {}, nullptr);
  cudaDeviceSynchronize();
}
"""


def test_a_thread_that_cannot_start_is_an_error_and_no_hang():
    command = 'ulimit -v 4000000; exec warpglass run "$0" --timeout 60'
    result = programs.call("sh", "-c", command, programs.source_file(NO_ROOM_FOR_A_THREAD))
    assert result.status == 2 and "cannot start a thread; is `ulimit -v`" in result.stderr


def sanitized(*arguments, command="run"):
    flags = ("-Xcompiler", "-fsanitize=address", "-lcublas", "-lcufft", "-lcurand")
    return programs.run(Path(__file__).with_name("sanitized.cu"), *flags, arguments=arguments, command=command)


@pytest.mark.parametrize("command", ["run", "check", "profile"])
def test_a_clean_program_has_no_leaks(command):
    result = sanitized(command=command)
    assert "Sanitizer" not in result.stderr
    assert result.status == 0, result.stderr
    assert result.stdout.startswith("96\n")


def test_compiling_on_several_threads_leaves_no_leaks(tmp_path):
    source = programs.source_file(
        "__global__ void fill(int *p) { p[threadIdx.x] = 1; }\n"
        "int main() { int *p; cudaMalloc(&p, 16); fill<<<1, 4>>>(p); return cudaFree(p); }\n"
    )
    cold = {"WARPGLASS_CACHE": str(tmp_path), "WARPGLASS_THREADS": "4"}
    result = programs.run(source, "-Xcompiler", "-fsanitize=address", env=cold)
    assert (result.status, result.stderr) == (0, "")


def test_the_programs_own_leaks_are_still_found():
    result = sanitized("leak")
    assert result.status != 0
    assert "3333 byte(s) leaked in 2 allocation(s)" in result.stderr
