"""The process that builds and runs one submission: a pickled Task on standard input, a Result as JSON on its output.

Its argument is the process id of the worker, which it does not outlive.
"""

import contextlib
import dataclasses
import json
import os
import pickle
import re
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from warpglass import __version__, cache
from warpglass.batch import makefiles, verdicts
from warpglass.batch.confinement import Confinement, Finished
from warpglass.batch.task import REFUSED, Result, Task, Verdict
from warpglass.capi.build import library_folder
from warpglass.debuginfo.ownership import is_library_file
from warpglass.errors import WarpglassError
from warpglass.toolchain import dependencies, disk_space, lookups, nvcc, toolkit
from warpglass.toolchain.translation import for_checking

_REPORTING_S = 30  # for warpglass to start, and to write its report after it has stopped the program


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so as to clean up
    task: Task = pickle.load(sys.stdin.buffer)
    try:
        if task.version != __version__:
            raise WarpglassError(f"the worker has warpglass {__version__}, and the batch is from {task.version}")
        with disk_space.explained(), _workspace(task) as folder, nvcc.work_folder() as logs:
            log, started_ns = Path(logs, "inputs.d"), time.time_ns()
            log.touch()
            os.environ[dependencies.INPUT_LOG] = f"{log} built"
            result = _Attempt(task, folder, owner=int(sys.argv[1])).make()
            result = _with_outside_inputs(result, lookups.read_make_rule(log), folder, started_ns)
            if result.status == REFUSED and (shortage := disk_space.shortage()):  # no fault of the submission's
                result = dataclasses.replace(result, verdict=Verdict.NOT_RUN, detail=shortage)
    except WarpglassError as error:
        result = Result.not_run(task.name, disk_space.shortage() or str(error))
    json.dump(dataclasses.asdict(result), sys.stdout)


def _with_outside_inputs(result: Result, read: Sequence[str], workspace: Path, started_ns: int) -> Result:
    """Notes the headers and libraries that the submission found elsewhere, so that a resumed batch sees them change."""
    paths = {os.path.normpath(path) for path in read if os.path.isabs(path)}
    ours = f"{workspace.parents[2]}/"  # the cache, with the task's own files and our libraries
    outside = sorted(path for path in paths if not (is_library_file(path) or os.path.realpath(path).startswith(ours)))
    if any(dependencies.changed_since(path, started_ns) for path in outside):
        return result
    return dataclasses.replace(result, outside_inputs=outside, fingerprint=dependencies.fingerprint(outside))


