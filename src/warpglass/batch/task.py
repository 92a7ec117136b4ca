"""What is sent to a worker, and what comes back."""

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from warpglass import __version__, cache

REFUSED = 2


class Verdict(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    WRONG_OUTPUT = "wrong-output"
    FINDINGS = "findings"
    CRASHED = "crashed"
    BUILD_FAILED = "build-failed"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory-limit"
    OUTPUT_LIMIT = "output-limit"
    NOT_RUN = "not-run"


@dataclass(frozen=True)
class Limits:
    run_s: float
    build_s: float
    memory_bytes: int
    output_bytes: int  # for each of standard output and standard error
    disk_bytes: int


@dataclass(frozen=True)
class Plan:
    """How every submission of a batch is built, run and judged."""

    mode: str
    limits: Limits
    nvcc_flags: tuple[str, ...] = ()
    command: tuple[str, ...] = ()  # what to run after make; by default, the one executable that it made
    arguments: tuple[str, ...] = ()
    tolerance: float | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    device_file: bytes | None = None
    frames: str | None = None  # the folder below which each submission's pictures go
    max_frames: int | None = None
    suppressions: bytes | None = None

    def frames_of(self, submission: str) -> Path | None:
        """The folder for its pictures, if they are saved."""
        parts = ["_" if part == ".." else part for part in submission.split("/")]
        return Path(self.frames, *parts) if self.frames else None


@dataclass(frozen=True)
class File:
    data: bytes
    is_executable: bool
    origin: str  # its path on the user's machine


@dataclass(frozen=True)
class Task:
    """All that a worker needs, so that it need share no file system with the user."""

    name: str  # as the user wrote it
    plan: Plan
    files: Mapping[str, File]  # by path under the worker's folder
    origin: str  # the user's folder that the worker's stands for
    directory: str  # where to build and run, under that folder
    sources: tuple[str, ...]  # from that directory; none if make builds it
    stdin: bytes
    expected: bytes | None
    folders: tuple[str, ...] = ()  # to make even if no file lies in them
    version: str = __version__

    def files_digest(self) -> str:
        parts = [(path, str(file.is_executable), file.data) for path, file in sorted(self.files.items())]
        return cache.digest(repr(self.name), *(part for three in parts for part in three))

    def digest(self) -> str:
        """Changes with anything that could change the result."""
        described = repr((self.plan, self.origin, self.sources, self.folders, self.version, self.expected is None))
        return cache.digest(self.files_digest(), described, self.stdin, self.expected or b"")


@dataclass(frozen=True)
class Result:
    file: str
    status: int  # what `warpglass run`, `check` or `profile` exited with
    verdict: str
    detail: str = ""  # the cause, in a line
    stdout: str = ""
    stderr: str = ""
    report: dict[str, Any] | None = None  # the JSON of `check` or `profile`
    seconds: float = 0.0  # building included
    # What the build read on the worker besides the task's own files, and the `dependencies.fingerprint` of that.
    outside_inputs: Sequence[str] = ()
    fingerprint: str = ""

    @classmethod
    def not_run(cls, file: str, reason: str) -> "Result":
        return cls(file, REFUSED, Verdict.NOT_RUN, reason)

    @property
    def passed(self) -> bool:
        return self.verdict == Verdict.PASSED
