"""Prevents a deadlock between the GIL and the mutexes of PyTorch's allocators.

An allocator calls CUDA while it holds its mutex, on any thread, as on gloo's. Our CUDA is Python, so that call needs
the GIL. The thread that has the GIL may be waiting for the same mutex, as `torch.cuda.memory_allocated` does.
"""

import ctypes
from pathlib import Path

from warpglass import platform
from warpglass.toolchain.native import shared_library


def wait_without_gil() -> None:
    """Called once, when PyTorch's libraries are loaded."""
    source = Path(__file__).with_suffix(".c")
    sources = {source.name: source.read_text(), **platform.c_sources("imports.h")}
    ctypes.PyDLL(str(shared_library("libwarpglass-mutexes.so", sources))).wg_wait_without_gil()
