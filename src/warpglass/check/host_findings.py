"""Findings that need no detector: failed calls, the host's faults, leaks, and kernels that the machine stopped."""

from __future__ import annotations

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from warpglass.abi.constants import FaultKind
from warpglass.check.allocations import Allocations, Maker, Tracked
from warpglass.check.host_watch import Touch
from warpglass.check.options import Leaks
from warpglass.check.places import Callers, source_line
from warpglass.check.programs import WARP_FUNCTION, CheckedProgram, locate
from warpglass.check.schema import Finding, Kind, Place, Subject
from warpglass.check.wording import NULL_PAGE, Thing, Wording, counted, new_finding
from warpglass.errors import CudaError, PointerError
from warpglass.machine.address_space import Kind as MemoryKind
from warpglass.machine.arena import arena
from warpglass.machine.faults import Fault
from warpglass.machine.names import readable

_MOST_CAUSES = 1000
_LINES_BACK = 12
_CALL = re.compile(r"(?:::)?\bcu(?:da)?[A-Z]\w*\s*(?:<[^;()]*>)?\s*\(")
_STATEMENT_START = re.compile(r"(^|[;{}]|(?<!\(void)\)|\belse|\bdo|\b(case [^?]*|default):)$")
_COMMENT = re.compile(r"//.*|/\*.*?\*/|^\s*#.*")
_HOST_FREE = re.compile(r"\bfree\s*\(|\bdelete\b")
_FREED_BY = {
    MemoryKind.DEVICE: "cudaFree",
    MemoryKind.MANAGED: "cudaFree",
    MemoryKind.PINNED: "cudaFreeHost",
    MemoryKind.REGISTERED: "cudaHostUnregister",
}
_FAULTS: dict[FaultKind, Kind] = {
    FaultKind.ILLEGAL_ADDRESS: "invalid-pointer",
    FaultKind.INVALID_CALL: "invalid-pointer",
    FaultKind.INVALID_TEXTURE: "invalid-pointer",
    FaultKind.ADDRESS_SPACE: "invalid-pointer",
    FaultKind.MISALIGNED: "misaligned",
    FaultKind.SHARED_RANGE: "out-of-bounds",
    FaultKind.LOCAL_RANGE: "out-of-bounds",
    FaultKind.SURFACE_RANGE: "out-of-bounds",
    FaultKind.STACK_OVERFLOW: "out-of-bounds",
    FaultKind.INVALID_FREE: "invalid-free",
    FaultKind.CHILD_LAUNCH: "api-error",
    FaultKind.DEADLOCK: "deadlock",
}


@dataclass(frozen=True)
class _Failure:
    caller: int
    function: str
    error: str


class _Unread(threading.local):
    def __init__(self) -> None:
        self.failures = Counter[_Failure]()


