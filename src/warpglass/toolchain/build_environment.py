"""The environment variables that lead a build system to our toolkit, whether or not NVIDIA's is installed."""

import os
import re
from pathlib import Path

# Makefiles often assign these, which beats the environment. MAKEFLAGS beats the assignment.
_OVERRIDDEN = ("CUDA_PATH", "CUDA_HOME", "CUDA_INSTALL_PATH")
# A Makefile that assigns CUDA_DIR or CUDA_ROOT may mean a folder of its own sources. The last two are CMake's.
_OFFERED = ("CUDA_DIR", "CUDA_ROOT", "CUDA_TOOLKIT_ROOT_DIR", "CUDAToolkit_ROOT", "CUDA_BIN_PATH")


def variables(home: Path) -> dict[str, str]:
    """What to add to this process's environment, for the toolkit folder `home`."""
    nvcc, libraries = str(home / "bin" / "nvcc"), str(home / "lib64")
    for_make = re.sub(r"[\s\\]", r"\\\g<0>", str(home))
    overrides = " ".join(f"{name}={for_make}" for name in _OVERRIDDEN)
    return {
        **dict.fromkeys((*_OVERRIDDEN, *_OFFERED), str(home)),
        "CUDACXX": nvcc,
        "CUDA_NVCC_EXECUTABLE": nvcc,
        "NVCC": "nvcc",
        "PATH": _joined(os.pathsep, str(home / "bin"), os.environ.get("PATH", os.defpath)),
        "CPATH": _joined(os.pathsep, str(home / "include"), os.environ.get("CPATH")),
        "LIBRARY_PATH": _joined(os.pathsep, libraries, os.environ.get("LIBRARY_PATH")),
        "CMAKE_LIBRARY_PATH": _joined(os.pathsep, libraries, os.environ.get("CMAKE_LIBRARY_PATH")),  # for find_library
        # CMake would take that folder for one of the compiler's own, and write a build that needs the variable.
        **{f"CMAKE_{language}_IMPLICIT_LINK_DIRECTORIES_EXCLUDE": libraries for language in ("C", "CXX")},
        "MAKEFLAGS": _joined(" ", os.environ.get("MAKEFLAGS"), overrides),
        # If NVIDIA's nvcc is named by its path, it at least makes a program whose runtime we can replace.
        "NVCC_PREPEND_FLAGS": _joined(" ", "-cudart shared", os.environ.get("NVCC_PREPEND_FLAGS")),
    }


def _joined(separator: str, *parts: str | None) -> str:
    return separator.join(filter(None, parts))
