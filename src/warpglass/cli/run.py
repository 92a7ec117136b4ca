"""`warpglass run`."""

import typer

from warpglass.cli import arguments, launch


def run(
    context: typer.Context,
    words: arguments.Words = None,
    device: arguments.Device = None,
    device_count: arguments.DeviceCount = None,
    timeout: arguments.Timeout = None,
) -> None:
    """Build a CUDA program if need be, and run it on the virtual GPU."""
    job = launch.prepare(words or [], arguments.program_arguments(context), device=device, device_count=device_count)
    raise typer.Exit(launch.run(job, timeout).status)
