"""Turning what the detector saw into findings that a learner can act on."""

from __future__ import annotations

from warpglass.abi.constants import WARP_SIZE
from warpglass.debuginfo.names import is_from_numba
from warpglass.debuginfo.ownership import is_library_file
from warpglass.errors import is_unset
from warpglass.tools.check.algorithms import is_algorithm_file, is_in_algorithm
from warpglass.tools.check.checks import all_checks
from warpglass.tools.check.detector import records as r
from warpglass.tools.check.detector.races import is_initialisation
from warpglass.tools.check.findings import asynchrony
from warpglass.tools.check.findings.locations import NOWHERE, Callers, Location, related
from warpglass.tools.check.findings.numba_words import in_numba
from warpglass.tools.check.findings.programs import CheckedProgram, unflatten
from warpglass.tools.check.findings.subjects import Subjects, counted
from warpglass.tools.check.host.library_calls import name_in
from warpglass.tools.check.schema import Finding, Kind, Related

NULL_PAGE = 1 << 16
UNSET_POINTER_FIX = "Allocate its memory first, with cudaMalloc on the device or malloc on the host."

_SCRATCH_FIX = (
    "Put __syncthreads() before a TempStorage is used again, give each warp-wide algorithm its own, and declare a "
    "block-wide one with the launch's own size in x, y and z."
)
_LOCK_FIX = (
    "Make both accesses while holding the lock, with __threadfence() right after taking it and just before releasing "
    "it: atomics alone do not order the data."
)
_BLOCKS_FIX = "Blocks run in any order, whatever __syncthreads() they call: do the later step in a second launch"
_BOUNDS_FIX = "Compare the index with the number of elements, using <, and check that sizes are given in bytes."
_MASK_FIX = "Give the load or store a mask, such as mask=offsets < n, and check the strides."
_DYNAMIC_FIX = "Give the launch enough dynamic shared memory: the third value in <<< >>> is in bytes, not elements."
_SET_FIXES = {
    "shared": "Shared memory starts with old contents: write every element that is read, then call __syncthreads().",
    "global": "Set the memory first, with cudaMemset, a copy or a kernel that covers every element that is read.",
    "managed": "cudaMallocManaged does not clear its memory: set it first, on the host or with cudaMemset.",
}
_COPY_FIX = "Write every element that is read. If cp.async does, put cp.async.wait_group before the barrier."
_REASONS = {
    r.NO_FENCE_AFTER_LOCK: (
        "a thread that took the lock with no fence after it",
        "Put __threadfence() right after taking the lock, on every path; __threadfence_block() is for one block.",
    ),
    r.NO_FENCE_BEFORE_UNLOCK: (
        "another holder of the lock, whenever that comes later",
        "Put __threadfence() just before releasing the lock, on every path; __threadfence_block() is for one block.",
    ),
    r.OUTSIDE_LOCK: (
        "another thread, which only happened to take the lock first",
        "Make both accesses while holding the lock.",
    ),
    r.AFTER_CHILD_LAUNCH: (
        "the parent kernel, which is not ordered before the launch",
        "A child may start at once: finish with the data, and call __syncthreads(), before launching it. "
        "Or launch it into cudaStreamTailLaunch.",
    ),
    r.BEFORE_DEPENDENCY: (
        "the kernel before it, which a programmatic dependent launch does not wait for",
        "Call cudaGridDependencySynchronize() before touching what the earlier kernel uses.",
    ),
}


def new_finding(kind: Kind, where: Location, message: str, fix: str, count: int = 1) -> Finding:
    return Finding(
        kind=kind, message=message[0].upper() + message[1:], **where.place, fix=fix, kernel=None, block=None,
        thread=None, count=count, subject=None, calls=where.calls, related=[],
    )  # fmt: skip


