"""`warpglass profile`."""

import contextlib
import enum
import json
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpglass import devices
from warpglass.cli import arguments, launch, messages, output_kinds, outputs

if TYPE_CHECKING:
    from warpglass.tools.profile.schema import Profile

OVER_BUDGET = 1
QUIET_START_S = 5
PROGRESS_EVERY_S = 10


class Clock(enum.StrEnum):
    MODEL = "model"
    REAL = "real"


def _list_metrics(wanted: bool) -> None:
    if wanted:
        from warpglass.tools.profile.metrics import DESCRIPTIONS

        for name, description in {"time_us": "predicted time (µs)", **DESCRIPTIONS}.items():
            print(f"{name:62} {description}")
        raise typer.Exit


def profile(
    context: typer.Context,
    words: arguments.Words = None,
    device: arguments.Device = None,
    device_count: arguments.DeviceCount = None,
    timeout: arguments.Timeout = None,
    json_file: Annotated[Path | None, outputs.option("--json", "Write the profile as JSON.")] = None,
    html_file: Annotated[
        Path | None, outputs.option("--html", "Write the report as one page that works offline.")
    ] = None,
    perfetto_file: Annotated[
        Path | None, outputs.option("--perfetto", "Write the timeline for ui.perfetto.dev.")
    ] = None,
    fail_if: Annotated[
        list[str] | None,
        typer.Option(metavar="'[KERNEL:] METRIC > N'", help="Exit with 1 if any launch meets this. May be repeated."),
    ] = None,
    baseline: Annotated[Path | None, outputs.option("--baseline", "Show what changed since this --json file.")] = None,
    clock: Annotated[
        Clock,
        typer.Option(envvar="WARPGLASS_CLOCK", help="What CUDA events report: predicted time, or this machine's."),
    ] = Clock.MODEL,
    quiet: arguments.Quiet = False,
    _metrics: Annotated[
        bool, typer.Option("--list-metrics", callback=_list_metrics, is_eager=True, help="List the metrics.")
    ] = False,
) -> None:
    """Run a CUDA program, and say how fast each kernel would be on a real GPU, why, and what to change."""
    from warpglass.report import perfetto, profile_text
    from warpglass.tools.profile.baseline import Baseline
    from warpglass.tools.profile.budgets import Budget

    budgets = [Budget.parse(text) for text in fail_if or ()]
    earlier = Baseline.load(baseline) if baseline else None
    program_arguments = arguments.program_arguments(context)
    files = outputs.Outputs(
        {
            "--json": (json_file, output_kinds.JSON),
            "--html": (html_file, output_kinds.HTML),
            "--perfetto": (perfetto_file, output_kinds.PERFETTO),
        },
        outputs.named_by([*(words or []), *program_arguments]),
    )
    job = launch.prepare(
        words or [],
        program_arguments,
        device=device,
        device_count=device_count,
        environment={"WARPGLASS_MODE": "profile", "WARPGLASS_CLOCK": clock.value},
    )
    outcome, result = run_profiled(job, timeout)
    result["program"] = _program_name(words or [])
    if earlier:
        result["baseline"] = earlier.compare(result)
    contents = {
        "--json": lambda: json.dumps(result) + "\n",
        "--html": lambda: _page(result),
        "--perfetto": lambda: perfetto.render(result),
    }
    with files.written(contents):
        console = messages.console()
        if earlier:
            profile_text.render_changes(result, console)
        if not quiet:
            profile_text.render(result, console)
    breaches = [breach for budget in budgets for breach in budget.breaches(result)]
    for breach in breaches:
        messages.tell(breach)
    raise typer.Exit(outcome.status or (OVER_BUDGET if breaches else 0))


def _program_name(words: list[str]) -> str:
    """The first source file or script, or else the command."""
    sources = (word for word in words if word.endswith((".cu", ".cpp", ".py")))
    return os.path.basename(next(sources, words[0] if words else ""))


def run_profiled(
    job: launch.Job, timeout: float | None = None, streams: launch.Streams = (None, None, None)
) -> "tuple[launch.Outcome, Profile]":
    """Run a job whose environment has WARPGLASS_MODE=profile, and merge what its processes leave."""
    from warpglass.tools.parts import take_parts
    from warpglass.tools.profile import assembly

    with launch.run_folder() as folder:
        with _progress_shown(folder):
            outcome = launch.execute(job, folder, timeout=timeout, streams=streams)
        ending = {"how": outcome.ending, "status": outcome.program_status}
        parts = list(take_parts(folder, "profile").values())
        lost = len(list(folder.glob("*.progress"))) - len(parts)
        notes = (
            [f"{lost} process(es) ended too abruptly to leave a profile, as by _exit or SIGKILL."] if lost > 0 else []
        )
    device, mixture = _device_used(parts, job.environment["WARPGLASS_DEVICE"])
    return outcome, assembly.merge(devices.load(device), parts, ending, [*notes, *mixture])


def _device_used(parts: "list[Profile]", offered: str) -> tuple[str, list[str]]:
    """The device that the profile is of, since a program may choose its own, and a note if it used several kinds."""
    kernels: dict[str, list[str]] = {}
    for part in parts:
        for kernel in part["kernels"]:
            kernels.setdefault(part["device"], []).append(kernel["name"])
    used = list(kernels) or [part["device"] for part in parts]
    loadable = (name for name in used if name in devices.names() or os.path.isfile(name))  # It may have been temporary.
    device = offered if offered in used else next(loadable, offered)
    if kernels.keys() <= {device}:
        return device, []
    listed = " and ".join(f"{name} ({', '.join(dict.fromkeys(names))})" for name, names in kernels.items())
    return device, [
        f"Kernels ran on {listed}. Each launch is timed for its own device, but totals mix them, "
        f"and peak rates are those of {device}."
    ]


@contextlib.contextmanager
def _progress_shown(folder: Path) -> Iterator[None]:
    """In whole lines, since the program shares the terminal."""
    from warpglass.tools.profile import progress

    is_over = threading.Event()

    def show() -> None:
        pause = QUIET_START_S
        while not is_over.wait(pause):
            if line := progress.describe(folder):
                messages.tell(line)
            pause = PROGRESS_EVERY_S

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def _page(result: "Profile") -> str:
    from warpglass.report import profile_html

    return profile_html.render(result)
