"""Telling the user why a kernel stopped."""

from __future__ import annotations

from dataclasses import dataclass

from warpglass.abi.constants import (
    MBARRIER_COUNT_BITS,
    MOST_CLUSTER_BLOCKS,
    NO_SITE,
    RANK_SHIFT,
    BulkMistake,
    FaultKind,
)
from warpglass.abi.structs import FaultRecord
from warpglass.abi.texture import Descriptor
from warpglass.debuginfo.names import brief
from warpglass.debuginfo.ownership import user_line
from warpglass.errors import WarpglassError
from warpglass.machine.launch.config import Dim3
from warpglass.machine.launch.programs import program_numbered
from warpglass.machine.memory.address_space import TEXTURE_DESCRIPTOR, address_space, explain_no_access
from warpglass.machine.memory.arena import arena
from warpglass.platform.host_memory import limit_note
from warpglass.ptx import ir

_NULL_PAGE = 1 << 16

# CUDA's error, and what the thread did.
_KINDS = {
    FaultKind.ILLEGAL_ADDRESS: ("cudaErrorIllegalAddress", "{access} {address:#x}, {why}"),
    FaultKind.MISALIGNED: ("cudaErrorMisalignedAddress", "{access} {address:#x}, which is not a multiple of {size}"),
    FaultKind.SHARED_RANGE: (
        "cudaErrorIllegalAddress",
        "{access} {address:#x}, outside its block's shared memory; "
        "check the index, and for an extern array the bytes given in <<<grid, block, bytes>>>{why}",
    ),
    FaultKind.LOCAL_RANGE: ("cudaErrorIllegalAddress", "{access} {address:#x}, outside its local memory"),
    FaultKind.ADDRESS_SPACE: ("cudaErrorInvalidAddressSpace", "used an atomic on local memory, at {address:#x}"),
    FaultKind.TRAP: ("cudaErrorLaunchFailure", "executed a trap"),
    FaultKind.ASSERTION: ("cudaErrorAssert", "failed an assertion"),
    FaultKind.STACK_OVERFLOW: ("cudaErrorIllegalAddress", "overflowed its stack; cudaLimitStackSize sets its size"),
    FaultKind.INVALID_CALL: ("cudaErrorInvalidPc", "called {address:#x}, which is not a device function of that type"),
    FaultKind.INVALID_BARRIER: (
        "cudaErrorIllegalInstruction",
        "used a barrier past 15, or a count that is not whole warps",
    ),
    FaultKind.INVALID_FREE: ("cudaErrorLaunchFailure", "freed {address:#x}, which device malloc did not give it"),
    FaultKind.INVALID_TEXTURE: ("cudaErrorIllegalAddress", "used {address:#x}, {why}"),
    FaultKind.SURFACE_RANGE: ("cudaErrorIllegalAddress", "used coordinates outside a surface"),
    FaultKind.SURFACE_ALIGNMENT: (
        "cudaErrorMisalignedAddress",
        "used {address} as a surface's x, which counts bytes and must be a multiple of the access's size",
    ),
    FaultKind.ANISOTROPY: (
        "cudaErrorNotSupported",
        "sampled by gradients with maxAnisotropy above 1, and anisotropic filtering is not supported",
    ),
    FaultKind.INVALID_BULK_COPY: ("cudaErrorIllegalInstruction", "issued a bulk copy {why}"),
    FaultKind.DEADLOCK: (
        "cudaErrorLaunchTimeout",
        "is deadlocked: {why}",
    ),
    FaultKind.INTERRUPTED: ("cudaErrorLaunchTimeout", "was still running when it was stopped"),
    FaultKind.OUT_OF_MEMORY: ("cudaErrorMemoryAllocation", "needs more local memory than the host has{why}"),
    FaultKind.FORKED: ("cudaErrorInitializationError", "was running when the process forked, and is lost to the child"),
    FaultKind.CHILD_LAUNCH: ("cudaErrorLaunchFailure", "made a launch that failed: {why}"),
}
_BULK_MISTAKES = {
    BulkMistake.SIZE: "whose size is not a multiple of 16 bytes",
    BulkMistake.MAP_SPACE: "with a tensor map in local or shared memory; make the parameter `const __grid_constant__`",
    BulkMistake.MAP_CONTENTS: "with a tensor map that is not one: cuTensorMapEncodeTiled did not make it, or failed",
    BulkMistake.MAP_KIND: "whose dimensions or mode, tiled or im2col, are not those of its tensor map",
    BulkMistake.BOX_SIZE: "whose box is larger than shared memory",
    BulkMistake.FIRST_COORDINATE: "whose first coordinate, in bytes, is not a multiple of 16",
    BulkMistake.NEGATIVE_STORE: "that stores at a negative coordinate",
    BulkMistake.SHARED_ALIGNMENT: "whose box in shared memory does not start at a multiple of 128 bytes",
    BulkMistake.REDUCTION_TYPE: "that reduces by an operation which its tensor map's type does not have",
    BulkMistake.MULTICAST_MASK: "whose multicast mask names a block that the cluster does not have",
}


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    error: str  # CUDA's name for it
    message: str
    kernel: str = ""  # the PTX entry's name
    block: Dim3 | None = None
    thread: Dim3 | None = None
    address: int = 0
    source: ir.SourceLine | None = None  # innermost
    action: str = ""  # the end of the message, such as "executed a trap"
    awaits_mbarrier: bool = False


