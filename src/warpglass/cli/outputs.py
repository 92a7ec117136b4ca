"""The files that a command's options ask it to write."""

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


def write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise WarpglassError(f"cannot write {path}: {error.strerror}") from None
