"""The files that a command's options ask it to write."""

import contextlib
import os
from pathlib import Path

import typer

from warpglass.errors import WarpglassError


def option(name: str, help: str) -> typer.models.OptionInfo:
    info: typer.models.OptionInfo = typer.Option(name, metavar="FILE", help=help)
    return info


def check_writable(path: Path) -> None:
    """Before the run, which may be long."""
    if path.is_dir():
        raise WarpglassError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise WarpglassError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise WarpglassError(f"cannot write {path}: permission denied")


def write(path: Path, contents: str | bytes) -> None:
    """In place, since the path may be a pipe or a link. Half a report is removed, lest it pass for a whole one."""
    is_opened = False
    try:
        with path.open("wb") as file:
            is_opened = True
            file.write(contents.encode(errors="replace") if isinstance(contents, str) else contents)
    except OSError as error:
        if is_opened and path.is_file() and not path.is_symlink():
            with contextlib.suppress(OSError):
                path.unlink()
        raise WarpglassError(f"cannot write {path}: {error.strerror}") from None
