"""Runs a command as a shell would, and stops every process under it at a timeout or a signal."""

import contextlib
import errno
import math
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from warpglass import settings
from warpglass.errors import WarpglassError
from warpglass.machine.launch.progress import is_compiling
from warpglass.platform import processes
from warpglass.process.run_flags import RunFlag

GRACE_S = 2.0  # for a process to say where its kernel was, before it is killed
# Why a file that is there may not start.
_HINTS: dict[int | None, str] = {
    errno.ENOENT: "; if it is a script, its #! line names a missing program, or it has Windows line ends",
    errno.ENOEXEC: "; a script must start with #!, and a program must be built for this machine",
}
_POLL_S = 0.1
_MOST_COMPILING_S = 600.0  # that a timeout leaves out
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


@dataclass(frozen=True)
class Ended:
    returncode: int
    timed_out: bool


def supervise(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    timeout: float | None,
    streams: tuple[IO[bytes] | None, IO[bytes] | None, IO[bytes] | None],
) -> Ended:
    """The command stays in our process group, so that it can use the terminal."""
    environment = {**environment, "WARPGLASS_RUN": str(folder)}
    # A signal that we were told to ignore, as by nohup, stays ignored.
    awaited = {number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN} | {signal.SIGCHLD}
    old_mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)

    def prepare_child() -> None:
        processes.signal_when_parent_dies(signal.SIGKILL)
        signal.pthread_sigmask(signal.SIG_SETMASK, old_mask)

    try:
        with settings.offer(environment):
            try:
                child = subprocess.Popen(
                    command,
                    env=environment,
                    stdin=streams[0],
                    stdout=streams[1],
                    stderr=streams[2],
                    close_fds=False,
                    preexec_fn=prepare_child,
                )
            except OSError as error:
                hint = _HINTS.get(error.errno, "")
                raise WarpglassError(f"cannot run {command[0]}: {error.strerror}{hint}") from None
            return _wait(_Family(child, folder), awaited, timeout)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, old_mask)


def left_running(folder: Path, known: set[int]) -> dict[int, str]:
    """The ids and names of the processes that outlast a command by more than a moment.

    `known` are ids that belong to the run, whatever their environment says.
    """
    left = _after_grace(lambda: _living_under(folder, known))
    return {pid: name for pid in left if (name := processes.short_name(pid))}


def _living_under(folder: Path, known: set[int]) -> set[int]:
    """The known processes, those that carry this run's folder in their environment, and the descendants of both."""
    living = list(processes.living(f"WARPGLASS_RUN={folder}"))
    members = known | {pid for pid, _, is_marked in living if is_marked}
    while children := {pid for pid, parent, _ in living if parent in members} - members:
        members |= children
    return members & {pid for pid, _, _ in living}


def _after_grace(find: Callable[[], set[int]]) -> set[int]:
    """The processes that `find` still gives after GRACE_S. Returns as soon as there are none."""
    deadline = time.monotonic() + GRACE_S
    while (left := find()) and time.monotonic() < deadline:
        time.sleep(_POLL_S / 5)
    return left


class _Family:
    """A child, its descendants, and orphans that still carry this run's folder in their environment."""

    def __init__(self, child: subprocess.Popen[bytes], folder: Path) -> None:
        self.child = child
        self.folder = folder

    def send(self, number: int) -> None:
        for pid in self._members():
            with contextlib.suppress(OSError):
                os.kill(pid, number)

    def stop(self, number: int) -> None:
        self.send(number)
        _after_grace(self._members)
        self.send(signal.SIGKILL)
        self.child.wait()

    def _members(self) -> set[int]:
        own = {self.child.pid} if self.child.poll() is None else set()
        return own | _living_under(self.folder, own)


def _wait(family: _Family, awaited: set[signal.Signals], timeout: float | None) -> Ended:
    start = now = time.monotonic()
    compiling, interrupted = 0.0, False
    while family.child.poll() is None:
        before, now = now, time.monotonic()
        if timeout and is_compiling(family.folder):
            compiling = min(compiling + now - before, _MOST_COMPILING_S)
        left = start + (timeout or math.inf) + compiling - now
        if left <= 0:
            RunFlag.TIMEOUT.set(family.folder)  # if the disk is full, the program takes it for an interrupt
            family.stop(signal.SIGTERM)
            return Ended(family.child.returncode, timed_out=True)
        number, is_from_terminal = processes.await_signal(awaited, min(left, _POLL_S)) or (signal.SIGCHLD, False)
        if number == signal.SIGCHLD:
            continue
        if number != signal.SIGINT or interrupted:
            family.stop(number)
        elif not is_from_terminal:  # The terminal has signalled the whole group already.
            family.send(signal.SIGINT)
        # A program may handle the first Ctrl-C and carry on, but not the second.
        interrupted = True
    return Ended(family.child.returncode, timed_out=False)