def _action(flags: int) -> str:
    if flags & (r.TEXEL | r.FREES):
        return "texture fetch" if flags & r.TEXEL else "free"
    if asynchrony.is_on_mbarrier(flags):
        return "mbarrier.init" if is_initialisation(flags) else "mbarrier operation"
    return "atomic operation" if flags & r.ATOMIC else "write" if flags & r.WRITES else "read"


def _a(noun: str) -> str:
    return f"{'an' if noun.startswith(('a', 'e', 'i', 'o', 'u', 'mbarrier')) else 'a'} {noun}"


class Wording:
    def __init__(self, programs: dict[int, CheckedProgram], callers: Callers, subjects: Subjects) -> None:
        self._programs, self._callers, self._subjects = programs, callers, subjects

    def finding(self, problem: r.Problem) -> Finding:
        describe = {
            r.RACE: self._race,
            r.UNINITIALIZED: self._uninitialized,
            r.ABSENT_LANE: self._absent_lane,
            r.INVALID_FREE: self._invalid_free,
            r.HEAP_LEAK: self._heap_leak,
            r.NO_PROXY_FENCE: self._no_proxy_fence,
            r.NO_PRODUCT_FENCE: self._no_product_fence,
            r.PRODUCT_IN_FLIGHT: self._product_in_flight,
            r.BLOCK_EXITED: self._block_exited,
            r.LEAVES_ROW: self._leaves_row,
            r.UNSET_INPUT: self._unset_input,
            r.PRIVATE_SCRATCH: self._private_scratch,
            r.MISALIGNED_MATRIX: self._misaligned_matrix,
        }.get(problem.kind, self._declared if problem.kind in all_checks() else self._bad_access)
        finding = describe(problem)
        if problem.agent.program and is_from_numba(self._programs[problem.agent.program].entry):
            finding["fix"] = in_numba(finding["fix"])
        return finding

    # Who

    def _where(self, agent: r.Agent) -> Location:
        """For a kernel that a Python package, Thrust or CUB supplies, the user's line is the one that led to it."""
        if not agent.program:
            return self._callers.locate(agent.caller)
        where = self._programs[agent.program].locate(agent.site)
        file = where.place["file"]
        if self._callers.is_python(agent.caller):
            return self._callers.locate(agent.caller) if is_library_file(file or "<none>") else where
        if file and is_algorithm_file(file) and (call := self._callers.locate(agent.caller)).place["file"]:
            return call
        return where

    def _indices(self, agent: r.Agent) -> tuple[list[int] | None, list[int] | None]:
        if not agent.program or not agent.grid_x:
            return None, None
        thread = self._programs[agent.program].thread_index(agent.thread)
        return unflatten(agent.block, agent.grid_x, agent.grid_y), thread

    def _start(self, problem: r.Problem, kind: Kind, message: str, fix: str, agent: r.Agent | None = None) -> Finding:
        agent = agent or problem.agent
        finding = new_finding(kind, self._where(agent), message, fix, problem.count)
        finding["kernel"] = self._programs[agent.program].name if agent.program else None
        finding["block"], finding["thread"] = self._indices(agent)
        return finding

    def _also(self, agent: r.Agent, note: str) -> Related:
        return related(self._where(agent).place, note, *self._indices(agent))

    def _launch(self, agent: r.Agent, note: str = "the kernel is launched here") -> list[Related]:
        place = self._callers.locate(agent.caller).place if agent.program else NOWHERE
        return [related(place, note)] if place["file"] and place != self._where(agent).place else []

    # The kinds

    def _bad_access(self, problem: r.Problem) -> Finding:
        target, address, size = self._subjects.of(problem), problem.address % 2**64, problem.agent.flags & r.SIZE_MASK
        access = _a(_action(problem.agent.flags)) + (
            "" if problem.agent.flags & r.TEXEL else f" of {counted(size, 'byte')}"
        )
        if problem.kind == r.OUT_OF_BOUNDS:
            position = target.position(size) if target.subject else f"at {address:#x} is outside every allocation"
            fix = _DYNAMIC_FIX if target.is_dynamic else _BOUNDS_FIX
            fix = _MASK_FIX if problem.agent.flags & r.IN_TILE else fix
            if rank := asynchrony.rank_beyond_cluster(problem):
                position = f"is in the shared memory of rank {rank}, and the cluster has no such block"
                fix = "Keep the rank given to map_shared_rank or mapa below cluster.num_blocks()."
            elif problem.agent.flags & r.ASYNC_PROXY:
                access, fix = f"{access} by {asynchrony.actor(problem.agent.flags)}", asynchrony.SIZE_FIX
            finding = self._start(problem, "out-of-bounds", f"{access} {position}.", fix)
        elif problem.kind == r.MISALIGNED:
            message = f"{access} is at an address that is {counted(address % size, 'byte')} past a multiple of {size}."
            fix = f"Cast a pointer to a wider type only at a multiple of its size: pad rows and fields to {size} bytes."
            finding = self._start(problem, "misaligned", message, fix)
        elif problem.kind == r.USE_AFTER_FREE:
            fix = "Free memory only after its last use, and update every copy of a pointer that is reallocated."
            finding = self._start(problem, "use-after-free", f"{access} uses {target.phrase} after it was freed.", fix)
        elif problem.kind == r.USE_AFTER_RETURN:
            message = f"{access} uses {target.phrase} after its function has returned or its block has ended."
            fix = "Keep the value itself, or declare the variable in the caller or the outer block."
            finding = self._start(problem, "use-after-free", message, fix)
        elif problem.kind == r.WRONG_SPACE:
            message = f"__ldg reads only global memory, and is given {target.phrase}."
            fix = "Read local and shared memory through the pointer itself, without __ldg."
            finding = self._start(problem, "invalid-pointer", message, fix)
        elif problem.kind == r.FOREIGN_POINTER:
            owner = "block's shared" if problem.subject.kind == r.SHARED_MEMORY else "thread's local"
            fix = (
                "Such a pointer means nothing outside its own thread or block: put the data in memory that both reach."
            )
            return self._start(
                problem, "invalid-pointer", f"{access} goes through a pointer to another {owner} memory.", fix
            )
        elif is_unset(problem.address):
            message = f"{access} goes through a pointer that was never set."
            finding = self._start(problem, "invalid-pointer", message, UNSET_POINTER_FIX)
        elif abs(problem.address) < NULL_PAGE << 8:
            fix = "Allocate the memory before the launch, and check that the allocation succeeded."
            finding = self._start(problem, "invalid-pointer", f"{access} goes through a null pointer.", fix)
        else:
            message = f"{access} is at {address:#x}, which is not device memory: it is a host pointer, or a wild one."
            fix = (
                "Pass memory from cudaMalloc, also inside structs; for a __device__ variable, use cudaGetSymbolAddress."
            )
            finding = self._start(problem, "invalid-pointer", message, fix)
        target.attach_to(finding)
        if target.is_dynamic or problem.kind in (r.USE_AFTER_FREE, r.INVALID_POINTER):
            finding["related"] += self._launch(problem.agent)
        return finding

    def _uninitialized(self, problem: r.Problem) -> Finding:
        program, target, source = self._programs[problem.agent.program], self._subjects.of(problem), problem.other.site
        name, is_load = program.site_name(source), bool(program.site_flags[source])
        what = f"a value from {target.phrase}" if target.subject else f"the variable `{name}`" if name else "a value"
        space = target.subject["space"] if target.subject else ""
        fix = _SET_FIXES.get(space, "Give it a value on every path that leads here, best where it is declared.")
        fix = _COPY_FIX if space == "shared" and program.notes["has_copies"] else fix
        fix = asynchrony.INIT_FIX if asynchrony.is_on_mbarrier(program.site_flags[source]) else fix
        finding = self._start(problem, "uninitialized", f"{what} is used before anything has set it.", fix)
        note = "declared here" if name and not is_load else "the unset value is read here"
        if (place := program.locate(source).place)["file"] or not finding["file"]:
            finding["related"].append(related(place, note))
        return finding if name else target.attach_to(finding)

    def _unset_input(self, problem: r.Problem) -> Finding:
        target = self._subjects.of(problem)
        message = f"Thrust or CUB computes with elements of {target.phrase} that nothing has set."
        where = self._callers.locate(problem.agent.caller)
        return target.attach_to(new_finding("uninitialized", where, message, _SET_FIXES["global"], problem.count))

    def _private_scratch(self, problem: r.Problem) -> Finding:
        message = "CUB reads another thread's value from a TempStorage of which each thread has its own copy."
        fix = "Declare the TempStorage __shared__, and bind it by reference (auto&), never by value."
        return self._start(problem, "uninitialized", message, fix)

    def _leaves_row(self, problem: r.Problem) -> Finding:
        index, length = problem.address // problem.reason, problem.detail // problem.reason
        if name := self._programs[problem.agent.program].site_name(problem.agent.site):
            message = f"An index reaches element {index:,} of the member `{name}`, which has only {length:,}."
            return self._start(problem, "out-of-bounds", message, "Test the index, or make the member array longer.")
        message = f"An index reaches element {index:,} of a row that has {length:,}, and so lands in another row."
        fix = "Check the order of the array's dimensions against that of its indices, and the edges of a halo."
        return self._start(problem, "out-of-bounds", message, fix)

    def _misaligned_matrix(self, problem: r.Problem) -> Finding:
        if problem.reason:
            message = (
                f"The rows of a wmma matrix are {problem.address} bytes apart, not a multiple of {problem.detail}."
            )
        else:
            message = f"A wmma matrix starts {counted(problem.address, 'byte')} past a multiple of {problem.detail}."
        fix = "Declare the tile alignas(32), and pad its rows by 8 halves or 4 floats, or a multiple of that."
        return self._start(problem, "misaligned", message, fix)

    def _absent_lane(self, problem: r.Problem) -> Finding:
        message = "A shuffle reads a lane that is not taking part, and the undefined value is used."
        fix = "Let the whole warp shuffle, with a neutral value in the idle lanes, or drop what comes from those lanes."
        finding = self._start(problem, "warp-mask", message, fix)
        use, shuffle = self._also(problem.agent, "the value is used here"), self._where(problem.other)
        return Finding(**{**finding, **shuffle.place, "calls": shuffle.calls, "related": [use]})

    def _declared(self, problem: r.Problem) -> Finding:
        check = all_checks()[problem.kind]
        finding = self._start(problem, check.kind, check.message(problem), check.fix)
        finding["related"] += [self._also(problem.other, check.other_note)] if problem.other.program else []
        return finding

    def _race(self, problem: r.Problem) -> Finding:
        target, mine, theirs = self._subjects.of(problem), problem.agent, problem.other
        who, fix = _parties(problem)
        action, other_action = _action(mine.flags), _action(theirs.flags)
        by = "" if mine.program or mine.flags & r.FREES else "the host" if mine.flags & r.BY_HOST else _work(mine)
        by = f" by {name}" if (name := by or asynchrony.actor(mine.flags)) else ""
        preposition = {"read": "of", "free": "of", "write": "to", "texture fetch": "from"}.get(action, "on")
        message = f"{_a(action)} {preposition} {target.phrase}{by} races with {_a(other_action)} by {who}."
        finding = self._start(problem, "race", message, fix)
        finding["related"].append(self._also(theirs, f"the {other_action} that it races with"))
        other = finding["related"][-1]
        is_one_line = (other["file"], other["line"]) == (finding["file"], finding["line"])
        is_plain = (
            not (mine.flags | theirs.flags) & (r.VOLATILE | r.ASYNC | r.ATOMIC)
            and mine.block == theirs.block
            and not (problem.detail or problem.reason)
        )
        if is_one_line and is_plain and action != other_action and problem.subject.kind == r.ALLOCATION:
            finding["fix"] = (
                "If threads update one value, use an atomic such as atomicAdd; else write to a second array."
            )
        finding["fix"] = self._fix_for_kernel(problem) or finding["fix"]
        if is_plain and problem.subject.kind != r.ALLOCATION and all(map(self._is_in_algorithm, (mine, theirs))):
            finding["fix"] = _SCRATCH_FIX
        if problem.detail:
            finding["related"] += self._launch(mine) + self._launch(theirs, "the other kernel is launched here")
        return target.attach_to(finding)

    def _fix_for_kernel(self, problem: r.Problem) -> str:
        """For two threads of one launch in global memory, if the kernel has a spin lock, or no lock or flag at all."""
        mine, theirs = problem.agent, problem.other
        flags, is_one_launch = mine.flags | theirs.flags, mine.program and not (problem.detail or problem.reason)
        if not is_one_launch or problem.subject.kind != r.ALLOCATION or flags & (r.ASYNC | r.BLOCK_SCOPE | r.VOLATILE):
            return ""
        program = self._programs[mine.program]
        if program.has_access(r.LOCKS) and not flags & r.ATOMIC:
            return _LOCK_FIX
        if mine.block == theirs.block or program.has_access(r.POLLS | r.TESTS | r.OBSERVES):
            return ""
        if flags & r.ATOMIC:
            return f"An atomic is atomic only towards other atomics. {_BLOCKS_FIX}."
        return f"{_BLOCKS_FIX}, or write to a second array; if threads update one value, use an atomic."

    def _is_in_algorithm(self, agent: r.Agent) -> bool:
        return bool(agent.program) and is_in_algorithm(self._programs[agent.program].source(agent.site))

    def _no_proxy_fence(self, problem: r.Problem) -> Finding:
        target, reader = self._subjects.of(problem), asynchrony.actor(problem.agent.flags)
        message = f"{reader} reads {target.phrase} with no proxy fence since a thread wrote it, so it may see old data."
        finding = self._start(problem, "race", message, asynchrony.PROXY_FIX)
        finding["related"].append(self._also(problem.other, "the write that it may miss"))
        return target.attach_to(finding)

    def _no_product_fence(self, problem: r.Problem) -> Finding:
        message = "A wgmma uses registers that other instructions have touched, with no wgmma.fence in between."
        finding = self._start(problem, "race", message, asynchrony.PRODUCT_FENCE_FIX)
        if problem.other.program:
            finding["related"].append(self._also(problem.other, "an accumulator is used here, after the last fence"))
        return finding

    def _product_in_flight(self, problem: r.Problem) -> Finding:
        message = "An accumulator is used while the wgmma that computes it may still be running."
        finding = self._start(problem, "race", message, asynchrony.ACCUMULATOR_FIX)
        finding["related"].append(self._also(problem.other, "the wgmma that nothing has waited for"))
        return finding

    def _block_exited(self, problem: r.Problem) -> Finding:
        target, flags, is_remote = self._subjects.of(problem), problem.agent.flags, bool(problem.detail)
        access, whose = asynchrony.actor(flags) or _a(_action(flags)), "another" if is_remote else "its own"
        message = f"{access} may reach {target.phrase} of {whose} block after that block has exited."
        return target.attach_to(self._start(problem, "use-after-free", message, asynchrony.exit_fix(flags, is_remote)))

    def _invalid_free(self, problem: r.Problem) -> Finding:
        target, subject = self._subjects.of(problem), problem.subject
        if subject.kind != r.HEAP_CHUNK:
            message = "Device code frees memory that device malloc did not give it."
        elif subject.freed_by:
            message = f"{target.phrase} is freed a second time."
        else:
            message = (
                f"The pointer that is freed is {counted(problem.address - subject.start, 'byte')} into {target.phrase}."
            )
        fix = "Free each pointer that malloc or new returned exactly once; free cudaMalloc's memory on the host."
        return target.attach_to(self._start(problem, "invalid-free", message, fix))

    def _heap_leak(self, problem: r.Problem) -> Finding:
        message = f"Device code allocates {counted(problem.count, 'block')} here that nothing frees."
        return self._start(problem, "leak", message, "Call free or delete on every path, in this or a later kernel.")


