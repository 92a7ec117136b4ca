"""Which module of which client needs which adapter. Every Python under a `warpglass` command imports this."""

from __future__ import annotations

import functools
import importlib
import os
import sys
from types import ModuleType

from warpglass.clients import import_hooks

# Its sitecustomize.py calls `install`.
STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")
PACKAGE_FOLDERS = [folder for folder in sys.path if os.path.basename(folder) in ("site-packages", "dist-packages")]

_AFTER_IMPORT = {
    "cuda.bindings._internal.nvjitlink": "cuda_python.adapter.hide_nvjitlink",
    "cuda.bindings.cyruntime": "cuda_python.runtime.redirect",
    "cuda.bindings.nvrtc": "cuda_python.adapter.adapt_nvrtc",
    "cuda.core": "cuda_python.adapter.adapt_core",
    "cuda.pathfinder": "cuda_python.libraries.offer_ours",
    "cupy": "cupy.adapter.adapt",
    "cupy.fft._callback": "cupy.adapter.refuse_callbacks",
    "cupyx.jit._compile": "cupy.lines.adapt_jit",
    "numba.cuda.compiler": "numba.adapter.adapt_compiler",
    "numba.cuda.codegen": "numba.adapter.adapt_cache",
    "numba.cuda.cudaimpl": "numba.shared_arrays.adapt_symbols",
    "numba.cuda.lowering": "numba.shared_arrays.adapt_lowering",
    "numba.cuda.cudadrv.driver": "numba.adapter.look_for_driver_again",
    "numba.cuda.vectorizers": "numba.adapter.adapt_ufuncs",
    "pip._internal.build_env": "torch.isolation.follow_into_builds",
    "pycuda": "pycuda.adapter.load_libraries",
    "pycuda.compiler": "pycuda.adapter.adapt",
    "triton": "triton.adapter.adapt",
    "torch": "torch.adapter.adapt",
    "torch._inductor.runtime.benchmarking": "torch.inductor.adapt_benchmarks",
    "torch._inductor.runtime.cache_dir_utils": "torch.inductor.adapt_cache",
    "torch.utils.cpp_extension": "torch.extensions.adapt",
    "torchvision": "torch.adapter.adapt_torchvision",
}
_BEFORE_IMPORT = {
    "cupy": "cupy.adapter.prepare",
    "cupy.cuda.memory_hook": "cupy.pool.prepare",
    "torch": "torch.adapter.load_libraries",
    "torch.utils.cpp_extension": "torch.extensions.find_toolkit",
}


@functools.cache
def install() -> None:
    """Adapt each client when it is imported, or now if it has been."""
    import_hooks.install(_hooks(_AFTER_IMPORT), _hooks(_BEFORE_IMPORT))


def python_path() -> str:
    """A value for PYTHONPATH with which a new interpreter installs the adapters by itself."""
    others = [folder for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder]
    return os.pathsep.join(dict.fromkeys([STARTUP_FOLDER, *others]))


def _hooks(table: dict[str, str]) -> dict[str, import_hooks.Hook]:
    return {name: functools.partial(_call, adapter) for name, adapter in table.items()}


def _call(adapter: str, client: ModuleType) -> None:
    module, function = adapter.rsplit(".", 1)
    getattr(importlib.import_module(f"{__package__}.{module}"), function)(client)
