"""Rewrites what a program gives NVRTC, so that it makes PTX, with the source lines that the tools need."""

import contextlib
import contextvars
import re
from collections.abc import Sequence
from pathlib import Path

from warpglass import settings
from warpglass.toolchain import installation, nvcc

_ARCHITECTURE = re.compile(r"^((?:-arch|--gpu-architecture)[= ])?(?:sm|compute)_(\d+)(?=[af]?$)")
_DEBUG_OPTIONS = {"-G", "--device-debug"}
_LINE_OPTIONS = {"-lineinfo", "--generate-line-info"}

# Set by a client that keys a cache by its options, to which nothing may then be added.
client_chooses_lines = contextvars.ContextVar("client_chooses_lines", default=False)


def translated(options: Sequence[str]) -> list[str]:
    """The target becomes a virtual architecture, and no older than NVRTC knows."""

    def virtual(match: re.Match[str]) -> str:
        return f"{match[1] or ''}compute_{max(int(match[2]), installation.OLDEST_ARCHITECTURE)}"

    targeted = [_ARCHITECTURE.sub(virtual, option) for option in options]
    return targeted if client_chooses_lines.get() else with_lines(targeted, settings.builds_unoptimised())


def with_lines(options: Sequence[str], is_unoptimised: bool) -> list[str]:
    """With line information. The optimiser deletes some of the mistakes that `check` looks for."""
    if not _DEBUG_OPTIONS.isdisjoint(options):
        return list(options)
    return [*(option for option in options if option not in _LINE_OPTIONS), "-G" if is_unoptimised else "-lineinfo"]


def located(source: str, name: str | None) -> str:
    """Reports quote lines from files. So under a tool, a source that is not in the file of its name gets a file."""
    with contextlib.suppress(OSError, ValueError):
        if name and Path(name).is_file() and Path(name).read_text(errors="surrogateescape") == source:
            return source
    if settings.mode() == "run" or "#line" in source:
        return source
    path = nvcc.source_file(source, re.sub(r"[^\w.+-]|^\.", "_", Path(name or "").name[-100:]) or "default_program")
    return f"{line_directive(str(path), 1)}\n{source}"


def line_directive(file: str, line: int) -> str:
    """The #line that gives the next line this place. The file's name must be printable."""
    path = file.replace("\\", "\\\\").replace('"', '\\"')
    return f'#line {line} "{path}"'
