"""`warpglass batch`."""

import enum
import importlib.util
import math
import os
import re
import shlex
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpglass import devices, settings
from warpglass.cli import arguments, messages, output_kinds, outputs
from warpglass.errors import WarpglassError
from warpglass.platform import processes

if TYPE_CHECKING:
    from warpglass.batch.session import Batch

SOME_FAILED = 1
# These describe this machine or this process, so they are not sent to the workers.
_LOCAL_SETTINGS = ("WARPGLASS_CACHE", "WARPGLASS_RUN", "WARPGLASS_MODE")


class Mode(enum.StrEnum):
    RUN = "run"
    CHECK = "check"
    PROFILE = "profile"


class BatchCommand(arguments.ProgramCommand):
    ignore_unknown_options = False


def _size(text: str, option: str) -> int:
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([KMGT]?)(?:i?B)?", text, re.IGNORECASE)
    count = int(float(match[1]) * 1024 ** ["", *"KMGT"].index(match[2].upper())) if match else 0
    if count <= 0:
        raise WarpglassError(f"{option} must be a positive size, such as 512M or 2G, not {text!r}")
    return count


def _positive(number: float | None) -> float | None:
    if number is not None and not 0 < number < math.inf:
        raise typer.BadParameter("must be a positive number")
    return number


def _option(name: str, metavar: str, help: str) -> typer.models.OptionInfo:
    callback = _positive if metavar in ("SECONDS", "NUMBER") else None
    info: typer.models.OptionInfo = typer.Option(name, metavar=metavar, help=help, callback=callback)
    return info


def batch(
    context: typer.Context,
    mode: Annotated[Mode, typer.Argument(help="What to do with each submission.", show_default=False)],
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="Source files, Python scripts, folders with a Makefile, or folders of these. Arguments follow `--`.",
            show_default=False,
        ),
    ],
    shared: Annotated[
        list[Path] | None,
        _option("--with", "PATH", "A file or folder to put beside each submission; a source is built with it."),
    ] = None,
    stdin: Annotated[
        str | None, _option("--stdin", "FILE", "Standard input. {} is each submission's path less its suffix.")
    ] = None,
    expect: Annotated[str | None, _option("--expect", "FILE", "The expected output, as in '{}.out'.")] = None,
    tolerance: Annotated[
        float | None, _option("--tolerance", "NUMBER", "How far a number may be from the expected one.")
    ] = None,
    nvcc_flags: Annotated[str, _option("--nvcc-flags", "'FLAGS'", "Added to every build.")] = "",
    command: Annotated[str, _option("--command", "'WORDS'", "What to run after make, if not what it built.")] = "",
    device: arguments.Device = None,
    device_count: arguments.DeviceCount = None,
    frames: arguments.Frames = None,
    max_frames: arguments.MaxFrames = None,
    timeout: Annotated[float, _option("--timeout", "SECONDS", "For each program, not counting its build.")] = 60,
    build_timeout: Annotated[float, _option("--build-timeout", "SECONDS", "For each build.")] = 300,
    max_memory: Annotated[str, _option("--max-memory", "SIZE", "For each submission's processes together.")] = "4G",
    max_output: Annotated[str, _option("--max-output", "SIZE", "For each of its two output streams.")] = "4M",
    max_disk: Annotated[str, _option("--max-disk", "SIZE", "For the files that it writes in its folder.")] = "1G",
    json_file: Annotated[Path | None, _option("--json", "FILE", "Write results, output and reports.")] = None,
    csv_file: Annotated[Path | None, _option("--csv", "FILE", "Write a row for each submission.")] = None,
    junit_file: Annotated[Path | None, _option("--junit", "FILE", "Write JUnit XML.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", min=1, max=1024, help="How many at once. By default, one a core."),
    ] = None,
    scheduler: Annotated[
        str | None, _option("--scheduler", "ADDRESS", "Use this Dask scheduler's workers, not this machine.")
    ] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Do not resume an interrupted batch.")] = False,
) -> None:
    """Run, check or profile many programs, each in its own process and under limits. This is not a sandbox."""
    if not all(map(importlib.util.find_spec, ("distributed", "psutil", "cryptography"))):
        raise WarpglassError("batch needs Dask; install it with: pip install 'warpglass[batch]'")
    from warpglass.batch.journal import Journal
    from warpglass.batch.session import Batch
    from warpglass.batch.submissions import Packer
    from warpglass.batch.task import Limits, Plan
    from warpglass.cli.frames import recording

    if scheduler and jobs:
        raise WarpglassError("--jobs is for this machine; with --scheduler, each worker's --nthreads decides")
    if frames and (scheduler or not max_frames):
        raise WarpglassError("--frames needs --max-frames, to limit the files, and cannot go with --scheduler")
    files = outputs.Outputs(
        {
            "--json": (json_file, output_kinds.JSON),
            "--csv": (csv_file, output_kinds.CSV),
            "--junit": (junit_file, output_kinds.JUNIT),
        },
        [*paths, *(shared or [])],
    )
    key = devices.load(device or settings.device()).key
    plan = Plan(
        mode=mode.value,
        limits=Limits(
            run_s=timeout,
            build_s=build_timeout,
            memory_bytes=_size(max_memory, "--max-memory"),
            output_bytes=_size(max_output, "--max-output"),
            disk_bytes=_size(max_disk, "--max-disk"),
        ),
        nvcc_flags=_words(nvcc_flags, "--nvcc-flags"),
        command=_words(command, "--command"),
        arguments=tuple(arguments.program_arguments(context)),
        tolerance=tolerance,
        environment=_environment(key, device_count or settings.device_count()),
        device_file=None if key in devices.names() else Path(key).read_bytes(),
        frames=str(frames.absolute()) if frames else None,
        max_frames=max_frames,
        suppressions=_checked_suppressions() if mode is Mode.CHECK else None,
    )
    packer, journal = Packer(plan, shared or [], stdin, expect), Journal(mode.value, paths)
    work = Batch(packer.find(paths), packer, journal)
    if not work.names:
        raise WarpglassError("there is no submission to run: every path is a shared file")
    files.protect(packer.companions(work.names))
    if overlooked := packer.overlooked(paths, work.names):
        listed = ", ".join(map(repr, overlooked))
        messages.tell(f"left out, as they neither are nor hold a .cu file or a folder with a Makefile: {listed}")
    if restart:
        journal.discard()
    work.resume()
    for folder in filter(None, map(plan.frames_of, work.unfinished)):
        recording.clear(folder)  # now, or a submission that no longer builds would keep its old pictures
    try:
        _run(work, scheduler, jobs or processes.usable_cores())
    finally:
        _report(work, mode.value, files)
    journal.discard()
    raise typer.Exit(0 if all(result.passed for result in work.results) else SOME_FAILED)


