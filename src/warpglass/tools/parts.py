"""Each process leaves its part of a tool's report in the run's folder, for the command to merge."""

from __future__ import annotations

import json
import os
import time
from pathlib import Path
from typing import Any

from warpglass import cache


def new_part(folder: Path, tool: str) -> Path:
    """Where this process leaves its part. The names sort by when this was called."""
    return folder / f"{time.time_ns():020}-{os.getpid()}.{tool}"


def owner(name: str) -> int:
    """The id of the process whose part has this file name."""
    return int(Path(name).stem.partition("-")[2])


def save_part(path: Path, part: object) -> None:
    """As JSON, in place of any earlier version."""
    cache.write_atomically(path, json.dumps(part).encode())


def read_parts(folder: Path, tool: str, but: Path | None = None) -> dict[str, Any]:
    """The saved parts by their files' names, except one."""
    return {path.name: json.loads(path.read_bytes()) for path in sorted(folder.glob(f"*.{tool}")) if path != but}


def take_parts(folder: Path, tool: str, but: Path | None = None) -> dict[str, Any]:
    """The same, but they are removed, so that they are not reported twice."""
    parts = read_parts(folder, tool, but)
    for name in parts:
        (folder / name).unlink(missing_ok=True)
    return parts
