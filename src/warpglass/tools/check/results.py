"""What one process found, and making one report of what all found."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypedDict

from warpglass import __version__
from warpglass.tools.check.findings.suppressions import Suppressions
from warpglass.tools.check.schema import FORMAT, UNFINISHED, Ending, Finding, Report

_NO_KERNEL = "No kernel ran, so only the host's calls, to CUDA and its libraries, were checked."


class Results(TypedDict):
    findings: list[Finding]
    launches: int
    notes: list[str]


def _sides(finding: Finding) -> frozenset[tuple[str | None, int | None]]:
    """An access in a function that the other side's line calls, as in `a[i] += a[j]` on structs, is that line's."""
    places = [(place["file"], place["line"]) for place in (finding, *finding["related"][:1])]
    callers = [(place["file"], place["line"]) for place in finding["calls"][:-1]]
    return frozenset(places[-1:] if places[-1] in callers else places)


def _cause(finding: Finding) -> object:
    """A race is a pair of lines, and an unset value is the line that it came from."""
    kind, own = finding["kind"], (finding["file"], finding["line"])
    if finding["file"] is None:
        return kind, finding["kernel"], finding["message"]
    other = next(((place["file"], place["line"]) for place in finding["related"]), own)
    if kind in ("race", "barrier-divergence"):
        return kind, _sides(finding)
    # A library call reads its operand itself, and one line may allocate the operands of many.
    is_read_here = finding["kernel"] is None and all(
        each["note"].startswith("allocated") for each in finding["related"]
    )
    return kind, other if kind == "uninitialized" and not is_read_here else own


def merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """One for each cause, which is the first, with the count of all."""
    merged: dict[object, Finding] = {}
    for finding in findings:
        if known := merged.get(_cause(finding)):
            known["count"] += finding["count"]
        else:
            merged[_cause(finding)] = finding.copy()
    for cause, race in list(merged.items()):
        if race["kind"] == "race" and len(_sides(race)) == 1:
            rest = (other for other in merged.values() if other["kind"] == "race" and _sides(race) < _sides(other))
            if wider := next(rest, None):  # a line that races with another will race with itself too
                wider["count"] += merged.pop(cause)["count"]
    return list(merged.values())


def make_report(
    parts: Sequence[Results], command: Sequence[str], device: str, ending: Ending, suppressions: Suppressions
) -> Report:
    """One report from the results of every process, without the suppressed findings."""
    found = merge_findings(finding for part in parts for finding in part["findings"])
    kept = [finding for finding in found if not suppressions.covers(finding)]
    launches = sum(part["launches"] for part in parts)
    notes = [note for part in parts for note in part["notes"]] + suppressions.complaints
    if not launches and UNFINISHED not in notes:
        notes.append(_NO_KERNEL)
    return Report(
        format=FORMAT,
        version=__version__,
        command=list(command),
        device=device,
        ending=ending,
        launches=launches,
        findings=kept,
        suppressed=len(found) - len(kept),
        notes=list(dict.fromkeys(notes)),
    )
