"""Recognises executables that are tied to the wrong GPU: to a real one, or to the virtual one."""

import mmap
import re
import subprocess
from pathlib import Path

from warpglass.errors import UnsupportedError

_REBUILD = (
    "Rebuild it with warpglass-nvcc in place of nvcc (`make NVCC=warpglass-nvcc`, if the Makefile has that "
    "variable), or with CUDA 13's `nvcc -cudart shared -gencode arch=compute_75,code=compute_75`. "
    "Where g++ links it, use -lcudart and not -lcudart_static."
)
_OUR_RUNTIME = re.compile(r"NEEDED +/.*/libraries/[0-9a-f]+/libcudart\.so")


def check_runnable(executable: Path) -> None:
    """Raises UnsupportedError, saying how to rebuild. A program with no device code passes."""
    if has_device_code(executable) and (problems := _problems(executable)):
        raise UnsupportedError(f"cannot run {executable}: {', and '.join(problems)}. {_REBUILD}")


def check_free_of_warpglass(executable: Path) -> None:
    """Raises UnsupportedError if it would use the virtual GPU, whatever the library search path says."""
    if not has_device_code(executable):
        return
    headers = subprocess.run(["objdump", "-p", executable], capture_output=True).stdout.decode(errors="replace")
    if _OUR_RUNTIME.search(headers):
        raise UnsupportedError(
            f"{executable} was linked by warpglass-nvcc, so it can use only the virtual GPU; name its sources instead"
        )


def has_device_code(executable: Path) -> bool:
    """Whether it is a CUDA program itself, as opposed to a script or a tool such as make."""
    return _mentions(executable, b".nvFatBinSegment\0")


def uses_glut(executable: Path) -> bool:
    """Whether it opens its windows with GLUT."""
    return _mentions(executable, b"glutInit\0")


def _mentions(executable: Path, name: bytes) -> bool:
    try:
        with open(executable, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            return data[:4] == b"\x7fELF" and data.rfind(name) >= 0
    except (OSError, ValueError):
        return False


def _problems(executable: Path) -> list[str]:
    from warpglass.ptx import fatbin, object_files

    binaries = object_files.fat_binaries(executable.read_bytes())
    if not binaries:
        return []
    problems = []
    if not any(image.is_ptx for binary in binaries for image in fatbin.images(binary.data)):
        problems.append("it holds machine code for a real GPU but no PTX")
    imports = subprocess.run(["nm", "-Du", executable], capture_output=True).stdout.decode(errors="replace")
    runtime = re.search(r"\b__cudaRegisterFatBinary\b(?:@+(\S+))?", imports)
    if runtime is None:
        problems.append("NVIDIA's static runtime is linked into it")
    elif runtime[1] not in (None, "libcudart.so.13"):
        problems.append(f"it needs {runtime[1]}, and warpglass provides libcudart.so.13")
    return problems
