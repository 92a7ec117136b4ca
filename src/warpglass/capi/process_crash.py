"""What the user is told when a signal ends the program."""

from __future__ import annotations

import itertools
import os
import re
import signal
import sys

from warpglass import settings
from warpglass.capi import process
from warpglass.capi.process_stack import SourceFrame, resolve_in_files

_CAUSES: dict[int, str] = {
    signal.SIGSEGV: "segmentation fault",
    signal.SIGBUS: "bus error",
    signal.SIGFPE: "arithmetic error, such as an integer division by zero",
    signal.SIGILL: "illegal instruction",
    signal.SIGABRT: "aborted",
}
_FIRST_PAGE = 4096
_REPEATS_OF_RUNAWAY_RECURSION = 40
_SYSTEM_LIBRARY = re.compile(r"/(libc|libstdc\+\+|libgcc_s|libpthread|libgomp|ld-linux[\w-]*)[.-][^/]*$")


def main() -> None:
    """Print a backtrace for backtrace.c, in a process of its own."""
    number, address, api_call, *rest = sys.argv[1:]
    frames = resolve_in_files(list(zip(rest[::2], map(int, rest[1::2]), strict=True)))
    process.tell("\n".join([_headline(int(number), int(address), api_call), *_backtrace(frames)]))


def end_by_signal(number: int, address: int) -> None:
    """Finish up inside the process itself, which knows its allocations and kernels."""
    if number in _CAUSES:
        _explain_device_address(address)
        process.end("crash")
    else:
        folder = settings.run_folder()
        process.end("timeout" if folder and (folder / "timeout").exists() else "interrupt")


def _headline(number: int, address: int, api_call: str) -> str:
    headline = f"the program crashed on the host: {_CAUSES[number]}"
    if 0 <= address < _FIRST_PAGE:
        headline += f" at address {address:#x} (a null pointer)"
    elif address > 0:
        headline += f" at address {address:#x}"
    return f"{headline}, inside {api_call}; check the pointers given to it" if api_call else headline


def _backtrace(frames: list[SourceFrame]) -> list[str]:
    functions = [frame.function for frame in frames]
    if "main" in functions:
        frames = frames[: functions.index("main") + 1]
    frames = [frame for frame in frames if not _is_system(frame)] or frames
    lines = []
    for frame, repeats in itertools.groupby(frames):
        place = f"{_short_path(frame.file)}:{frame.line}" if frame.line else os.path.basename(frame.file)
        lines.append(f"  at {place}" + (f" in {frame.function}" if frame.function else ""))
        if (count := len(list(repeats))) >= _REPEATS_OF_RUNAWAY_RECURSION:
            lines.append("     ... over and over: the stack has probably overflowed")
        elif count > 1:
            lines.append(f"     ... {count} times")
        if len(lines) == 1 and (text := _source_text(frame)):
            lines.append(f"       {text}")
    if not any(frame.line for frame in frames):
        lines.append("  Build with -g to see source lines.")
    return lines


def _is_system(frame: SourceFrame) -> bool:
    """The C library's frames have no lines, or lines in sources that are not on this machine."""
    return bool(_SYSTEM_LIBRARY.search(frame.file)) or not os.path.isabs(frame.file)


def _short_path(path: str) -> str:
    try:
        return path.removeprefix(os.getcwd() + os.sep)
    except OSError:
        return path


def _source_text(frame: SourceFrame) -> str:
    if not frame.line or not os.path.isfile(frame.file):
        return ""
    try:
        with open(frame.file, errors="replace") as source:
            text = next(itertools.islice(source, frame.line - 1, None), "")
    except OSError:
        return ""
    return "".join(character for character in text.strip()[:160] if character.isprintable())


def _explain_device_address(address: int) -> None:
    if "warpglass.machine.arena" not in sys.modules:
        return
    from warpglass.machine.arena import arena

    if arena().holds(address) and arena().device_address(address) == address:
        where = process.describe_address(address)
        process.tell(
            f"{address:#x} is a device pointer{f' ({where})' if where else ''}, and host code cannot use it.\n"
            "  Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."
        )
