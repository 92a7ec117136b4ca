"""CUDA calls and launches that failed, and whether the program noticed."""

from __future__ import annotations

import re
import threading
from collections import Counter
from dataclasses import dataclass

from warpglass.errors import CudaError
from warpglass.tools.check.findings import statuses
from warpglass.tools.check.findings.locations import Callers, related
from warpglass.tools.check.findings.wording import new_finding
from warpglass.tools.check.schema import Finding

_LIBRARY = re.compile(r"cu(?:blas|fft|rand|solver|sparse)")
_OVERWRITTEN_FIX = "Test each status before the next call overwrites it, with a macro for instance."


@dataclass(frozen=True)
class _Failure:
    caller: int
    function: str
    error: str
    is_sticky: bool  # a kernel has stopped, so every call fails


class _Unread(threading.local):
    def __init__(self) -> None:
        self.failures = Counter[_Failure]()


class FailedCalls:
    def __init__(self, callers: Callers) -> None:
        self._callers = callers
        self._failures = Counter[_Failure]()
        self._details: dict[_Failure, str] = {}
        self._unread = _Unread()
        self._readers: dict[_Failure, set[int]] = {}  # the callers that have asked for each as the last error
        self._last_failures: dict[int, _Failure] = {}  # by caller
        self._repeated: set[_Failure] = set()  # whose call has been made again

    def __len__(self) -> int:
        return len(self._failures)

    def add(self, function: str, error: CudaError, *, is_sticky: bool) -> None:
        failure = _Failure(self._callers.current(), function, error.name, is_sticky)
        self.called(failure.caller)
        self._last_failures[failure.caller] = failure
        self._details.setdefault(failure, error.detail)
        self._failures[failure] += 1
        if not _LIBRARY.match(function):  # whose status is not the runtime's last error
            self._unread.failures[failure] += 1

    def called(self, caller: int) -> None:
        """A call is being made, whose status replaces that of its last time."""
        if failure := self._last_failures.get(caller):
            self._repeated.add(failure)

    def error_read(self) -> None:
        for failure in self._unread.failures:
            self._readers.setdefault(failure, set()).add(self._callers.current())
        self._failures.subtract(self._unread.failures)
        self._unread.failures.clear()

    def findings(self) -> list[Finding]:
        """A stopped kernel makes one, at the first call that fails, unless the program notices at any."""
        found = {failure: self._if_ignored(failure, count) for failure, count in list(self._failures.items())}
        sticky = [finding for failure, finding in found.items() if failure.is_sticky]
        others = [finding for failure, finding in found.items() if not failure.is_sticky]
        return list(filter(None, others + (sticky[:1] if all(sticky) else [])))

    def _if_ignored(self, failure: _Failure, count: int) -> Finding | None:
        if count <= 0 and not self._was_read_in_vain(failure):
            return None
        where, frames = self._callers.locate(failure.caller), self._callers.frames(failure.caller)
        detail = f": {self._details[failure]}" if self._details[failure] else ""
        if _LIBRARY.match(failure.function) and statuses.asks_for_legacy_status(where.place):
            return None
        is_in_chevrons = "Launch" in failure.function and "<<<" in where.place["source"]
        if is_in_chevrons or any("__device_stub_" in frame.function for frame in frames):
            what, fix = "A launch", "Call cudaGetLastError() after each launch: a later synchronisation does not say."
        elif statuses.is_discarded(where.place, failure.function) or statuses.is_never_read(where.place):
            what = f"A call to {failure.function}"
            fix = "Check the status that every CUDA call returns, with a macro for instance."
        elif statuses.is_overwritten(where.place, failure.function, is_repeated=failure in self._repeated):
            what, fix = f"A call to {failure.function}", _OVERWRITTEN_FIX
        else:
            return None
        status = "" if _LIBRARY.match(failure.function) else f" with {failure.error}"
        message = f"{what} failed{status}, and the program did not notice{detail}."
        finding = new_finding("api-error", where, message, fix if count > 0 else _OVERWRITTEN_FIX, max(count, 1))
        for reader in sorted(self._readers[failure]) if count <= 0 else ():
            finding["related"].append(related(self._callers.locate(reader).place, "this status is overwritten unread"))
        return finding

    def _was_read_in_vain(self, failure: _Failure) -> bool:
        """Whether cudaGetLastError only ever put it in a variable that was then overwritten."""
        places = (self._callers.locate(reader).place for reader in list(self._readers.get(failure, [0])))
        return all(statuses.is_overwritten(place, "LastError", is_repeated=False) for place in places)
