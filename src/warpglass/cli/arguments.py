"""The arguments that every command which runs a PROGRAM shares."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from warpglass import settings
from warpglass.cli import launch

_PROGRAM_ARGUMENTS = "warpglass.program_arguments"


class ProgramCommand(TyperCommand):
    """Leaves options that it does not know for nvcc, and sets aside what follows `--` for the program."""

    ignore_unknown_options = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, ctx.meta[_PROGRAM_ARGUMENTS] = launch.split_arguments(args)
        return super().parse_args(ctx, words)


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