class HostFindings:
    def __init__(self, callers: Callers, allocations: Allocations, wording: Wording) -> None:
        self._callers, self._allocations, self._wording = callers, allocations, wording
        self._found: dict[object, Finding | None] = {}
        self._failures = Counter[_Failure]()
        self._details: dict[_Failure, str] = {}
        self._unread = _Unread()
        self.faults: set[Fault] = set()
        self.old_faults: list[Fault | None] = []  # that devices had before checking began

    def __len__(self) -> int:
        return len(self._found) + len(self._failures)

    def findings(self) -> list[Finding]:
        ignored = (self._if_ignored(failure, count) for failure, count in list(self._failures.items()) if count > 0)
        return [finding for finding in (*self._found.values(), *ignored) if finding]

    def _add(self, cause: object, describe: Callable[[], Finding | None]) -> None:
        if known := self._found.get(cause):
            known["count"] += 1
        elif cause not in self._found and len(self._found) < _MOST_CAUSES:
            self._found[cause] = describe()

    # Failed calls

    def failed(self, function: str, error: CudaError) -> None:
        caller = self._callers.current()
        if isinstance(error, PointerError):  # a bug whether or not the program notices
            describe = self._bad_free if error.role == "freed" else self._bad_copy
            self._add((caller, function), lambda: describe(caller, function, error))
            return
        failure = _Failure(caller, function, error.name)
        self._details.setdefault(failure, error.detail)
        self._failures[failure] += 1
        self._unread.failures[failure] += 1

    def error_read(self) -> None:
        self._failures.subtract(self._unread.failures)
        self._unread.failures.clear()

    def _if_ignored(self, failure: _Failure, count: int) -> Finding | None:
        where, frames = self._callers.locate(failure.caller), self._callers.frames(failure.caller)
        detail = f": {self._details[failure]}" if self._details[failure] else ""
        if any("__device_stub_" in frame.function for frame in frames) or "<<<" in where.place["source"]:
            what, fix = "A launch", "Call cudaGetLastError() after each launch: a later synchronisation does not say."
        elif discards_result(where.place, failure.function):
            what, fix = (
                f"A call to {failure.function}",
                "Check the status that every CUDA call returns, with a macro for instance.",
            )
        else:
            return None
        message = f"{what} failed with {failure.error}, and the program did not notice{detail}."
        return new_finding("api-error", where, message, fix, count)

    def _thing_near(self, address: int) -> Thing | None:
        region = self._allocations.region_near(address)
        return self._wording.region(region, arena().host_address(address)) if region else None

    def _bad_free(self, caller: int, function: str, error: PointerError) -> Finding:
        region, thing = self._allocations.region_near(error.address), self._thing_near(error.address)
        fix = "Free exactly the pointer that was allocated, once, and set it to null afterwards."
        if thing is None:
            message = f"The pointer given to {function}, {error.address:#x}, is not one that CUDA allocated."
        elif region.freed_at:
            message = f"{thing.phrase} is freed a second time."
        elif offset := arena().host_address(error.address) - region.start:
            message = f"The pointer given to {function} is {counted(offset, 'byte')} into {thing.phrase}."
        else:
            maker = self._allocations.makers[region.description]
            message = f"{thing.phrase} cannot be freed by {function}."
            fix = "Free only what the program allocated." if maker.purpose else f"Free it with {_FREED_BY[maker.kind]}."
        finding = new_finding("invalid-free", self._callers.locate(caller), message, fix)
        return thing.attach_to(finding) if thing else finding

    def _bad_copy(self, caller: int, function: str, error: PointerError) -> Finding:
        region, thing = self._allocations.region_near(error.address), self._thing_near(error.address)
        side, where = f"The {error.role} of {function}", self._callers.locate(caller)
        if thing and region.freed_at:
            message, fix = f"{side} is {thing.phrase}, which was freed.", "Free memory only after its last use."
            return thing.attach_to(new_finding("use-after-free", where, message, fix))
        fix = "Check that the allocation and the copy are both sized in bytes, and allow for any offset."
        if thing:
            message = f"{side}, of {counted(error.size, 'byte')}, {thing.position(error.size)}."
            return thing.attach_to(new_finding("out-of-bounds", where, message, fix))
        if arena().holds(error.address):
            return new_finding("out-of-bounds", where, f"{side} is outside every allocation.", fix)
        why = "is a null pointer" if error.address < NULL_PAGE else error.detail.removeprefix(f"the {error.role} ")
        fix = "Check the order of the arguments, destination first, and the direction of the copy."
        return new_finding("invalid-pointer", where, f"{side} {why}.", fix)

    # The host's own accesses

    def touched(self, touch: Touch, caller: int) -> None:
        """Device memory, or memory that is freed."""
        self._add(caller, lambda: self._bad_touch(touch, caller))

    def _bad_touch(self, touch: Touch, caller: int) -> Finding | None:
        where, thing = self._callers.locate(caller), self._thing_near(touch.address)
        verb, phrase = "writes to" if touch.is_write else "reads", thing.phrase if thing else "device memory"
        if not touch.is_fatal:
            if not where.place["file"]:
                return None  # it was our own code, reading whole vectors
            message, fix = f"The host {verb} {phrase} after it was freed.", "Free memory only after its last use."
            finding = new_finding("use-after-free", where, message, fix)
        elif _HOST_FREE.search(where.place["source"]):
            message = "A device pointer is given to the host's free or delete."
            finding = new_finding("invalid-free", where, message, "Free it with cudaFree.")
        else:
            fix = "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."
            finding = new_finding(
                "invalid-pointer", where, f"The host {verb} {phrase} through its device pointer.", fix
            )
        return thing.attach_to(finding) if thing else finding

    # Kernels that stopped

    def note_fault(self, fault: Fault | None, programs: dict[int, CheckedProgram]) -> None:
        """A failed assertion or a trap is no finding, but the program's own report."""
        if fault is None or fault in self.faults or any(fault is old for old in self.old_faults):
            return
        self.faults.add(fault)
        if fault.kind not in _FAULTS:
            return
        message, fix = f"The thread {fault.deed}.", "On a GPU this ends the kernel and the context."
        if fault.kind == FaultKind.DEADLOCK:
            fix = "Release a lock on every path, and wait only for blocks that are sure to be running."
        self._add(fault, lambda: _of_fault(_FAULTS[fault.kind], fault, message, fix))
        if fault.kind == FaultKind.DEADLOCK and any(
            _is_at_warp_function(fault, program) for program in programs.values()
        ):
            message = "The mask of a warp-level function names lanes that never call it."
            fix = "Name only the lanes that get here; __ballot_sync before the branch makes such a mask."
            self._add((fault, "mask"), lambda: _of_fault("warp-mask", fault, message, fix))

    # Leaks

    def frees_any(self) -> bool:
        """A library's freeing of its own temporaries says nothing of the program's habits."""
        frames = (self._callers.frames(maker.caller) for maker in list(self._allocations.freed_makers))
        return any(not any("thrust::" in frame.function for frame in stack) for stack in frames)

    def leaks(self, which: Leaks) -> list[Finding]:
        held: dict[Maker, list[Tracked]] = defaultdict(list)
        for tracked in list(self._allocations.live.values()):
            if not tracked.maker.purpose and tracked.maker.caller and tracked.maker.kind is not MemoryKind.REGISTERED:
                held[tracked.maker].append(tracked)
        if which == "auto":  # Python's clients leave freeing to the garbage collector, which may not run at exit.
            held = {maker: group for maker, group in held.items() if not self._callers.is_python(maker.caller)}
        if not held or which == "none" or (which == "auto" and not self.frees_any()):
            return []
        return [self._leak(maker, group) for maker, group in held.items()]

    def _leak(self, maker: Maker, group: list[Tracked]) -> Finding:
        size = sum(tracked.allocation.size for tracked in group)
        if len(group) == 1:
            message = f"An allocation of {counted(size, 'byte')} is never freed."
        else:
            message = f"{len(group):,} allocations, {size:,} bytes in all, are never freed."
        fix = f"Call {_FREED_BY[maker.kind]} before the pointer is overwritten or goes out of scope."
        finding = new_finding("leak", self._callers.locate(maker.caller), message, fix, len(group))
        space = "global" if maker.kind is MemoryKind.DEVICE else maker.kind.value
        finding["subject"] = Subject(name="", space=space, size=group[0].allocation.size, offset=None)
        return finding


