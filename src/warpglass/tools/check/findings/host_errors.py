"""Findings that need no detector: the host's bad pointers, and kernels that the machine stopped."""

from __future__ import annotations

import re
from collections.abc import Callable

from warpglass.abi.constants import FaultKind
from warpglass.debuginfo.names import readable
from warpglass.errors import BadIndexError, CudaError, PointerError, is_unset
from warpglass.machine.faults import Fault
from warpglass.machine.memory.arena import arena
from warpglass.tools.check.findings import asynchrony
from warpglass.tools.check.findings.leaks import FREED_BY
from warpglass.tools.check.findings.locations import Callers, Location
from warpglass.tools.check.findings.programs import CheckedProgram, locate
from warpglass.tools.check.findings.subjects import Subjects, counted
from warpglass.tools.check.findings.wording import NULL_PAGE, UNSET_POINTER_FIX, new_finding
from warpglass.tools.check.host.allocations import Allocations
from warpglass.tools.check.host.library_calls import Mistake
from warpglass.tools.check.host.page_watch import HostAccess
from warpglass.tools.check.schema import Finding, Kind

_MOST_CAUSES = 1000
_CALL_FIX = (
    "An object with virtual functions that the host built has the host's vtable: construct it in a kernel. "
    "Likewise, take a function's address in device code."
)
_HOST_FREE = re.compile(r"\bfree\s*\(|\bdelete\b")
_OWN_ABORT = re.compile(r"assert|abort|throw", re.IGNORECASE)
_FAULTS: dict[FaultKind, Kind] = {
    FaultKind.ILLEGAL_ADDRESS: "invalid-pointer",
    FaultKind.INVALID_CALL: "invalid-pointer",
    FaultKind.INVALID_TEXTURE: "invalid-pointer",
    FaultKind.ADDRESS_SPACE: "invalid-pointer",
    FaultKind.MISALIGNED: "misaligned",
    FaultKind.SURFACE_ALIGNMENT: "misaligned",
    FaultKind.SHARED_RANGE: "out-of-bounds",
    FaultKind.LOCAL_RANGE: "out-of-bounds",
    FaultKind.SURFACE_RANGE: "out-of-bounds",
    FaultKind.STACK_OVERFLOW: "out-of-bounds",
    FaultKind.INVALID_FREE: "invalid-free",
    FaultKind.CHILD_LAUNCH: "api-error",
    FaultKind.INVALID_BULK_COPY: "api-error",
    FaultKind.DEADLOCK: "deadlock",
}


