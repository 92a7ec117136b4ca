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


def has_part(folder: Path, tool: str, pid: int) -> bool:
    """Whether that process has saved one."""
    return any(folder.glob(f"*-{pid}.{tool}"))


def save_part(path: Path, part: object) -> None:
    """As JSON, in place of any earlier version."""
    cache.write_atomically(path, json.dumps(part).encode())


def take_parts(folder: Path, tool: str, but: Path | None = None) -> dict[str, Any]:
    """The saved parts by their files' names, except one. They are removed, so that they are not reported twice."""
    paths = [path for path in sorted(folder.glob(f"*.{tool}")) if path != but]
    parts = {path.name: json.loads(path.read_bytes()) for path in paths}
    for path in paths:
        path.unlink(missing_ok=True)
    return parts
