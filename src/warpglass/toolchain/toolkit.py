"""A folder laid out like an installed CUDA toolkit, for the linker and for build systems that look for one.

    bin/       nvcc (warpglass-nvcc), our nvidia-smi and __nvcc_device_query, and NVIDIA's other tools
    include/   NVIDIA's headers and ours
    lib64/     what programs link against

CMake and many Makefiles link with g++ and set no run path. So each library in lib64/ leads to a stub whose soname is
the absolute path of the real one: whatever links against it finds warpglass with no environment set. The exception
is a library in the temporary folder, where another user could later put code of their own: it goes by its bare name.
"""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from warpglass import cache
from warpglass.errors import WarpglassError
from warpglass.toolchain import dependencies, installation, native

_EMPTY_ARCHIVE = b"!<arch>\n"
# Libraries whose contents are part of our other libraries, or are in headers. Makefiles also name NVML for code
# that is left out where there is no nvml.h.
_EMPTY_LIBRARIES = ("cudadevrt", "culibos", "nvToolsExt", "nvidia-ml")
# Libraries of every toolkit that warpglass lacks. CMake refuses a whole project if one of its programs names a library
# that is not there. With empty ones, only a program that really uses them fails, when it is compiled or linked.
_MISSING_LIBRARIES = (
    *("nppc", "nppial", "nppicc", "nppidei", "nppif", "nppig", "nppim", "nppist", "nppisu", "nppitc", "npps"),
    *("nvjpeg", "nvJitLink"),
)
_OUR_TOOLS = {
    "nvcc": "warpglass.cli.nvcc",
    "nvidia-smi": "warpglass.cli.nvidia_smi",
    "__nvcc_device_query": "warpglass.cli.device_query",
}


def link_folder(libraries: Path) -> Path:
    """The toolkit's lib64/, brought up to date with `libraries`, the folder of our real shared libraries."""
    folder = _home() / "lib64"
    # libNVVM only writes PTX, so NVIDIA's own serves.
    sources = sorted([*libraries.glob("lib*.so.*"), *installation.root().glob("lib/libnvvm.so.*")])
    _refresh(folder, sources, lambda: _write_libraries(folder, sources))
    return folder


def complete(libraries: Path) -> Path:
    """The whole toolkit folder."""
    home = link_folder(libraries).parent
    headers = [*(installation.root() / "include").iterdir(), *installation.OWN_HEADERS.iterdir()]
    tools = [tool for tool in installation.program("nvcc").parent.iterdir() if not tool.suffix]
    _refresh(home / "include", headers, lambda: _copy_headers(home / "include", headers))
    _refresh(home / "bin", tools, lambda: _write_tools(home / "bin", tools))
    _link(home / "nvvm", installation.root() / "nvvm")
    _link(home / "lib", home / "lib64")
    return home


def note_on_loading(libraries: Path) -> str:
    """What to tell someone who keeps a program that was linked to `libraries`; usually nothing."""
    if not cache.is_temporary(libraries):
        return ""
    return (
        f"warpglass: note: {cache.preferred_root()} is not writable, so this program runs only under "
        "`warpglass run`; set WARPGLASS_CACHE to a folder of your own\n"
    )


def _home() -> Path:
    """One for each Python environment, whatever the version: CMake remembers this path."""
    return cache.cache_folder("toolkits") / cache.digest(sys.prefix, str(installation.OWN_HEADERS))[:12]


def _refresh(folder: Path, sources: list[Path], write: Callable[[], None]) -> None:
    """Call `write` unless the folder and its sources are as they were after the last time."""

    def state() -> bytes:
        files = sorted([Path(__file__), *sources, *folder.glob("[!.]*")])
        return cache.digest(installation.identity(), *(f"{file} {dependencies.stamp(file)}" for file in files)).encode()

    if cache.load("toolkit-states", str(folder)) != state():
        with cache.locked(folder):
            if cache.load("toolkit-states", str(folder)) != state():
                write()
                cache.store("toolkit-states", str(folder), state())


def _write_libraries(folder: Path, libraries: list[Path]) -> None:
    files = dict.fromkeys((f"lib{name}.a" for name in _EMPTY_LIBRARIES), _EMPTY_ARCHIVE)
    files |= {f"lib{name}{form}.a": _EMPTY_ARCHIVE for name in _MISSING_LIBRARIES for form in ("", "_static")}
    for library in libraries:
        name = library.name.partition(".")[0]
        stub = folder / f"{name}.stub"
        cache.write_atomically(stub, _stub(library).read_bytes())
        # The linker reads a library that is text as a script. Old Makefiles link with gcc, not g++, and nvcc's launch
        # code has come to need libstdc++. Before glibc 2.34, runtime_guard.h needs libdl.
        script = os.fsencode(f'INPUT("{stub}" AS_NEEDED(-lstdc++ -ldl))\n')
        files |= {f"{name}.so": script, f"{name}_static.a": script}
    # CMake before 3.27 leaves lib64/ out of its commands, since LIBRARY_PATH named it when the build was configured.
    # It keeps stubs/, so a later plain `make` finds the libraries there.
    for each in (folder, folder / "stubs"):
        each.mkdir(exist_ok=True)
        for name, content in files.items():
            cache.write_atomically(each / name, content)


def _stub(library: Path) -> Path:
    try:
        listing = subprocess.run(["nm", "-DP", "--defined-only", library], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise WarpglassError(f"nm, from binutils, could not list the symbols of {library}: {error}") from None
    symbols = [line.split()[:2] for line in listing.stdout.splitlines()]
    functions = sorted({name.partition("@")[0] for name, kind in symbols if kind in "TWi"})
    source = "".join(f'__asm__(".globl {name}; .type {name}, %function; {name}: nop");\n' for name in functions)
    soname = library.name if cache.is_temporary(library) else library
    return native.shared_library("stub.so", {"stub.c": source}, ["-Xlinker", f"-soname={soname}"])


def _copy_headers(folder: Path, headers: list[Path]) -> None:
    """Files are copied, not linked, so that whatever overwrites the cache cannot reach the installed ones."""
    for header in headers:
        if header.is_dir():
            _link(folder / header.name, header)
        else:
            os.replace(shutil.copy2(header, cache.draft_path(folder / header.name)), folder / header.name)


def _write_tools(folder: Path, tools: list[Path]) -> None:
    for tool in filter(Path.is_dir, tools):
        _link(folder / tool.name, tool)
    commands = {tool.name: [str(tool)] for tool in tools if not tool.is_dir()}
    commands |= {name: _python_command(module) for name, module in _OUR_TOOLS.items()}
    for name, command in commands.items():
        script = f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
        cache.write_atomically(folder / name, os.fsencode(script), mode=0o777)


def _python_command(module: str) -> list[str]:
    """It ignores PYTHONPATH, through which pip hides installed packages from a build, and names our folders itself."""
    folders = [str(Path(__file__).parents[2]), str(installation.root().parents[1])]
    code = f"import runpy, sys; sys.path += {folders!a}; runpy.run_module({module!a}, run_name='__main__')"
    return [sys.executable, "-E", "-P", "-c", code]


def _link(path: Path, target: Path) -> None:
    if path.is_symlink() and path.readlink() == target:
        return
    if path.is_dir() and not path.is_symlink():  # The cache was copied by a tool that follows links.
        shutil.rmtree(path)
    draft = cache.draft_path(path)
    draft.symlink_to(target)
    os.replace(draft, path)