class HostFindings:
    def __init__(self, callers: Callers, allocations: Allocations, subjects: Subjects) -> None:
        self._callers, self._allocations, self._subjects = callers, allocations, subjects
        self._found: dict[object, Finding | None] = {}
        self._unset_reads: dict[object, int] = {}  # the causes that are library calls', and their callers
        self._unset_loads: set[object] = set()  # the causes that are the host's own loads
        self.faults: set[Fault] = set()
        self.old_faults: list[Fault | None] = []  # that devices had before checking began

    def __len__(self) -> int:
        return len(self._found)

    def findings(self, racing_callers: set[int], *, has_lost_work: bool) -> list[Finding]:
        """A call that races with a write may find its operand unset, but the race is the cause.

        So is a launch that failed, or a kernel's faulty access, if the host then finds its results unset.
        """
        consequences = {cause for cause, caller in list(self._unset_reads.items()) if caller in racing_callers}
        consequences |= self._unset_loads if has_lost_work or self.faults else set()
        return [finding for cause, finding in list(self._found.items()) if finding and cause not in consequences]

    def add(self, cause: object, describe: Callable[[], Finding | None], *, is_unset_load: bool = False) -> None:
        """Count a cause, which is described the first time."""
        if is_unset_load:
            self._unset_loads.add(cause)
        if known := self._found.get(cause):
            known["count"] += 1
        elif cause not in self._found and len(self._found) < _MOST_CAUSES:
            self._found[cause] = describe()

    # Pointers that a call refused

    def refused(self, function: str, error: PointerError) -> None:
        """A call refused a pointer, which is a bug whether or not the program notices."""
        caller, describe = self._callers.current(), self._bad_free if error.role == "freed" else self._bad_copy
        describe = self._wild_pointer if error.role == "argument" or is_unset(error.address) else describe
        self.add((caller, function), lambda: describe(caller, function, error))

    def _wild_pointer(self, caller: int, function: str, error: PointerError) -> Finding:
        why = "was never set" if is_unset(error.address) else "points nowhere"
        message, fix = f"A pointer that is given to {function} {why}.", UNSET_POINTER_FIX
        if error.role == "argument":
            fix = "Pass the address of a variable, as in cudaMalloc(&pointer, bytes)."
        kind: Kind = "invalid-free" if error.role == "freed" else "invalid-pointer"
        return new_finding(kind, self._callers.locate(caller), message, fix)

    def _bad_free(self, caller: int, function: str, error: PointerError) -> Finding:
        region, target = self._allocations.region_near(error.address), self._subjects.near(error.address)
        fix = "Free exactly the pointer that was allocated, once, and set it to null afterwards."
        if target is None:
            message = f"The pointer given to {function}, {error.address:#x}, is not one that CUDA allocated."
        elif region.freed_at:
            message = f"{target.phrase} is freed a second time."
        elif offset := arena().host_address(error.address) - region.start:
            message = f"The pointer given to {function} is {counted(offset, 'byte')} into {target.phrase}."
        else:
            site = self._allocations.sites[region.description]
            message = f"{target.phrase} cannot be freed by {function}."
            fix = "Free only what the program allocated." if site.purpose else f"Free it with {FREED_BY[site.kind]}."
        finding = new_finding("invalid-free", self._callers.locate(caller), message, fix)
        return target.attach_to(finding) if target else finding

    def _bad_copy(self, caller: int, function: str, error: PointerError) -> Finding:
        region, target = self._allocations.region_near(error.address), self._subjects.near(error.address)
        side, where = f"The {error.role} of {function}", self._callers.locate(caller)
        if target and region.freed_at:
            message, fix = f"{side} is {target.phrase}, which was freed.", "Free memory only after its last use."
            return target.attach_to(new_finding("use-after-free", where, message, fix))
        fix = "Check that the allocation and the copy are both sized in bytes, and allow for any offset."
        if target:
            message = f"{side}, of {counted(error.size, 'byte')}, {target.position(error.size)}."
            return target.attach_to(new_finding("out-of-bounds", where, message, fix))
        if arena().holds(error.address):
            return new_finding("out-of-bounds", where, f"{side} is outside every allocation.", fix)
        why = (
            "is a null pointer"
            if error.address < NULL_PAGE
            else re.sub(rf"^the {error.role} (0x\w+ )?", "", error.detail)
        )
        fix = (
            "Check the order of the arguments, destination first, and the direction of the copy. "
            "A __device__ or __constant__ variable needs cudaMemcpyToSymbol or cudaMemcpyFromSymbol."
        )
        return new_finding("invalid-pointer", where, f"{side} {why}.", fix)

    # Library calls

    def misused(self, caller: int, function: str, mistake: Mistake) -> None:
        """A library call was given an operand that is out of reach, or has unset bytes."""
        cause = (caller, function, mistake.kind, mistake.operand)
        if mistake.kind == "unset":
            self._unset_reads[cause] = caller
        self.add(cause, lambda: self._bad_operand(self._callers.locate(caller), function, mistake))

    def rejected(self, caller: int, function: str, error: CudaError) -> None:
        """A library found fault with what an operand holds, which a GPU's would have used as it is."""
        kind, fix = "api-error", "NVIDIA's library does not test this, so its results would be undefined."
        if isinstance(error, BadIndexError):
            kind, fix = "out-of-bounds", "Check the indices and offsets against the sizes, index base and index type."
        elif error.name == "cudaErrorIllegalAddress":
            kind, fix = "invalid-pointer", "Pass memory that the handle's device can reach."
        message = f"In {function}, {error.detail}."
        self.add((caller, function, kind), lambda: new_finding(kind, self._callers.locate(caller), message, fix))

    def _bad_operand(self, where: Location, function: str, mistake: Mistake) -> Finding:
        region, target = self._allocations.region_near(mistake.address), self._subjects.near(mistake.address)
        operand = f"In {function}, {mistake.operand}"
        fix = "Check the dimensions, leading dimensions and strides against the allocation, whose size is in bytes."
        if not target and arena().holds(mistake.address):
            return new_finding("out-of-bounds", where, f"{operand} starts outside every allocation.", fix)
        if not target:
            why = "is a null pointer" if abs(mistake.address) < NULL_PAGE else "is not in device memory"
            fix = "Pass memory from cudaMalloc. A scalar is on the host or the device as the pointer mode says."
            return new_finding("invalid-pointer", where, f"{operand} {why}.", fix)
        if mistake.kind == "unset":
            offset = mistake.address - region.start
            message = f"{operand} is read before anything has set it, from byte {offset:,} of {target.phrase}."
            fix = "Set every element of an input first. An output that the call adds to, as with beta, is an input too."
            return target.attach_to(new_finding("uninitialized", where, message, fix))
        if region.freed_at:
            message, fix = f"{operand} is in {target.phrase}, which was freed.", "Free memory only after its last use."
            return target.attach_to(new_finding("use-after-free", where, message, fix))
        message = f"{operand}, which spans {counted(mistake.size, 'byte')}, {target.position(mistake.size)}."
        return target.attach_to(new_finding("out-of-bounds", where, message, fix))

    # The host's own accesses

    def accessed(self, access: HostAccess, caller: int) -> None:
        """The host accessed device memory or freed memory, or it aborted."""
        self.add(caller, lambda: self._bad_access(access, self._callers.locate(caller)))

    def _bad_access(self, access: HostAccess, where: Location) -> Finding | None:
        if not access.address:
            return self._abort_in_free(where)
        target = self._subjects.near(access.address)
        verb, phrase = "writes to" if access.is_write else "reads", target.phrase if target else "device memory"
        if _HOST_FREE.search(where.place["source"]) and access.is_fatal:
            message = "A device pointer is given to the host's free or delete."
            return new_finding("invalid-free", where, message, "Free it with cudaFree.")
        if access.is_fatal:
            message = f"The host {verb} {phrase} through its device pointer."
            fix = "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."
            finding = new_finding("invalid-pointer", where, message, fix)
        elif where.place["file"]:
            message, fix = f"The host {verb} {phrase} after it was freed.", "Free memory only after its last use."
            finding = new_finding("use-after-free", where, message, fix)
        else:
            return None  # it was our own code, reading whole vectors
        return target.attach_to(finding) if target else finding

    def _abort_in_free(self, where: Location) -> Finding | None:
        source = where.place["source"]
        if not self._allocations.host_visible or not _HOST_FREE.search(source) or _OWN_ABORT.search(source):
            return None
        fix = "Free pinned memory with cudaFreeHost, and managed memory with cudaFree."
        return new_finding(
            "invalid-free", where, "The host's free or delete rejects the pointer that it is given.", fix
        )

    # Kernels that stopped

    def note_fault(self, fault: Fault | None, programs: dict[int, CheckedProgram]) -> None:
        if fault is None or fault in self.faults or any(fault is old for old in self.old_faults):
            return
        self.faults.add(fault)
        if (kind := kind_of(fault)) is None:
            return
        message, fix = f"The thread {fault.action}.", "On a GPU this ends the kernel and the context."
        if fault.awaits_mbarrier:
            fix = asynchrony.DEADLOCK_FIX if "byte" in fault.action else asynchrony.ARRIVALS_FIX
        elif fault.kind == FaultKind.DEADLOCK:
            fix = (
                "Release the lock or set the flag on every path, and wait only for blocks that are sure to be running."
            )
        elif fault.kind == FaultKind.INVALID_CALL:
            fix = _CALL_FIX
        elif fault.kind in (FaultKind.SURFACE_RANGE, FaultKind.SURFACE_ALIGNMENT):
            fix = "Give x in bytes, as column * sizeof(element), and test each coordinate against the array's extent."
        elif fault.kind == FaultKind.TRAP:
            message = "The whole grid synchronises, but the launch was not cooperative."
            fix = "Launch the kernel with cudaLaunchCooperativeKernel."
        self.add(fault, lambda: _of_fault(kind, fault, message, fix))
        running = (program for program in list(programs.values()) if program.entry == fault.kernel)
        if kind == "deadlock" and any(program.has_warp_function_at(fault.source) for program in running):
            message = "The mask of a warp-level function names lanes that never call it."
            fix = "Name only the lanes that get here; __ballot_sync before the branch makes such a mask."
            self.add((fault, "mask"), lambda: _of_fault("warp-mask", fault, message, fix))


def kind_of(fault: Fault) -> Kind | None:
    """A failed assertion or a trap is no finding, but the program's own report."""
    if fault.kind == FaultKind.TRAP and fault.source and fault.source.file.endswith("/cooperative_groups.h"):
        return "api-error"  # it traps only for a grid that cannot synchronise
    return _FAULTS.get(fault.kind)


def is_programs_own(fault: Fault) -> bool:
    return fault.kind in (FaultKind.ASSERTION, FaultKind.TRAP) and not kind_of(fault)


def _of_fault(kind: Kind, fault: Fault, message: str, fix: str) -> Finding:
    finding = new_finding(kind, locate(fault.source, fault.kernel), message, fix)
    finding["kernel"] = readable(fault.kernel) or None
    finding["block"], finding["thread"] = (index and list(index) for index in (fault.block, fault.thread))
    return finding
