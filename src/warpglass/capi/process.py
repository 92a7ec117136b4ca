"""Telling the user things, and what happens when the process ends."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from warpglass.capi.shim import core

if TYPE_CHECKING:
    from warpglass.machine.engine import Engine

Ending = Literal["exit", "crash", "interrupt", "timeout"]

RUN_FOLDER_VARIABLE = "WARPGLASS_RUN"
_EXIT_STATUS = {"fault": 1, "refused": 2}

_told: set[str] = set()
_hooks: list[Callable[[Ending], None]] = []
_engines: weakref.WeakSet[Engine] = weakref.WeakSet()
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


def report_fault(message: str) -> None:
    """Say that a kernel faulted or deadlocked. An exit status of 0 becomes 1."""
    tell(message)
    _record("fault")


def at_end(hook: Callable[[Ending], None]) -> None:
    """Call `hook` once, however the process ends. Hooks run in the order given.

    Except at "exit", they run on a thread of their own after kernels were stopped, and the program's threads may
    hold locks for good: wait for nothing.
    """
    _hooks.append(hook)


def watch(engine: Engine) -> None:
    """Stop this engine's kernels at a crash, Ctrl-C or timeout, say where they were, and flush what they printed."""
    _engines.add(engine)


def describe_addresses_with(describer: Callable[[int], str | None]) -> None:
    """`describer` names a device address in crash reports, such as "8 bytes into a 400-byte cudaMalloc block"."""
    _address_describers.append(describer)


def describe_address(address: int) -> str | None:
    return next(filter(None, (describer(address) for describer in _address_describers)), None)


def end(ending: Ending) -> None:
    """Called by the shim as the process ends."""
    if ending != "exit":
        for engine in list(_engines):
            _stop(engine, ending)
    while _hooks:
        try:
            _hooks.pop(0)(ending)
        except Exception as error:
            tell(f"could not finish at the program's {ending}: {error}")


def _stop(engine: Engine, ending: Ending) -> None:
    had_faulted = engine.fault is not None
    engine.interrupt()
    engine.flush_output()
    if engine.fault is not None and not had_faulted and ending != "crash":
        tell(engine.fault.message)


def _record(outcome: str) -> None:
    if core.loaded():
        core.library().wg_set_outcome(_EXIT_STATUS[outcome])
    if folder := os.environ.get(RUN_FOLDER_VARIABLE):
        with contextlib.suppress(OSError), open(os.path.join(folder, outcome), "a"):
            pass
