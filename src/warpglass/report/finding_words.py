"""The phrases that describe findings, shared by the terminal, the page and SARIF."""

from __future__ import annotations

from collections import Counter

from warpglass.report.wording import counted, ending_sentence, location
from warpglass.tools.check.schema import LEFT_RUNNING, REFUSED, UNFINISHED, Finding, Place, Related, Report, Subject


def place(where: Place) -> str:
    return location(where["file"], where["line"], where["column"])


def thread(who: Finding | Related) -> str:
    """Such as "thread (31,0,0) of block (0,0,0)", or "" on the host."""
    parts = []
    if who["thread"] is not None:
        parts.append(f"thread {_coordinates(who['thread'])}")
    if who["block"] is not None:
        parts.append(f"block {_coordinates(who['block'])}")
    return " of ".join(parts)


def _coordinates(values: list[int]) -> str:
    return "(" + ",".join(map(str, values)) + ")"


def thread_phrase(finding: Finding) -> str:
    """Who met the finding first, and how often it happened."""
    who = "on the host" if finding["kernel"] is None else f"in kernel {finding['kernel']}"
    if thread(finding):
        who += f", {thread(finding)}"
    if finding["count"] > 1:
        who += f"; {finding['count']:,} times in all"
    return who


def subject(about: Subject) -> str:
    size = counted(about["size"], "byte")
    what = f"variable {about['name']}" if about["name"] else "an allocation"
    described = f"{what} ({size} of {about['space']} memory)"
    return described if about["offset"] is None else f"byte {about['offset']:,} of {described}"


def note(related: Related) -> str:
    return f"{related['note']}, by {thread(related)}" if thread(related) else related["note"]


def caveats(report: Report) -> list[str]:
    """Why the report may not be the whole story."""
    ending = ending_sentence(report["ending"])
    return [ending, *report["notes"]] if ending else report["notes"]


def is_cut_short(report: Report) -> bool:
    """Whether the program was stopped, so that an empty report does not show it to be clean."""
    ending = report["ending"]
    gave_up = bool(ending["status"]) and not report["launches"]  # as when a build fails
    is_noted = any(note.startswith((UNFINISHED, REFUSED, LEFT_RUNNING)) for note in report["notes"])
    return ending["how"] != "exit" or gave_up or is_noted


def verdict(report: Report) -> str:
    launches = counted(report["launches"], "launch", "launches")
    kinds = Counter(finding["kind"] for finding in report["findings"])
    if kinds:
        by_kind = ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())
        sentence = f"{counted(kinds.total(), 'finding')} in {launches} ({by_kind})"
    else:
        sentence = f"no findings in {launches}"
        sentence = f"the check is incomplete: nothing was found in {launches}" if is_cut_short(report) else sentence
    return f"{sentence}; {report['suppressed']:,} suppressed" if report["suppressed"] else sentence