def discards_result(place: Place, function: str) -> bool:
    """Whether the call on this line is a statement of its own, with no `(void)` to say that it is meant."""
    file, line, text = place["file"], place["line"], _COMMENT.sub("", place["source"])
    calls = list(_CALL.finditer(text))
    if not file or not line or not calls:
        return False
    earlier = [_COMMENT.sub("", source_line(file, number)) for number in range(max(line - _LINES_BACK, 1), line)]

    def stands_alone(call: re.Match[str]) -> bool:
        is_wrapper = _CALL.match(text[call.end() :].lstrip())  # as in cudaCheck(cudaMalloc(...))
        return bool(_STATEMENT_START.search(" ".join([*earlier, text[: call.start()]]).strip())) and not is_wrapper

    return all(map(stands_alone, [call for call in calls if function in call[0]] or calls))


def _of_fault(kind: Kind, fault: Fault, message: str, fix: str) -> Finding:
    finding = new_finding(kind, locate(fault.source, fault.kernel), message, fix)
    finding["kernel"] = readable(fault.kernel) or None
    finding["block"], finding["thread"] = (index and list(index) for index in (fault.block, fault.thread))
    return finding


def _is_at_warp_function(fault: Fault, program: CheckedProgram) -> bool:
    sites = range(len(program.manners) if program.entry == fault.kernel and fault.source else 0)
    return any(program.site_name(site) == WARP_FUNCTION and program.source(site) == fault.source for site in sites)
