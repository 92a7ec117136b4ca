"""The report of `warpglass check`, as its JSON. Every string in it may hold users' text."""

from __future__ import annotations

from typing import Literal, TypedDict

from warpglass.tools.check.checks import all_checks

FORMAT = 1

# The notes which say that the check did not reach the program's end
UNFINISHED = "A process ended too abruptly to finish its report, so only its earlier findings are here."
REFUSED = "The program used something that warpglass refused, so the check is incomplete."
LEFT_RUNNING = "The command must wait for its processes, or stop them. These were not checked to their end:"

Kind = str  # a key of KINDS

# What each kind means, in a line. Its page is docs/reference/findings/<kind>.md.
KINDS: dict[Kind, str] = {
    "out-of-bounds": "An access or copy leaves the object that its pointer came from.",
    "misaligned": "An address is not a multiple of the size of the access.",
    "use-after-free": "Memory is used after it was freed.",
    "invalid-free": "A pointer is freed twice, or by the wrong function, or is not the start of an allocation.",
    "invalid-pointer": "A pointer is null, or points into the other side's memory.",
    "uninitialized": "A value that nothing has set is used.",
    "race": "Two accesses to the same byte, at least one a write, have nothing to order them.",
    **{check.kind: check.summary for check in all_checks().values()},
    "deadlock": "Threads wait for something that no thread can still do.",
    "api-error": "A CUDA call or launch failed, and the program did not notice.",
    "leak": "An allocation is never freed.",
}


class Place(TypedDict):
    file: str | None  # None when the code has no line information
    line: int | None  # from 1
    column: int  # from 1, in characters; 0 if unknown
    source: str  # the text of that line, or "" if it could not be read


class Frame(Place):
    function: str  # readable, or ""


class Related(Place):
    """The other side of a race, the line that made an allocation, the load of an unset value, and so on."""

    note: str  # a phrase, such as "allocated here"
    block: list[int] | None  # x, y and z, if a thread did it
    thread: list[int] | None


class Subject(TypedDict):
    """The variable or allocation that a finding is about. The line that made it is among the related places."""

    name: str  # of the variable, or of the pointer that an allocation was made for; "" if unknown
    space: str  # "global", "managed", "pinned", "host", "heap", "shared", "local" or "constant"
    size: int  # in bytes
    offset: int | None  # of the access, from the start; may be negative


class Finding(Place):
    """One cause. Its own place is in the user's code; the thread is the first that met it."""

    kind: Kind
    message: str  # one sentence, which does not repeat the place, kernel or thread
    fix: str  # a sentence on the usual fix
    kernel: str | None  # the readable name; None on the host
    block: list[int] | None  # x, y and z
    thread: list[int] | None
    count: int  # how many times it happened
    subject: Subject | None
    calls: list[Frame]  # from the kernel (or the host's outermost known caller) down to the access; [] if one frame
    related: list[Related]


class Ending(TypedDict):
    how: Literal["exit", "fault", "crash", "timeout", "interrupt"]
    status: int | None  # the program's own exit status, if it exited
    signal: str | None  # such as "SIGSEGV", if it crashed


class Report(TypedDict):
    format: int
    version: str  # of warpglass
    command: list[str]  # what was checked
    device: str
    ending: Ending
    launches: int  # kernels that were checked
    findings: list[Finding]  # in the order that they first happened
    suppressed: int  # findings that suppressions removed
    notes: list[str]  # sentences on why the check is incomplete: a limit, optimised code, no kernel ran