def _work(agent: r.Agent, transfer: str = "a copy or fill") -> str:
    if agent.program:
        return "a kernel"
    return f"a call of {name}" if (name := name_in(agent.flags)) else transfer


def _parties(problem: r.Problem) -> tuple[str, str]:
    """Who the other side of a race is, and the usual fix."""
    mine, theirs = problem.agent, problem.other
    if problem.reason:
        return _REASONS[problem.reason]
    if mine.flags & r.BY_HOST:
        who = _work(theirs, "an asynchronous copy or fill")
        return f"{who} that the host has not waited for", "Call cudaStreamSynchronize or cudaEventSynchronize first."
    if problem.detail and mine.graph and mine.graph == theirs.graph:
        who = f"{_work(theirs)} in a parallel branch of the graph"
        return who, "Make one node depend on the other; in a capture, join the streams with an event."
    if problem.detail:
        who = f"{_work(theirs)} in another stream"
        if name_in(mine.flags) or name_in(theirs.flags):
            return who, "Give the library the same stream, as with cublasSetStream, or join the streams with an event."
        return who, "Use one stream for both, or join the streams with cudaEventRecord and cudaStreamWaitEvent."
    who, fix = _threads(problem)
    if name := asynchrony.actor(theirs.flags):
        who = f"{name} that may still be in flight"
    return who, asynchrony.race_fix(mine.flags, theirs.flags) or fix


