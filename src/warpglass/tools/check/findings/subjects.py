"""Naming the variable or allocation that a finding is about."""

from __future__ import annotations

from dataclasses import dataclass, field

from warpglass.debuginfo.names import variable_name
from warpglass.machine.memory.address_space import Kind as MemoryKind
from warpglass.machine.memory.arena import arena
from warpglass.tools.check.detector import records as r
from warpglass.tools.check.findings import variable_names
from warpglass.tools.check.findings.locations import Callers, place_at, related
from warpglass.tools.check.findings.programs import CheckedProgram
from warpglass.tools.check.host.allocations import Allocations
from warpglass.tools.check.schema import Finding, Related, Subject

SPACES = {
    MemoryKind.DEVICE: "global",
    MemoryKind.MANAGED: "managed",
    MemoryKind.PINNED: "pinned",
    MemoryKind.REGISTERED: "host",
}

_WRAPS = [2**32 * size for size in (1, 2, 4, 8, 16)]  # how far a 32-bit index is off, for elements of each size

_UPLOAD_FIX = "Set the host's buffer before the copy: a local array, malloc, new and cudaMallocHost do not clear it."

TENSOR = " tensor of shape "  # in the label of a PyTorch tensor's block
_TENSOR_FIXES = {
    "race": "Order the streams with wait_stream. Call record_stream before freeing what another stream uses.",
    "uninitialized": "torch.empty leaves its elements unset: use torch.zeros, or write every element that is read.",
    "use-after-free": "Keep a reference to the tensor for as long as its address is in use.",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass
class Described:
    """A variable or allocation, described."""

    phrase: str
    subject: Subject | None = None
    places: list[Related] = field(default_factory=list)
    is_dynamic: bool = False
    upload: Related | None = None  # a copy that has brought it unset bytes from the host

    def attach_to(self, finding: Finding) -> Finding:
        finding["subject"] = self.subject
        if TENSOR in self.phrase and (finding["kind"] != "race" or "another stream" in finding["message"]):
            finding["fix"] = _TENSOR_FIXES.get(finding["kind"], finding["fix"])
        if "mapped OpenGL buffer" in self.phrase and finding["kind"] == "use-after-free":
            finding["fix"] = (
                "Unmapping frees the pointer: unmap after its last use, and get it anew after each mapping."
            )
        if self.upload and finding["kind"] == "uninitialized":
            finding["related"].append(self.upload)
            finding["fix"] = _UPLOAD_FIX
        finding["related"] += [place for place in self.places if place["file"]]
        return finding

    def position(self, size: int) -> str:
        """A phrase for where an access of this size, which does not fit, lies."""
        assert self.subject
        offset, end = self.subject["offset"] or 0, self.subject["size"]
        if offset < 0:
            why = ", as when a 32-bit index overflows" if any(0 <= offset + wrap < end for wrap in _WRAPS) else ""
            return f"starts {counted(-offset, 'byte')} before {self.phrase}{why}"
        if offset < end:
            return f"runs {counted(offset + size - end, 'byte')} past the end of {self.phrase}"
        is_wrapped = any(-4096 - end <= offset - wrap < min(end, 4096) for wrap in _WRAPS) and offset > 2 * end
        why = ", as when an unsigned index goes below zero" if is_wrapped else ""
        return f"is {counted(offset - end, 'byte') if offset > end else 'just'} past the end of {self.phrase}{why}"


class Subjects:
    def __init__(self, programs: dict[int, CheckedProgram], callers: Callers, allocations: Allocations) -> None:
        self._programs, self._callers, self._allocations = programs, callers, allocations
        self.unset_uploads: dict[int, int] = {}  # the caller of such a copy, by its destination's description

    def allocation(self, description: int, size: int, offset: int | None, freed_by: int | None = None) -> Described:
        """One that has this description, which may be gone by now."""
        site = self._allocations.sites[description]
        space, (word, _, symbol) = SPACES[site.kind], site.purpose.partition(" ")
        if word == "variable":
            known = (each for program in list(self._programs.values()) for each in program.variables)
            variable = next((each for each in known if each.symbol == symbol), None)
            name, space = variable_name(symbol), "constant" if variable and variable.space == "const" else space
            places = [related(place_at(variable.file, variable.line), "declared here")] if variable else []
            phrase = f"the {size:,}-byte {space} variable `{name}`"
            return Described(phrase, Subject(name=name, space=space, size=size, offset=offset), places)
        noun = site.purpose or {"global": "allocation", "host": "registered range"}.get(space, f"{space} allocation")
        places = [related(self._callers.locate(site.caller).place, "allocated here")]
        if call := variable_names.helper_call(site.caller, self._callers):
            places.append(related(call, "allocated for this call"))
        if freed_by is not None:
            places.insert(0, related(self._callers.locate(freed_by).place, "freed here"))
        name = variable_names.name_of(self._allocations.sites, description, self._callers)
        phrase = f"the {size:,}-byte {noun}" + (f" `{name}`" if name else "")
        described = Described(phrase, Subject(name=name, space=space, size=size, offset=offset), places)
        if uploader := self.unset_uploads.get(description):
            described.upload = related(self._callers.locate(uploader).place, "unset bytes come from the host here")
        return described

    def near(self, address: int) -> Described | None:
        """The allocation that has this address, or has it in its padding."""
        region = self._allocations.region_near(address)
        return self._region(region, arena().host_address(address)) if region else None

    def _region(self, region: r.Region, address: int | None = None) -> Described:
        offset = None if address is None else address - region.start
        return self.allocation(region.description, region.size, offset, region.freed_by if region.freed_at else None)

    def name_address(self, address: int) -> str:
        """Briefly, for a trace."""
        region = self._allocations.region_near(address)
        if not region:
            return f"{address % 2**64:#x}"
        target = self._region(region)
        name = target.subject["name"] if target.subject else ""
        if not name and target.places[-1]["line"]:
            name = f"<allocated at line {target.places[-1]['line']}>"
        return f"{name or f'{region.start:#x}'} + {arena().host_address(address) - region.start}"

    def of(self, problem: r.Problem) -> Described:
        """Describe the allocation or variable that a problem is about."""
        subject = problem.subject
        size, offset = subject.size, problem.address - subject.start
        if subject.kind == r.ALLOCATION:
            was_freed = problem.kind == r.USE_AFTER_FREE
            twin = arena().start ^ arena().device_address(arena().start)
            offset = min(offset, offset + twin, offset - twin, key=abs)  # the detector set that bit after the addition
            return self.allocation(subject.number, size, offset, subject.freed_by if was_freed else None)
        if subject.kind == r.HEAP_CHUNK:
            places = [related(self._programs[subject.number].locate(subject.site).place, "allocated here")]
            if subject.freed_by:
                freed = self._programs[subject.freed_in].locate(subject.freed_by - 1)
                places.insert(0, related(freed.place, "freed here"))
            phrase = f"the {size:,}-byte block from device malloc"
            return Described(phrase, Subject(name="", space="heap", size=size, offset=offset), places)
        if subject.kind == r.DECLARED:
            variable = self._programs[problem.agent.program].variables[subject.number]
            sort = f"{'' if variable.size else 'dynamic '}{variable.space}"
            phrase = f"the {size:,}-byte {sort} variable" + (f" `{variable.name}`" if variable.name else "")
            places = [related(place_at(variable.file, variable.line), "declared here")]
            named = Subject(name=variable.name, space=variable.space, size=size, offset=offset)
            return Described(phrase, named, places, is_dynamic=not variable.size)
        if subject.kind == r.NOTHING:
            is_stray = problem.kind == r.OUT_OF_BOUNDS and arena().holds(problem.address)
            if is_stray and (region := self._allocations.region_beside(problem.address)):
                return self._region(region, arena().host_address(problem.address))
            return Described("memory")
        space, owner = ("shared", "block") if subject.kind == r.SHARED_MEMORY else ("local", "thread")
        return Described(f"the {owner}'s {space} memory", Subject(name="", space=space, size=size, offset=offset))
