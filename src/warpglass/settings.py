"""The WARPGLASS_* environment variables, which carry settings to every process under a command.

Each reader looks at the environment when it is called. An empty variable counts as unset. A test harness may start a
program with an environment of its own; that program takes the variables from the command above it.
"""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from warpglass.errors import WarpglassError
from warpglass.platform import processes

DEFAULT_DEVICE = "h100"
DEFAULT_CACHE_MB = 2048
MODES = ("run", "check", "profile", "debug")
MOST_CACHE_MB = 1 << 30
MOST_DEVICES = 64
MOST_THREADS = 1024
_OFFER = "warpglass-settings"


def device() -> str:
    """The virtual device: a built-in name, or the path of a TOML description."""
    return text("DEVICE") or DEFAULT_DEVICE


def device_count() -> int:
    """How many virtual devices a process has."""
    return integer("DEVICE_COUNT", default=1, least=1, most=MOST_DEVICES)


def threads() -> int:
    """How many worker threads run kernels: by default, one for each core that the process may use."""
    return integer("THREADS", default=processes.usable_cores(), least=1, most=MOST_THREADS)


def mode() -> str:
    """The tool that observes the process: one of `MODES`."""
    value = text("MODE") or "run"
    if value not in MODES:
        raise WarpglassError(f"WARPGLASS_MODE must be one of {', '.join(MODES)}, not {value!r}")
    return value


def builds_unoptimised() -> bool:
    """Whether the tool wants kernels built with -G: the optimiser deletes mistakes, and variables."""
    return mode() in ("check", "debug")


def exact_approx() -> bool:
    """Whether ex2, rcp, sqrt, rsqrt and div `.approx` give a GPU's very bits. Otherwise they are faster."""
    return switch("EXACT_APPROX", default=True)


def cache() -> Path | None:
    """The cache folder that the user chose, if any."""
    return path("CACHE")


def cache_bytes() -> int:
    """How large the cache may grow."""
    return integer("CACHE_MB", default=DEFAULT_CACHE_MB, least=0, most=MOST_CACHE_MB) << 20


def run_folder() -> Path | None:
    """Where this process leaves its outcome and reports. None unless a `warpglass` command started it."""
    return path("RUN")


def offer(environment: Mapping[str, str]) -> IO[bytes]:
    """While the result is open, these are the settings of any descendant whose environment was cleared."""
    ours = (f"{name}={value}" for name, value in environment.items() if name.startswith("WARPGLASS_"))
    return processes.offer(_OFFER, os.fsencode("\0".join(ours)))


def inherited() -> dict[str, str]:
    """The variables of the command above this process, if our environment has lost them."""
    return {} if "WARPGLASS_RUN" in os.environ else _offered()


@functools.cache
def _offered() -> dict[str, str]:
    data = processes.offered(_OFFER)
    return dict(line.split("=", 1) for line in os.fsdecode(data).split("\0")) if data else {}


def text(name: str) -> str | None:
    """The value of WARPGLASS_<name>, or None."""
    variable = f"WARPGLASS_{name}"
    return os.environ.get(variable, inherited().get(variable)) or None


def path(name: str) -> Path | None:
    """WARPGLASS_<name> as an absolute path."""
    value = text(name)
    return Path(os.path.abspath(os.path.expanduser(value))) if value else None


def integer(name: str, *, default: int, least: int, most: int) -> int:
    """WARPGLASS_<name> as a whole number. Raises WarpglassError if it is none, or out of range."""
    value = text(name)
    if value is None:
        return default
    try:
        if least <= int(value) <= most:
            return int(value)
    except ValueError:
        pass
    raise WarpglassError(f"WARPGLASS_{name} must be a whole number from {least} to {most}, not {value!r}")


def switch(name: str, *, default: bool = False) -> bool:
    """WARPGLASS_<name> as on or off. Raises WarpglassError if it is neither."""
    value = text(name)
    if value is None:
        return default
    if value.lower() in ("1", "on", "true", "yes"):
        return True
    if value.lower() in ("0", "off", "false", "no"):
        return False
    raise WarpglassError(f"WARPGLASS_{name} must be 1 or 0, not {value!r}")
