"""`warpglass check`."""

import contextlib
import dataclasses
import enum
import json
import os
import signal
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpglass.cli import arguments, launch, messages, output_kinds, outputs, supervision
from warpglass.errors import WarpglassError
from warpglass.toolchain.translation import for_checking

if TYPE_CHECKING:
    from warpglass.tools.check.findings.suppressions import Suppressions
    from warpglass.tools.check.schema import Ending, Report

# Optimisation removes faulty accesses and the names of local variables, and on the host the frames of tail calls.
# With DWARF 5, addr2line names the wrong file for a class's inline functions.
_HOST_FLAGS = ("-Xcompiler", "-fno-optimize-sibling-calls,-gdwarf-4")
FOUND = 1


class Leaks(enum.StrEnum):
    AUTO = "auto"
    ALL = "all"
    NONE = "none"


def check(
    context: typer.Context,
    words: arguments.Words = None,
    device: arguments.Device = None,
    device_count: arguments.DeviceCount = None,
    timeout: arguments.Timeout = None,
    json_file: Annotated[Path | None, outputs.option("--json", "Write the findings as JSON.")] = None,
    sarif_file: Annotated[Path | None, outputs.option("--sarif", "Write them as SARIF, for code scanning.")] = None,
    html_file: Annotated[Path | None, outputs.option("--html", "Write them as one page that works offline.")] = None,
    error_exitcode: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=255, help="The exit status if there are findings. 0 keeps the program's."),
    ] = FOUND,
    suppressions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", envvar="WARPGLASS_SUPPRESSIONS", help="Findings to leave out. May be repeated."),
    ] = None,
    leaks: Annotated[
        Leaks, typer.Option(envvar="WARPGLASS_LEAKS", help="auto reports leaks only if the program frees other memory.")
    ] = Leaks.AUTO,
    schedule_seed: arguments.ScheduleSeed = None,
    trace: Annotated[
        str | None,
        typer.Option(metavar="BLOCK:THREAD", help="Print the lines that one thread runs, with its loads and stores."),
    ] = None,
    quiet: arguments.Quiet = False,
) -> None:
    """Run a CUDA program, and find the bugs that a real GPU hides: bad accesses, races, unset values and more."""
    from warpglass.report import findings_text, sarif
    from warpglass.tools.check.findings.suppressions import Suppressions
    from warpglass.tools.check.options import Traced

    accepted = Suppressions(suppressions or ())
    program_arguments = arguments.program_arguments(context)
    command = [*(words or []), *program_arguments]
    files = outputs.Outputs(
        {
            "--json": (json_file, output_kinds.JSON),
            "--sarif": (sarif_file, output_kinds.SARIF),
            "--html": (html_file, output_kinds.HTML),
        },
        [*outputs.named_by(command), *(suppressions or ())],
    )
    environment = {"WARPGLASS_LEAKS": leaks.value, **arguments.seed_environment(schedule_seed)}
    if trace is not None:
        Traced.parse(trace)
        environment["WARPGLASS_TRACE"] = trace
    job = prepare(words or [], program_arguments, device=device, device_count=device_count, environment=environment)
    outcome, report = run_checked(job, timeout, accepted, command)
    contents = {
        "--json": lambda: json.dumps(report, indent=2) + "\n",
        "--sarif": lambda: sarif.render(report),
        "--html": lambda: _page(report),
    }
    with files.written(contents):
        if not quiet:
            findings_text.render(report, messages.console())
    raise typer.Exit(exit_status(outcome, report, error_exitcode))


