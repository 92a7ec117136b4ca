"""Processes and threads, through /proc and prctl."""

import contextlib
import ctypes
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

_SENT_BY_TERMINAL = 0x80  # SI_KERNEL, a signal's si_code
_OUR_THREAD_PREFIX = "warpglass-"  # as in threads.h
_PR_SET_PDEATHSIG, _PR_SET_NAME, _PR_SET_CHILD_SUBREAPER = 1, 15, 36
_libc = ctypes.CDLL(None)
_prctl = _libc.prctl


def usable_cores() -> int:
    """How many cores the process may run on."""
    return len(os.sched_getaffinity(0))


def is_python() -> bool:
    """Whether this process is a Python interpreter, and not a program that has loaded one."""
    return Path(os.path.realpath("/proc/self/exe")).name.startswith("python")


def mark_thread_as_ours(role: str) -> None:
    """Deadlock detection, and the wait for a program's last thread, will not take this thread for the program's."""
    _prctl(_PR_SET_NAME, f"{_OUR_THREAD_PREFIX}{role}".encode(), 0, 0, 0)


def signal_when_parent_dies(number: int) -> None:
    """Have the system send this process the signal then."""
    _prctl(_PR_SET_PDEATHSIG, number, 0, 0, 0)


def await_signal(numbers: Iterable[int], seconds: float) -> tuple[int, bool] | None:
    """One of these blocked signals, and whether the terminal sent it. None if none came in time.

    `signal.sigtimedwait` makes one up if the process is suspended, as by Ctrl-Z, until after the timeout.
    """
    mask, info = (ctypes.c_uint64 * 16)(sum(1 << number - 1 for number in numbers)), (ctypes.c_int * 32)()
    number = _libc.sigtimedwait(mask, info, (ctypes.c_long * 2)(*divmod(int(1e9 * seconds), 10**9)))
    return (number, info[2] == _SENT_BY_TERMINAL) if number > 0 else None


def adopt_orphans() -> None:
    """A descendant whose parent ends becomes this process's child."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def prefer_for_oom_kill() -> None:
    """If the machine runs out of memory, this process and its descendants are killed before others."""
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("500")


def command_line() -> list[str]:
    """The words that started this process, even if Python is embedded in it."""
    return os.fsdecode(Path("/proc/self/cmdline").read_bytes()).rstrip("\0").split("\0")


def mappings(pid: int) -> list[tuple[int, str]]:
    """The end address of each of a process's mappings, and its file or a name such as "[stack]"."""
    rows = (line.split(maxsplit=5) for line in os.fsdecode(Path(f"/proc/{pid}/maps").read_bytes()).splitlines())
    return [(int(row[0].partition("-")[2], 16), "".join(row[5:])) for row in rows]


def living(variable: str) -> Iterator[tuple[int, int, bool]]:
    """Each process's id, its parent's, and whether it was started with this `NAME=value` in its environment."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, ValueError):
            state, parent = _state_and_parent(process)
            environment = b""
            with contextlib.suppress(OSError):  # another user's
                environment = (process / "environ").read_bytes()
            if state != b"Z":
                yield int(process.name), parent, os.fsencode(f"{variable}\0") in environment


def short_name(pid: int) -> str:
    """What `ps` calls the process. Empty once it has gone."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/comm").read_text(errors="replace").strip()
    return ""


def offer(name: str, data: bytes) -> IO[bytes]:
    """A file in memory, which our descendants can read with `offered` while it is open."""
    file = os.fdopen(os.memfd_create(name), "wb", buffering=0)
    file.write(data)
    return file


def offered(name: str) -> bytes | None:
    """What the nearest ancestor offers under this name. Another user's process has no say, as above sudo."""
    pid = os.getppid()
    with contextlib.suppress(OSError):  # the ancestor has ended, or is closed to us
        while pid and (process := Path(f"/proc/{pid}")).stat().st_uid == os.geteuid():
            for file in (process / "fd").iterdir():
                with contextlib.suppress(OSError):  # closed meanwhile
                    if os.readlink(file) == f"/memfd:{name} (deleted)":
                        return file.read_bytes()
            pid = _state_and_parent(process)[1]
    return None


def _state_and_parent(process: Path) -> tuple[bytes, int]:
    state, parent = (process / "stat").read_bytes().rpartition(b")")[2].split()[:2]
    return state, int(parent)