def describe(record: FaultRecord, child_error: WarpglassError | None = None) -> Fault:
    """A fault in the user's terms. `child_error` is why a launch from the device was refused."""
    kind, program = FaultKind(record.kind), program_numbered(record.program)
    error, template = _KINDS[kind]
    access = (
        f"{'wrote' if record.is_store else 'read'} {record.access_bytes} bytes at" if record.access_bytes else "used"
    )
    why = str(child_error) if kind == FaultKind.CHILD_LAUNCH else _explain(record)
    action = template.format(access=access, address=record.address, size=record.access_bytes, why=why)
    if program is None:
        return Fault(kind, error, f"a kernel {action}", action=action)
    kernel = f"kernel {brief(program.kernel)}"
    if record.site == NO_SITE:
        return Fault(kind, error, f"{kernel} {action}", program.kernel, action=action)
    width, height, _ = program.block
    thread = (record.thread % width, record.thread // width % height, record.thread // (width * height))
    block = (record.block[0], record.block[1], record.block[2])
    ptx_line, source = program.description.place(record.site)
    place = f"{line.file}:{line.line}" if (line := user_line(source)) else f"PTX line {ptx_line}"
    who = f"thread {_triple(thread)} of block {_triple(block)}"
    message = f"{place}: in {kernel}, {who} {action}"
    return Fault(
        kind, error, message, program.kernel, block, thread, record.address, source, action, bool(record.mbarrier)
    )


def _triple(index: Dim3) -> str:
    return f"({index[0]},{index[1]},{index[2]})"


def _explain(record: FaultRecord) -> str:
    if record.kind == FaultKind.OUT_OF_MEMORY:
        return limit_note()
    if record.kind == FaultKind.DEADLOCK:
        return _explain_deadlock(record)
    if record.kind == FaultKind.INVALID_BULK_COPY:
        return _BULK_MISTAKES[BulkMistake(record.address)]
    if record.kind == FaultKind.SHARED_RANGE:
        rank = record.address % 2**32 >> RANK_SHIFT
        return f"; in a cluster, this address is in the block of rank {rank}" if 0 < rank < MOST_CLUSTER_BLOCKS else ""
    if record.kind == FaultKind.INVALID_TEXTURE:
        return _explain_texture(record.address)
    if record.address < _NULL_PAGE or record.address >= 2**64 - _NULL_PAGE:
        return "through a null pointer"
    if allocation := address_space().find(record.address):
        return f"which is {explain_no_access(allocation)}"
    if arena().holds(record.address) or arena().holds(record.address + 2**32):
        return "outside every allocation"
    return "which is not device memory; is it a host pointer, or an index far out of range?"


def _explain_deadlock(record: FaultRecord) -> str:
    if not record.mbarrier:
        waiting = record.blocks_not_started
        more = (
            f"; {waiting:,} more block{'s' * (waiting > 1)} cannot start until a resident one ends" if waiting else ""
        )
        return f"it loops for ever, or waits for something that no thread can still do{more}"
    modulus = 1 << MBARRIER_COUNT_BITS
    pending, expected, outstanding = (record.mbarrier // modulus**field % modulus for field in range(3))
    outstanding -= modulus * (outstanding >= modulus // 2)
    counts = [f"expects {expected} arrival{'s' * (expected != 1)} and has had {(expected - pending) % modulus}"]
    if outstanding:
        total = max(record.expected_bytes, outstanding)
        counts = counts * bool(pending) + [f"expects {total} bytes and has had {total - outstanding}"]
    return f"it waits on an mbarrier whose phase {', and '.join(counts)}"


def _explain_texture(handle: int) -> str:
    allocation = address_space().find(handle)
    if allocation and allocation.purpose == TEXTURE_DESCRIPTOR and allocation.address == handle:
        descriptor = Descriptor.from_address(allocation.host_address)
        if not descriptor.seal and (texels := address_space().find(descriptor.address)):
            return f"whose texels are {explain_no_access(texels)}"
    return "which is not a texture or surface of that kind"
