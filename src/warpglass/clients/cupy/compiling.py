"""CuPy compiles to PTX, with lines of the user's script when a tool wants them."""

from __future__ import annotations

import functools
from typing import Any

from warpglass import settings
from warpglass.clients import source_lines
from warpglass.clients.cupy import indexing, lines
from warpglass.errors import UnsupportedError
from warpglass.toolchain.nvrtc import client_chooses_lines

_LINE_OPTIONS = {"-G", "--device-debug", "-lineinfo", "--generate-line-info"}


def adapt(compiler: Any) -> None:
    """`compiler` is `cupy.cuda.compiler`."""
    compile_module, use_nvcc = compiler._compile_module_with_cache, compiler.compile_using_nvcc

    @functools.wraps(compile_module)
    def compile_with_lines(source: str, options: tuple[str, ...] = (), **keywords: Any) -> Any:
        if source_lines.wanted() and (located := lines.located(source)) != source:
            source = located
            if _LINE_OPTIONS.isdisjoint(options):
                options = (*options, "-G" if source_lines.unoptimised() else "-lineinfo")
        if settings.mode() != "profile":  # which counts the instructions that a GPU would run
            source = indexing.flattened(source)
        token = client_chooses_lines.set(True)  # Our NVRTC is in its way if PyTorch has loaded that.
        try:
            return compile_module(source, options, **keywords)
        finally:
            client_chooses_lines.reset(token)

    @functools.wraps(use_nvcc)
    def nvcc_to_ptx(
        source: str,
        options: tuple[str, ...] = (),
        arch: str | None = None,
        filename: str = "kern.cu",
        code_type: str = "cubin",
        separate_compilation: bool = False,
        log_stream: Any = None,
    ) -> Any:
        kind = "ptx" if code_type == "cubin" else code_type
        return use_nvcc(source, options, arch, filename, kind, False, log_stream)

    compiler._use_ptx, compiler._jitify_prep = True, _refuse_jitify
    compiler._compile_module_with_cache, compiler.compile_using_nvcc = compile_with_lines, nvcc_to_ptx


def _refuse_jitify(*_arguments: Any) -> None:
    raise UnsupportedError("Jitify is not supported: it holds NVIDIA's static runtime. Leave out `jitify=True`")
