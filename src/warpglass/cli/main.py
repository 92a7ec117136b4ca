"""The `warpglass` command."""

import sys

from warpglass.cli import launch, messages


def main() -> None:
    with messages.errors_as_exit_status():
        words, arguments = launch.split_arguments(sys.argv[1:])
        if words[:1] == ["run"] and not any(word.startswith("--") for word in words):
            # There is no option of ours to parse, and loading Typer would double the time of a cached run.
            sys.exit(launch.run(launch.prepare(words[1:], arguments)).status)
        from warpglass.cli.app import app

        app(prog_name="warpglass")