def _threads(problem: r.Problem) -> tuple[str, str]:
    """As `_parties`, for two threads of one launch."""
    mine, theirs = problem.agent, problem.other
    if mine.block != theirs.block and _is_shared(problem):
        return "another block of the cluster", asynchrony.CLUSTER_FIX
    if mine.block != theirs.block:
        who = "another block"
        barrier = "Order the blocks with a second launch, or put __threadfence() on each side of the lock or flag"
        if (mine.flags | theirs.flags) & r.BLOCK_SCOPE:
            return who, "An atomic of block scope is not atomic towards other blocks: use the device-wide form."
    elif mine.flags & theirs.flags & r.IN_TILE:
        fix = "Put tl.debug_barrier() between the two accesses, or write to a second tensor."
        return "another thread of the Triton program", fix
    elif mine.thread // WARP_SIZE != theirs.thread // WARP_SIZE:
        who, barrier = "another warp of the block", "Put __syncthreads() between the two accesses"
    else:
        who = "another lane of the warp"
        barrier = "Put __syncthreads() between the two accesses, or __syncwarp() if only one warp shares the data"
        if problem.subject.kind == r.ALLOCATION:  # and so not shared memory
            barrier += "; if blocks share it, write to a second array"
    if mine.flags & theirs.flags & r.VOLATILE and who == "another lane of the warp" and _is_shared(problem):
        return who, f"{barrier}: volatile does not keep lanes in step."
    if (mine.flags ^ theirs.flags) & r.ATOMIC:
        plain = _action(theirs.flags if mine.flags & r.ATOMIC else mine.flags)
        return who, f"An atomic is atomic only towards other atomics, and the {plain} is not one. {barrier}."
    if (mine.flags | theirs.flags) & r.VOLATILE:
        return who, f"volatile orders nothing, and updates nothing atomically. {barrier}; or use an atomic."
    return who, f"{barrier}; if several threads update one value, use an atomic such as atomicAdd."


def _is_shared(problem: r.Problem) -> bool:
    return problem.subject.kind in (r.DECLARED, r.SHARED_MEMORY)
