"""Says what became of a submission, and why in one line."""

import itertools
import math
import re
import signal
from collections import Counter
from typing import Any

from warpglass import user_text
from warpglass.batch.confinement import TIMED_OUT, Finished
from warpglass.batch.task import REFUSED, Task, Verdict

_NUMBER = re.compile(rb"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_BUILD_FAILURE = re.compile(r"^warpglass: could not (compile|link)", re.MULTILINE)
_CAUSES = (  # the most telling first
    re.compile(r"\berror\b(?!: ld returned)|nvcc fatal|undefined reference|multiple definition|cannot find -l"),
    re.compile(r"\*\*\* (?!\[)|: (No such file or directory|(command )?not found)$"),
    re.compile(r"\berror\b|\*\*\*"),
)
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)*+(.{1,300})", re.MULTILINE)
_UNLOADABLE = re.compile(r"error while loading shared libraries: .{1,300}")
_STOPPED = "warpglass: stopped the program after "
_QUOTED_CHARACTERS = 60


def judge(task: Task, finished: Finished, report: dict[str, Any] | None) -> tuple[Verdict, str]:
    status, stderr = finished.status, finished.stderr.decode(errors="replace")
    if finished.breach:
        return finished.breach.verdict, finished.breach.detail
    if status == REFUSED and _BUILD_FAILURE.search(stderr):
        return Verdict.BUILD_FAILED, first_error(stderr)
    if status == TIMED_OUT and _STOPPED in stderr:  # a program may return that status itself
        return Verdict.TIMEOUT, f"ran for more than {task.plan.limits.run_s:g} s"
    wrong = _wrong_output(task, finished)
    if report and report.get("findings"):
        kinds = Counter(finding["kind"] for finding in report["findings"])
        output = f"; wrong output: {wrong}" if wrong else "" if task.expected is None else "; right output"
        return Verdict.FINDINGS, ", ".join(f"{count} {kind}" for kind, count in kinds.items()) + output
    if status - 128 in set(signal.Signals):
        return Verdict.CRASHED, f"killed by {signal.Signals(status - 128).name}"
    if status != 0:
        told = [line.removeprefix("warpglass: ") for line in stderr.splitlines() if line.startswith("warpglass: ")]
        told += _UNLOADABLE.findall(stderr)
        return Verdict.FAILED, python_exception(stderr) or (told[0] if told else f"exit status {status}")
    return (Verdict.WRONG_OUTPUT, wrong) if wrong else (Verdict.PASSED, "")


def _wrong_output(task: Task, finished: Finished) -> str | None:
    if (frames := task.plan.frames_of(task.name)) and not any(frames.glob("frame-*.png")):
        return "no frame was saved"
    return None if task.expected is None else difference(task.expected, finished.stdout, task.plan.tolerance)


def python_exception(messages: str) -> str | None:
    """The line that ends the last traceback."""
    lines = _TRACEBACK.findall(messages)
    return lines[-1] if lines else None


def first_error(messages: str) -> str:
    lines = messages.strip().splitlines() or [""]
    return next((line for cause in _CAUSES for line in lines if cause.search(line)), lines[-1]).strip()


def difference(expected: bytes, actual: bytes, tolerance: float | None) -> str | None:
    """The first line that differs. Space at the end of a line, or of the text, does not count."""
    for number, (wanted, got) in enumerate(itertools.zip_longest(_lines(expected), _lines(actual)), 1):
        if wanted is None or got is None or not _is_same(wanted, got, tolerance):
            return f"line {number}: expected {_quoted(wanted)}, got {_quoted(got)}"
    return None


def _lines(data: bytes) -> list[bytes]:
    return [line.rstrip() for line in user_text.as_utf8(data).rstrip().splitlines()]


def _is_same(wanted: bytes, got: bytes, tolerance: float | None) -> bool:
    if wanted == got or tolerance is None:
        return wanted == got
    left, right = _NUMBER.split(wanted), _NUMBER.split(got)  # text and numbers by turns
    return left[::2] == right[::2] and all(
        math.isclose(float(a), float(b), rel_tol=tolerance, abs_tol=tolerance)
        for a, b in zip(left[1::2], right[1::2], strict=True)
    )


def _quoted(line: bytes | None) -> str:
    if line is None:
        return "the end of the output"
    text = line.decode(errors="backslashreplace")  # Lines that differ must look different.
    return repr(text[:_QUOTED_CHARACTERS]) + "..." * (len(text) > _QUOTED_CHARACTERS)
