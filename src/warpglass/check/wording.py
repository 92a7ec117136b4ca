"""Turning what the detector saw into findings that a learner can act on."""

from __future__ import annotations

from dataclasses import dataclass, field

from warpglass.check.allocations import Allocations
from warpglass.check.native import records as r
from warpglass.check.places import NOWHERE, Callers, Whereabouts, place_at, related
from warpglass.check.programs import CheckedProgram, unflatten
from warpglass.check.schema import Finding, Kind, Related, Subject
from warpglass.machine.address_space import Kind as MemoryKind
from warpglass.machine.arena import arena
from warpglass.machine.names import variable_name

NULL_PAGE = 1 << 16
THE_LOAD = "the unset value is read here"

_SPACES = {
    MemoryKind.DEVICE: "global",
    MemoryKind.MANAGED: "managed",
    MemoryKind.PINNED: "pinned",
    MemoryKind.REGISTERED: "host",
}
_BOUNDS_FIX = "Compare the index with the number of elements, using <, and check that sizes are given in bytes."
_DYNAMIC_FIX = "Give the launch enough dynamic shared memory: the third value in <<< >>> is in bytes, not elements."
_SET_FIXES = {
    "shared": "Shared memory starts with old contents: write every element that is read, then call __syncthreads().",
    "global": "Set the memory first, with cudaMemset, a copy or a kernel that covers every element that is read.",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def new_finding(kind: Kind, where: Whereabouts, message: str, fix: str, count: int = 1) -> Finding:
    return Finding(
        kind=kind, message=message[0].upper() + message[1:], **where.place, fix=fix, kernel=None, block=None,
        thread=None, count=count, subject=None, calls=where.calls, related=[],
    )  # fmt: skip


@dataclass
class Thing:
    """A variable or allocation, described."""

    phrase: str
    subject: Subject | None = None
    places: list[Related] = field(default_factory=list)
    is_dynamic: bool = False

    def attach_to(self, finding: Finding) -> Finding:
        finding["subject"] = self.subject
        finding["related"] += [place for place in self.places if place["file"]]
        return finding

    def position(self, size: int) -> str:
        """Of an access that does not fit."""
        assert self.subject
        offset, end = self.subject["offset"] or 0, self.subject["size"]
        if offset < 0:
            return f"starts {counted(-offset, 'byte')} before {self.phrase}"
        if (offset + 4096) % 2**32 < 4096 + end and offset >= 2**31:
            return f"is far past the end of {self.phrase}, as when an unsigned index goes below zero"
        if offset < end:
            return f"runs {counted(offset + size - end, 'byte')} past the end of {self.phrase}"
        return f"is {counted(offset - end, 'byte') if offset > end else 'just'} past the end of {self.phrase}"


def _deed(manner: int) -> str:
    return "atomic operation" if manner & r.ATOMIC else "write" if manner & r.WRITES else "read"


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


class Wording:
    def __init__(self, programs: dict[int, CheckedProgram], callers: Callers, allocations: Allocations) -> None:
        self._programs, self._callers, self._allocations = programs, callers, allocations

    def finding(self, problem: r.Problem) -> Finding:
        describe = {
            r.RACE: self._race,
            r.UNINITIALIZED: self._uninitialized,
            r.ABSENT_LANE: self._absent_lane,
            r.DIVERGENT_BARRIER: self._barrier,
            r.MASK_OMITS_CALLER: self._mask,
            r.MASKS_DIFFER: self._mask,
            r.INVALID_FREE: self._invalid_free,
            r.HEAP_LEAK: self._heap_leak,
        }.get(problem.kind, self._bad_access)
        return describe(problem)

    # Who and what

    def _where(self, actor: r.Actor) -> Whereabouts:
        return self._programs[actor.program].locate(actor.site) if actor.program else self._callers.locate(actor.caller)

    def _indices(self, actor: r.Actor) -> tuple[list[int] | None, list[int] | None]:
        if not actor.program or not actor.grid_x:
            return None, None
        thread = self._programs[actor.program].thread_index(actor.thread)
        return unflatten(actor.block, actor.grid_x, actor.grid_y), thread

    def _start(self, problem: r.Problem, kind: Kind, message: str, fix: str, actor: r.Actor | None = None) -> Finding:
        actor = actor or problem.actor
        finding = new_finding(kind, self._where(actor), message, fix, problem.count)
        finding["kernel"] = self._programs[actor.program].name if actor.program else None
        finding["block"], finding["thread"] = self._indices(actor)
        return finding

    def _also(self, actor: r.Actor, note: str) -> Related:
        return related(self._where(actor).place, note, *self._indices(actor))

    def _launch(self, actor: r.Actor, note: str = "the kernel is launched here") -> list[Related]:
        place = self._callers.locate(actor.caller).place if actor.program else NOWHERE
        return [related(place, note)] if place["file"] else []

    def allocation(self, description: int, size: int, offset: int | None, freed_by: int | None = None) -> Thing:
        maker = self._allocations.makers[description]
        space, (word, _, symbol) = _SPACES[maker.kind], maker.purpose.partition(" ")
        if word == "variable":
            known = (each for program in list(self._programs.values()) for each in program.variables)
            variable = next((each for each in known if each.symbol == symbol), None)
            name, space = variable_name(symbol), "constant" if variable and variable.space == "const" else space
            places = [related(place_at(variable.file, variable.line), "declared here")] if variable else []
            phrase = f"the {size:,}-byte {space} variable `{name}`"
            return Thing(phrase, Subject(name=name, space=space, size=size, offset=offset), places)
        noun = maker.purpose or {"global": "allocation", "host": "registered range"}.get(space, f"{space} allocation")
        places = [related(self._callers.locate(maker.caller).place, "allocated here")]
        if freed_by is not None:
            places.insert(0, related(self._callers.locate(freed_by).place, "freed here"))
        return Thing(f"the {size:,}-byte {noun}", Subject(name="", space=space, size=size, offset=offset), places)

    def region(self, region: r.Region, address: int | None = None) -> Thing:
        offset = None if address is None else address - region.start
        return self.allocation(region.description, region.size, offset, region.freed_by if region.freed_at else None)

    def name_address(self, address: int) -> str:
        """Briefly, for a trace."""
        region = self._allocations.region_near(address)
        if not region:
            return f"{address % 2**64:#x}"
        thing = self.region(region)
        name = thing.subject["name"] if thing.subject else ""
        if not name and thing.places[-1]["line"]:
            name = f"<allocated at line {thing.places[-1]['line']}>"
        return f"{name or f'{region.start:#x}'} + {arena().host_address(address) - region.start}"

    def _thing(self, problem: r.Problem) -> Thing:
        subject = problem.subject
        size, offset = subject.size, problem.address - subject.start
        if subject.kind == r.ALLOCATION:
            was_freed = problem.kind == r.USE_AFTER_FREE
            return self.allocation(subject.number, size, offset, subject.freed_by if was_freed else None)
        if subject.kind == r.HEAP_CHUNK:
            places = [related(self._programs[subject.number].locate(subject.site).place, "allocated here")]
            if subject.freed_by:
                freed = self._programs[subject.freed_in].locate(subject.freed_by - 1)
                places.insert(0, related(freed.place, "freed here"))
            phrase = f"the {size:,}-byte block from device malloc"
            return Thing(phrase, Subject(name="", space="heap", size=size, offset=offset), places)
        if subject.kind == r.DECLARED:
            variable = self._programs[problem.actor.program].variables[subject.number]
            sort = f"{'' if variable.size else 'dynamic '}{variable.space}"
            phrase = f"the {size:,}-byte {sort} variable" + (f" `{variable.name}`" if variable.name else "")
            places = [related(place_at(variable.file, variable.line), "declared here")]
            named = Subject(name=variable.name, space=variable.space, size=size, offset=offset)
            return Thing(phrase, named, places, is_dynamic=not variable.size)
        if subject.kind == r.NOTHING:
            return Thing("memory")
        space, owner = ("shared", "block") if subject.kind == r.SHARED_MEMORY else ("local", "thread")
        return Thing(f"the {owner}'s {space} memory", Subject(name="", space=space, size=size, offset=offset))

    # The kinds

    def _bad_access(self, problem: r.Problem) -> Finding:
        thing, address, size = self._thing(problem), problem.address % 2**64, problem.actor.manner & r.SIZE_MASK
        access = f"{_a(_deed(problem.actor.manner))} of {counted(size, 'byte')}"
        if problem.kind == r.OUT_OF_BOUNDS:
            position = thing.position(size) if thing.subject else f"at {address:#x} is outside every allocation"
            fix = _DYNAMIC_FIX if thing.is_dynamic else _BOUNDS_FIX
            finding = self._start(problem, "out-of-bounds", f"{access} {position}.", fix)
        elif problem.kind == r.MISALIGNED:
            message = f"{access} is at an address that is {counted(address % size, 'byte')} past a multiple of {size}."
            fix = f"Cast a pointer to a wider type only at a multiple of its size: pad rows and fields to {size} bytes."
            finding = self._start(problem, "misaligned", message, fix)
        elif problem.kind == r.USE_AFTER_FREE:
            fix = "Free memory only after its last use, and update every copy of a pointer that is reallocated."
            finding = self._start(problem, "use-after-free", f"{access} uses {thing.phrase} after it was freed.", fix)
        elif abs(problem.address) < NULL_PAGE << 8:
            fix = "Allocate the memory before the launch, and check that the allocation succeeded."
            finding = self._start(problem, "invalid-pointer", f"{access} goes through a null pointer.", fix)
        else:
            message = f"{access} is at {address:#x}, which is not device memory: it is a host pointer, or a wild one."
            fix = (
                "Pass memory from cudaMalloc, also inside structs; for a __device__ variable, use cudaGetSymbolAddress."
            )
            finding = self._start(problem, "invalid-pointer", message, fix)
        thing.attach_to(finding)
        if thing.is_dynamic or problem.kind in (r.USE_AFTER_FREE, r.INVALID_POINTER):
            finding["related"] += self._launch(problem.actor)
        return finding

    def _uninitialized(self, problem: r.Problem) -> Finding:
        program, thing, source = self._programs[problem.actor.program], self._thing(problem), problem.other.site
        name, is_load = program.site_name(source), bool(program.manners[source])
        what = f"a value from {thing.phrase}" if thing.subject else f"the variable `{name}`" if name else "a value"
        space = thing.subject["space"] if thing.subject else ""
        fix = _SET_FIXES.get(space, "Give it a value on every path that leads here, best where it is declared.")
        finding = self._start(problem, "uninitialized", f"{what} is used before anything has set it.", fix)
        note = "declared here" if name and not is_load else THE_LOAD
        finding["related"].append(related(program.locate(source).place, note))
        return finding if name else thing.attach_to(finding)

    def _absent_lane(self, problem: r.Problem) -> Finding:
        message = "A shuffle reads a lane that is not taking part, and the undefined value is used."
        fix = "Let the whole warp shuffle, with a neutral value in the idle lanes, or drop what comes from those lanes."
        finding = self._start(problem, "warp-mask", message, fix)
        use, shuffle = self._also(problem.actor, "the value is used here"), self._where(problem.other)
        return Finding(**{**finding, **shuffle.place, "calls": shuffle.calls, "related": [use]})

    def _mask(self, problem: r.Problem) -> Finding:
        mask, lane = f"{problem.detail:#010x}", problem.actor.thread % r.LANES
        if problem.kind == r.MASK_OMITS_CALLER:
            message = f"Lane {lane} calls a warp-level function with the mask {mask}, which leaves it out."
        else:
            message = f"Lane {lane} calls a warp-level function with the mask {mask}, but a lane in it gives another."
        fix = "Give every lane that takes part the same mask, naming them all; __ballot_sync before a branch makes one."
        return self._start(problem, "warp-mask", message, fix)

    def _barrier(self, problem: r.Problem) -> Finding:
        message = "Some threads of a block wait at this barrier while others wait at another."
        fix = "Move __syncthreads() out of the condition or loop that differs between threads, and guard only the work."
        finding = self._start(problem, "barrier-divergence", message, fix)
        finding["related"].append(self._also(problem.other, "the others wait here"))
        return finding

    def _race(self, problem: r.Problem) -> Finding:
        thing, mine, theirs = self._thing(problem), problem.actor, problem.other
        who, fix = _parties(problem)
        deed, other_deed = _deed(mine.manner), _deed(theirs.manner)
        by = "" if mine.program else " by the host" if mine.manner & r.BY_HOST else " by a copy or fill"
        preposition = {"read": "of", "write": "to"}.get(deed, "on")
        message = f"{_a(deed)} {preposition} {thing.phrase}{by} races with {_a(other_deed)} by {who}."
        finding = self._start(problem, "race", message, fix)
        finding["related"].append(self._also(theirs, f"the {other_deed} that it races with"))
        other = finding["related"][-1]
        is_one_line = (other["file"], other["line"]) == (finding["file"], finding["line"])
        is_plain = not (mine.manner | theirs.manner) & r.VOLATILE and mine.block == theirs.block and not problem.detail
        if is_one_line and is_plain and deed != other_deed and problem.subject.kind == r.ALLOCATION:
            finding["fix"] = (
                "If threads update one value, use an atomic such as atomicAdd; else write to a second array."
            )
        if problem.detail:
            finding["related"] += self._launch(mine) + self._launch(theirs, "the other kernel is launched here")
        return thing.attach_to(finding)

    def _invalid_free(self, problem: r.Problem) -> Finding:
        thing, subject = self._thing(problem), problem.subject
        if subject.kind != r.HEAP_CHUNK:
            message = "Device code frees memory that device malloc did not give it."
        elif subject.freed_by:
            message = f"{thing.phrase} is freed a second time."
        else:
            message = (
                f"The pointer that is freed is {counted(problem.address - subject.start, 'byte')} into {thing.phrase}."
            )
        fix = "Free each pointer that malloc or new returned exactly once; free cudaMalloc's memory on the host."
        return thing.attach_to(self._start(problem, "invalid-free", message, fix))

    def _heap_leak(self, problem: r.Problem) -> Finding:
        message = f"Device code allocates {counted(problem.count, 'block')} here that nothing frees."
        return self._start(problem, "leak", message, "Call free or delete on every path, in this or a later kernel.")


def _parties(problem: r.Problem) -> tuple[str, str]:
    """Who the other side of a race is, and the usual fix."""
    mine, theirs = problem.actor, problem.other
    if mine.manner & r.BY_HOST:
        who = "a kernel" if theirs.program else "an asynchronous copy or fill"
        return f"{who} that the host has not waited for", "Call cudaStreamSynchronize or cudaEventSynchronize first."
    if problem.detail:
        who = f"{'a kernel' if theirs.program else 'a copy or fill'} in another stream"
        return who, "Use one stream for both, or join the streams with cudaEventRecord and cudaStreamWaitEvent."
    if mine.block != theirs.block:
        who, barrier = (
            "another block",
            "Order the blocks with a second launch, or put __threadfence() on each side of the lock or flag",
        )
        if (mine.manner | theirs.manner) & r.BLOCK_SCOPE:
            return who, "An atomic of block scope is not atomic towards other blocks: use the device-wide form."
    elif mine.thread // r.LANES != theirs.thread // r.LANES:
        who, barrier = "another warp of the block", "Put __syncthreads() between the two accesses"
    else:
        who = "another lane of the warp"
        barrier = "Put __syncthreads() between the two accesses, or __syncwarp() if only one warp shares the data"
        if problem.subject.kind == r.ALLOCATION:  # and so not shared memory
            barrier += "; if blocks share it, write to a second array"
    if mine.manner & theirs.manner & r.VOLATILE:
        return who, f"{barrier}: volatile does not keep lanes in step."
    return who, f"{barrier}; if several threads update one value, use an atomic such as atomicAdd."
