"""Telling the user things, and what happens when the process ends."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import weakref
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from warpglass import settings
from warpglass.capi.shim import core
from warpglass.errors import WarpglassError

if TYPE_CHECKING:
    from warpglass.machine.engine import Engine

Ending = Literal["exit", "crash", "interrupt", "timeout"]


LAUNCHED = "launched"  # a file in the run's folder, once any process has launched a kernel
_EXIT_STATUS = {"fault": 1, "refused": 2}

_told: set[str] = set()
_hooks: list[Callable[[Ending], None]] = []
_engines: weakref.WeakSet[Engine] = weakref.WeakSet()
_stopped: weakref.WeakSet[Engine] = weakref.WeakSet()
_address_describers: list[Callable[[int], str | None]] = []


def tell(message: str) -> None:
    """Write to standard error, after whatever the program has printed so far."""
    if core.loaded():
        core.library().wg_flush_output()
    with contextlib.suppress(OSError):
        os.write(2, f"warpglass: {message}\n".encode(errors="backslashreplace"))


def tell_once(message: str) -> None:
    if message not in _told:
        _told.add(message)
        tell(message)


def refuse(message: str) -> None:
    """Say what warpglass cannot do. The exit status becomes 2."""
    tell_once(message)
    _record("refused")


def report_fault(message: str, *, quietly: bool = False) -> None:
    """Say that a kernel faulted or deadlocked, unless a tool's report will. An exit status of 0 becomes 1."""
    if any(engine.fault and engine.fault.message in message for engine in list(_stopped)):
        return  # we stopped that kernel ourselves, and say so in stop_kernels
    _told.add(message)
    if not quietly:
        tell(message)
    _record("fault")


def at_end(hook: Callable[[Ending], None]) -> None:
    """Call `hook` once, however the process ends. Hooks run in the order given.

    Except at "exit", they run on a thread of their own after kernels were stopped, and the program's threads may
    hold locks for good: wait for nothing.
    """
    _hooks.append(hook)
    if finalisers := sys.modules.get("multiprocessing.util"):  # its forked workers leave by os._exit
        _end_with_worker(finalisers, os.getpid())


def watch(engine: Engine) -> None:
    """Stop this engine's kernels at a crash, Ctrl-C or timeout, say where they were, and flush what they printed."""
    _engines.add(engine)
    engine.on_launch = _note_launch
    if core.loaded():
        core.library().wg_note_context()


def describe_addresses_with(describer: Callable[[int], str | None]) -> None:
    """`describer` names a device address in crash reports, such as "8 bytes into a 400-byte cudaMalloc block"."""
    _address_describers.append(describer)


def describe_address(address: int) -> str | None:
    return next(filter(None, (describer(address) for describer in _address_describers)), None)


def end(ending: Ending) -> None:
    """Called by the shim as the process ends."""
    if ending != "exit":
        stop_kernels(quietly=ending == "crash")
    while _hooks:
        try:
            _hooks.pop(0)(ending)
        except WarpglassError as error:
            refuse(str(error))
        except OSError as error:
            refuse(f"cannot save this process's report in {settings.run_folder()}: {error.strerror}")
        except Exception as error:
            refuse(f"internal error at the program's {ending}: {describe_bug(error)}")


def stop_kernels(quietly: bool = False) -> None:
    """Stop what is running, and say where it was."""
    for engine in list(_engines):
        if engine.fault is None:
            _stopped.add(engine)
            engine.interrupt()
        engine.flush_output()
        if engine.fault is None:
            _stopped.discard(engine)
        elif not (quietly and engine in _stopped):
            tell_once(engine.fault.message)


def forget_parent() -> bool:
    """In a forked child, drop what is the parent's to finish. Says whether the parent had a context."""
    had_context = bool(_engines)
    if had_context:
        _engines.clear()
        _hooks.clear()
    return had_context


def describe_bug(error: Exception) -> str:
    """One line about an exception of ours, or its whole traceback under WARPGLASS_TRACEBACK=1."""
    import traceback

    if os.environ.get("WARPGLASS_TRACEBACK") == "1":
        return "".join(traceback.format_exception(error))
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({place.filename}:{place.lineno}; WARPGLASS_TRACEBACK=1 shows more)"


@functools.cache
def _end_with_worker(finalisers: ModuleType, _process: int) -> None:
    if finalisers.process.parent_process():
        finalisers.Finalize(None, end, ["exit"], exitpriority=-sys.maxsize)


@functools.cache
def _note_launch() -> None:
    if folder := settings.run_folder():
        with contextlib.suppress(OSError):
            (folder / LAUNCHED).touch()


def _record(outcome: str) -> None:
    if core.loaded():
        core.library().wg_set_outcome(_EXIT_STATUS[outcome])
    if folder := settings.run_folder():
        with contextlib.suppress(OSError):
            (folder / outcome).touch()
