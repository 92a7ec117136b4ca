"""The arguments that every command which runs a PROGRAM shares."""

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from warpglass import settings
from warpglass.cli import launch, messages
from warpglass.errors import WarpglassError
from warpglass.toolchain import options

_PROGRAM_ARGUMENTS = "warpglass.program_arguments"
_ALIKE = 0.82  # a letter or two apart


class ProgramCommand(TyperCommand):
    """Leaves options that it does not know for nvcc, and sets aside what follows `--` for the program."""

    ignore_unknown_options = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, ctx.meta[_PROGRAM_ARGUMENTS] = launch.split_arguments(args)
        rest = super().parse_args(ctx, words)
        _catch_misplaced_options(ctx, ctx.params.get("words") or ())
        return rest


def _catch_misplaced_options(context: Any, words: Sequence[str]) -> None:
    """Among the words left for nvcc or the program, finds those that were meant for us."""
    if not words:
        return
    is_for_nvcc, ours = launch.needs_building(words), _option_names(context.command)
    for option in options.parse(words).options if is_for_nvcc else map(options.Option, words):
        name = option.name.partition("=")[0]
        if not name.startswith("--") or options.is_known(name):
            continue
        meant = difflib.get_close_matches(name, ours, n=1, cutoff=_ALIKE)
        if not is_for_nvcc:
            if meant:
                messages.tell(f"{name} goes to the program; if it was meant for warpglass, write {meant[0]}")
            continue
        commands = context.parent.command.commands
        if owners := [owner for owner, command in commands.items() if name in _option_names(command)]:
            problem = f"{name} is an option of {', '.join(owners)}, not of {context.info_name}"
            if name in ("--frames", "--max-frames"):
                problem += f"; write `warpglass run {name} ... -- warpglass {context.info_name} ...`"
            raise WarpglassError(problem)
        if meant:
            raise WarpglassError(f"there is no option {name}; did you mean {meant[0]}?")


def _option_names(command: Any) -> list[str]:
    return [name for parameter in command.params for name in parameter.opts if name.startswith("--")]


def program_arguments(context: typer.Context) -> list[str]:
    return list(context.meta[_PROGRAM_ARGUMENTS])


def _positive(seconds: float | None) -> float | None:
    if seconds is not None and not seconds > 0:
        raise typer.BadParameter("must be a positive number of seconds")
    return seconds


Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="PROGRAM",
        help="Source files and nvcc flags, or an executable or any command. Its arguments follow `--`.",
        show_default=False,
    ),
]
Device = Annotated[
    str | None,
    typer.Option(
        "--device",
        metavar="NAME",
        help="A name from `warpglass devices`, or a TOML file. By default, WARPGLASS_DEVICE or h100.",
    ),
]
DeviceCount = Annotated[
    int | None,
    typer.Option(
        "--device-count", metavar="N", min=1, max=settings.MOST_DEVICES, help="How many such devices there are."
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        callback=_positive,
        help="Stop the program after this long, not counting its build, and exit with 124.",
    ),
]
Frames = Annotated[
    Path | None,
    typer.Option("--frames", metavar="FOLDER", help="Run a GLUT program with no display, and save its pictures here."),
]
MaxFrames = Annotated[
    int | None,
    typer.Option("--max-frames", metavar="N", min=1, max=10**9, help="With no display, end it after N pictures."),
]
Quiet = Annotated[bool, typer.Option("--quiet", help="Do not print the report; only write the files asked for.")]
ScheduleSeed = Annotated[
    int | None,
    typer.Option(
        "--schedule-seed",
        metavar="N",
        min=0,
        max=2**62,
        help="Shuffle the order of blocks and warps, in the same way for the same N.",
    ),
]


def seed_environment(seed: int | None) -> dict[str, str]:
    return {} if seed is None else {"WARPGLASS_SCHEDULE_SEED": str(seed)}
