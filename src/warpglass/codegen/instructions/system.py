"""Traps, and the instructions through which the compiler's own code reaches the scheduler."""

from warpglass.abi.constants import FaultKind
from warpglass.abi.structs import Block
from warpglass.codegen.operation import Operation
from warpglass.codegen.registry import instruction
from warpglass.codegen.site import read_field
from warpglass.codegen.values import U32, U64, WARP, concatenate

NATIVE_FUNCTIONS = ("vprintf", "assertfail", "malloc", "free", "launch_device", "children_done", "error_text")


@instruction("trap", "brkpt", result="none")
def trap(op: Operation) -> None:
    op.site.fault(FaultKind.TRAP)


@instruction("pmevent", result="none")
def pmevent(op: Operation) -> None:
    """It only counts, for a hardware profiler."""
    op.flag("mask")


@instruction("native", result="varying", effects=True)
def native(op: Operation) -> None:
    """The function takes a row of 32 values for each source, and leaves its result in the first."""
    rows = op.code.spill("rows", concatenate([value.splat() for value in op.sources(U64)]))
    op.site.call(f"wg_{op.choice(*NATIVE_FUNCTIONS)}", rows)
    op.write(rows.load(U64, WARP))


@instruction("fault.call", result="none")
def invalid_call(op: Operation) -> None:
    site = op.site
    site.fault(FaultKind.INVALID_CALL, op.source(0, U64).lane(site.first_lane))


@instruction("fault.cluster", result="none")
def cluster_barrier(op: Operation) -> None:
    op.site.fault(FaultKind.CLUSTER_BARRIER)


@instruction("fault.stack", result="none")
def check_stack(op: Operation) -> None:
    """Whether so many more bytes fit above the stack pointer."""
    room = read_field(op.site.block, Block, "local_limit") - op.source(0, U32)
    op.site.fault_if(op.source(1, U64) > room.to(U64), FaultKind.STACK_OVERFLOW)