def _run(work: "Batch", scheduler: str | None, jobs: int) -> None:
    from warpglass.batch import display

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    total, done = len(work.names), len(work.results)
    if done:
        messages.tell(f"resuming: {done} of {total} were finished before (--restart runs them again)")
    with display.progress(messages.console(), total, done) as on_result:
        work.run(scheduler, jobs, on_result, messages.tell)


def _report(work: "Batch", mode: str, files: outputs.Outputs) -> None:
    from warpglass.batch import display, formats

    results, unfinished = work.results, work.unfinished
    if not results:
        return
    renderers = {
        "--json": lambda: formats.as_json(mode, results, unfinished),
        "--csv": lambda: formats.as_csv(results),
        "--junit": lambda: formats.as_junit(mode, results, unfinished),
    }
    with files.written(renderers):
        display.show_table(messages.console(), results)
    if unfinished:
        messages.tell(f"{len(unfinished)} of {len(work.names)} are unfinished; the same command resumes the batch")


def _environment(device: str, device_count: int) -> dict[str, str]:
    settings.threads()  # A bad value is better reported once than in every row.
    names = [name for name in sorted(os.environ) if name.startswith("WARPGLASS_") and name not in _LOCAL_SETTINGS]
    chosen = {"WARPGLASS_DEVICE": device, "WARPGLASS_DEVICE_COUNT": str(device_count)}
    return {name: os.environ[name] for name in names} | chosen


def _checked_suppressions() -> bytes | None:
    """The suppression file, for the workers. A mistake in `check`'s settings is refused here, and blames no one."""
    from warpglass.tools.check.findings.suppressions import Suppressions
    from warpglass.tools.check.options import Options

    Options.from_environment()
    if path := settings.path("SUPPRESSIONS"):
        Suppressions([path])
    return path.read_bytes() if path else None


def _words(text: str, option: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise WarpglassError(f"{option}: {error}") from None
