"""Threads that warpglass starts inside a user's program."""

import ctypes
import threading

# Found now, since finding it allocates.
_disable_leak_check = getattr(ctypes.CDLL(None), "__lsan_disable", None)


def ignore_leaks() -> None:
    """For the rest of this thread's life, in a program that was built with LeakSanitizer.

    That cannot see into Python's heap, so it would take what we allocate for the program's leaks.
    """
    if _disable_leak_check:
        _disable_leak_check()


class OwnThread(threading.Thread):
    """Runs none of the program's code."""

    def run(self) -> None:
        """Calls the target, whose allocations are not the program's."""
        ignore_leaks()
        super().run()