def prepare(
    words: Sequence[str],
    program_arguments: Sequence[str] = (),
    *,
    device: str | None = None,
    device_count: int | None = None,
    environment: dict[str, str] | None = None,
) -> launch.Job:
    """Build the program for checking, and meanwhile the detector, which is slow the first time."""
    from warpglass.tools.check.host.hooks import build as hooks

    folders: list[str] = []

    def more_flags(given: Sequence[str]) -> list[str]:
        if not hooks.can_instrument(given):
            return [*for_checking(given), *_HOST_FLAGS]
        folders.append(str(hooks.library().parent))
        return [*for_checking(given), *_HOST_FLAGS, *hooks.nvcc_flags(given)]

    builder = threading.Thread(target=_build_detector, daemon=True)
    builder.start()
    job = launch.prepare(
        words,
        program_arguments,
        device=device,
        device_count=device_count,
        more_flags=more_flags,
        environment={"WARPGLASS_MODE": "check", **(environment or {})},
    )
    builder.join()
    path = os.pathsep.join([job.environment["LD_LIBRARY_PATH"], *folders])
    return dataclasses.replace(job, environment={**job.environment, "LD_LIBRARY_PATH": path})


def _build_detector() -> None:
    """With the C that runs beside it, so that none of this counts against --timeout."""
    from warpglass.machine.scheduler import library as scheduler
    from warpglass.tools.check.detector.library import DETECTOR
    from warpglass.tools.check.host import page_watch

    with contextlib.suppress(WarpglassError):  # the program tries again, and says why
        DETECTOR.object_code(lambda: messages.tell("compiling the checker; this happens once, and --timeout waits"))
        scheduler.library_file()
        page_watch.library_file()


def run_checked(
    job: launch.Job, timeout: float | None, suppressions: "Suppressions", command: Sequence[str]
) -> "tuple[launch.Outcome, Report]":
    """Run a job from `prepare`, and merge what its processes leave."""
    from warpglass.tools.check import results
    from warpglass.tools.check.schema import LEFT_RUNNING, REFUSED, UNFINISHED
    from warpglass.tools.parts import owner, read_parts, take_parts

    with launch.run_folder() as folder:
        outcome = launch.execute(job, folder, timeout=timeout)
        # The id of a process that has finished may be another's by now.
        unfinished = {owner(name) for name, part in read_parts(folder, "check").items() if UNFINISHED in part["notes"]}
        left = supervision.left_running(folder, unfinished)
        saved = take_parts(folder, "check")
    if any(owner(name) in left for name in saved):  # one that uses CUDA, and not just a build's daemon
        outcome = dataclasses.replace(outcome, status=outcome.status or messages.REFUSED)
    parts = list(saved.values())
    if outcome.program_status and job.environment.get("WARPGLASS_LEAKS") != Leaks.ALL:
        for part in parts:  # a program that gives up does not tidy up
            part["findings"] = [finding for finding in part["findings"] if finding["kind"] != "leak"]
    device = job.environment["WARPGLASS_DEVICE"]
    report = results.make_report(parts, command, device, _ending(outcome), suppressions)
    if outcome.ending == "refused":
        report["notes"].append(REFUSED)
    if left:
        report["notes"].append(f"{LEFT_RUNNING} {', '.join(sorted({*left.values()}))}")
    return outcome, report


def exit_status(outcome: launch.Outcome, report: "Report", error_exitcode: int = FOUND) -> int:
    is_decided = outcome.ending in ("timeout", "interrupt", "refused")
    return error_exitcode if report["findings"] and error_exitcode and not is_decided else outcome.status


def _ending(outcome: launch.Outcome) -> "Ending":
    if outcome.ending == "timeout" or outcome.ending == "interrupt":
        return {"how": outcome.ending, "status": None, "signal": None}
    if outcome.ending == "signal":
        number = outcome.program_status - 128
        name = signal.Signals(number).name if number in list(signal.Signals) else f"signal {number}"
        return {"how": "crash", "status": None, "signal": name}
    if outcome.ending == "fault":  # the status may be ours, in place of the program's 0
        return {"how": "fault", "status": outcome.program_status, "signal": None}
    return {"how": "exit", "status": outcome.program_status, "signal": None}


def _page(report: "Report") -> str:
    from warpglass.report import findings_html

    return findings_html.render(report)