@contextlib.contextmanager
def _workspace(task: Task) -> Iterator[Path]:
    """The same files get the same path, so that their build is cached from one batch to the next."""
    home = cache.cache_folder("batch-work").resolve() / task.files_digest()
    with cache.locked(home):
        folder = home / "work"
        shutil.rmtree(folder, ignore_errors=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


class _Attempt:
    def __init__(self, task: Task, folder: Path, owner: int) -> None:
        self._task, self._plan, self._folder = task, task.plan, folder
        self._root = folder / "files"
        self._directory = self._root / task.directory
        self._environment = {"WARPGLASS_THREADS": "1", **os.environ, **task.plan.environment}
        self._started = time.monotonic()
        self._written_ns = time.time_ns()
        self._unpack()
        self._confinement = Confinement(task.plan.limits, folder, owner)

    def make(self) -> Result:
        plan, limits = self._plan, self._plan.limits
        if self._task.sources:
            words = [f"./{name}" for name in self._task.sources]
            flags = [] if words[0].endswith(".py") else ["-I.", *plan.nvcc_flags]
            return self._run([*words, *flags], plan.arguments, limits.build_s + limits.run_s)

        built = self._build()
        if built.breach:
            return self._result(built, built.breach.verdict, built.breach.detail)
        if built.status != 0:
            detail = verdicts.first_error(built.stderr.decode(errors="replace"))
            return self._result(dataclasses.replace(built, status=REFUSED), Verdict.BUILD_FAILED, detail)
        return self._run([], [*(plan.command or [self._executable()]), *plan.arguments], limits.run_s + _REPORTING_S)

    def _unpack(self) -> None:
        self._directory.mkdir(parents=True)
        for name, file in self._task.files.items():
            self._write(name, file.data)
            (self._root / name).chmod(0o755 if file.is_executable else 0o644)
        for name in self._task.folders:
            with contextlib.suppress(FileExistsError, NotADirectoryError):  # A shared file has taken its place.
                (self._root / name).mkdir(parents=True, exist_ok=True)
        (self._folder / "stdin").write_bytes(self._task.stdin)
        (self._folder / "tmp").mkdir()
        self._environment |= {"TMPDIR": str(self._folder / "tmp"), "PWD": str(self._directory)}
        if self._plan.device_file is not None:
            device = self._folder / Path(self._environment["WARPGLASS_DEVICE"]).name
            device.write_bytes(self._plan.device_file)
            self._environment["WARPGLASS_DEVICE"] = str(device)
        if self._plan.suppressions is not None:
            (self._folder / "suppressions").write_bytes(self._plan.suppressions)
            self._environment["WARPGLASS_SUPPRESSIONS"] = str(self._folder / "suppressions")

    def _write(self, name: str, data: bytes) -> None:
        path = self._root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        os.utime(path, ns=(self._written_ns, self._written_ns))  # The order of writing must not matter to make.

    def _build(self) -> Finished:
        """Whichever way the Makefile looks for nvcc, it finds ours."""
        if not shutil.which("make"):
            raise WarpglassError("make is not installed on the worker")
        home = toolkit.complete(library_folder())
        contents = {name: file.data for name, file in self._task.files.items()}
        for name in makefiles.among(contents):
            self._write(name, makefiles.with_toolkit(contents[name], home))
        flags = [*self._plan.nvcc_flags, *(for_checking(self._plan.nvcc_flags) if self._plan.mode == "check" else [])]
        self._environment |= {
            "PATH": os.pathsep.join([str(home / "bin"), os.environ.get("PATH", os.defpath)]),
            "NVCC_APPEND_FLAGS": shlex.join(flags),
            "NVCC": "nvcc",
        }
        overrides = [f"{name}={home}" for name in ("CUDA_PATH", "CUDA_HOME", "CUDA_DIR")]
        built = self._execute(["make", *overrides], Path(os.devnull), self._plan.limits.build_s)
        return dataclasses.replace(built, stdout=b"", stderr=built.stdout + built.stderr)

    def _executable(self) -> str:
        by_content: dict[str, str] = {}  # Of copies, the one nearest the top counts.
        for path in sorted(filter(_is_program, self._root.rglob("*")), key=lambda path: (len(path.parts), path)):
            name = path.relative_to(self._root)
            if str(name) not in self._task.files and "CMakeFiles" not in name.parts:
                by_content.setdefault(cache.digest(path.read_bytes()), str(name))
        made = sorted(by_content.values())
        if len(made) != 1:
            found = f"several programs ({', '.join(made)})" if made else "no program"
            raise WarpglassError(f"make built {found}; say what to run with --command")
        return f"./{made[0]}"

    def _run(self, words: Sequence[str], arguments: Sequence[str], seconds: float) -> Result:
        plan, report_file = self._plan, self._folder / "report.json"
        options = [f"--timeout={plan.limits.run_s}", *([] if plan.mode == "run" else [f"--json={report_file}"])]
        warpglass = [sys.executable, "-P", "-m", "warpglass"]
        command = [*warpglass, plan.mode, *options, *words, "--", *arguments]
        if plan.max_frames:  # Only `run` makes a display, for any command under it.
            frames = [f"--frames={folder}"] if (folder := plan.frames_of(self._task.name)) else []
            command = [*warpglass, "run", f"--max-frames={plan.max_frames}", *frames, "--", *command]
        finished = self._execute(command, self._folder / "stdin", seconds)
        report = None
        with contextlib.suppress(OSError, ValueError):
            report = self._with_users_paths(json.loads(report_file.read_bytes()))
        return self._result(finished, *verdicts.judge(self._task, finished, report), report)

    def _execute(self, command: Sequence[str], stdin: Path, seconds: float) -> Finished:
        with stdin.open("rb") as stream:
            return self._confinement.run(command, self._directory, self._environment, stream, seconds)

    def _result(
        self, finished: Finished, verdict: Verdict, detail: str, report: dict[str, Any] | None = None
    ) -> Result:
        return Result(
            file=self._task.name,
            status=finished.status,
            verdict=verdict,
            detail=detail.replace(f"{self._directory}/", ""),
            stdout=finished.stdout.decode(errors="replace"),
            stderr=self._with_users_paths(finished.stderr.decode(errors="replace")),
            report=report,
            seconds=round(time.monotonic() - self._started, 3),
        )

    def _with_users_paths(self, value: Any) -> Any:
        """Text or JSON in which the worker's copy of each file is replaced by the original."""
        if isinstance(value, dict):
            return {self._with_users_paths(key): self._with_users_paths(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._with_users_paths(item) for item in value]
        if not isinstance(value, str) or str(self._root) not in value:
            return value
        value = re.sub(r"/(\./)+", "/", value)
        for name in sorted(self._task.files, key=len, reverse=True):
            value = value.replace(str(self._root / name), self._task.files[name].origin)
        return value.replace(str(self._root), self._task.origin)


def _is_program(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.X_OK) or ".so" in path.suffixes:
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


if __name__ == "__main__":
    main()
