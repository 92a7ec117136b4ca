"""Work that a program leaves on a device when it exits. A GPU drops it; we first look for a fault in it."""

from __future__ import annotations

import contextlib
import threading

from warpglass.debuginfo.names import brief
from warpglass.machine.device import Device
from warpglass.machine.scheduler.engine import Engine
from warpglass.machine.streams.work import in_host_call
from warpglass.platform import processes
from warpglass.platform.own_threads import OwnThread
from warpglass.process import diagnostics

_GRACE_SECONDS = 2
_LOST_OUTPUT = (
    "a kernel called printf, but the program ended without waiting for it, so its text is lost, as on a real GPU; "
    "call cudaDeviceSynchronize() after the launch"
)

# By host thread: the first kernel that failed to launch since the thread last asked for its error, and the reason.
unseen_launches: dict[int, tuple[str, str]] = {}


def tell_of_unseen_launches() -> None:
    for kernel, reason in list(unseen_launches.values()):
        diagnostics.tell_once(
            f"a launch of kernel {brief(kernel)} failed, and the program never asked: {reason}\n"
            "  Call cudaGetLastError() after each launch."
        )


def finish(device: Device) -> None:
    engine = device.engine
    if device.observers and not in_host_call():
        engine.synchronize()  # a tool's report must be complete
    elif not in_host_call() and not _finishes_soon(engine) and engine.fault is not None:
        diagnostics.tell(f"the program ended without waiting for its kernels: {engine.fault.message}")
        return
    device.collect(printing=False)
    if engine.state.has_output:
        diagnostics.tell_once(_LOST_OUTPUT)


def _finishes_soon(engine: Engine) -> bool:
    """Wait for the engine's work, and stop it if it takes long."""
    finished, stopped = threading.Event(), threading.Event()

    def watch() -> None:
        processes.mark_thread_as_ours("exit")
        if not finished.wait(_GRACE_SECONDS):
            stopped.set()
            engine.interrupt()

    watcher = OwnThread(target=watch, daemon=True)
    with contextlib.suppress(RuntimeError):  # a Python host that is shutting down starts no threads
        watcher.start()
    engine.synchronize()
    finished.set()
    if watcher.ident:
        watcher.join()  # or LeakSanitizer would report what it holds
    return not stopped.is_set()
