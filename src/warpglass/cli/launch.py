"""Builds a PROGRAM, runs it on the virtual GPU and works out the exit status, for every command that takes one."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from warpglass import devices, settings
from warpglass.capi.build import library_folder, redirection
from warpglass.cli import messages, supervision
from warpglass.clients import adapters
from warpglass.errors import WarpglassError
from warpglass.process.run_flags import RunFlag
from warpglass.toolchain import binaries, build_environment, options, program, toolkit

Ending = Literal["exit", "fault", "refused", "signal", "interrupt", "timeout"]
Streams = tuple[IO[bytes] | None, IO[bytes] | None, IO[bytes] | None]

_COMPILER_INPUTS = (*options.SOURCE_SUFFIXES, ".o", ".a")
# The program's own handlers have explained the rest, or the user sent them.
_UNEXPLAINED_SIGNALS = (signal.SIGKILL, signal.SIGXCPU, signal.SIGXFSZ, signal.SIGALRM, signal.SIGSYS)
_NO_DISPLAY = (
    "this program uses GLUT, and there is no display; `warpglass run --frames FOLDER --max-frames N` saves its "
    "pictures instead, with Xvfb (`sudo apt install xvfb`). Another command goes under it, as in "
    "`warpglass run --max-frames 3 -- warpglass check ...`"
)
_WRONG_GPU = (
    "kernels ran on the virtual GPU, not the real one: the command started a program that was linked by "
    "warpglass-nvcc; build it with NVIDIA's nvcc, or name its sources instead"
)


@dataclass(frozen=True)
class Job:
    command: Sequence[str]
    environment: Mapping[str, str]  # added to ours
    needs_real_gpu: bool = False


@dataclass(frozen=True)
class Outcome:
    status: int  # what warpglass should exit with
    program_status: int  # the program's own; 128 + N if signal N killed it
    ending: Ending


def split_arguments(words: list[str]) -> tuple[list[str], list[str]]:
    """What comes before the first `--`, and what comes after it for the program."""
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end + 1 :]


def prepare(
    words: Sequence[str],
    arguments: Sequence[str] = (),
    *,
    device: str | None = None,
    device_count: int | None = None,
    more_flags: Callable[[Sequence[str]], Sequence[str]] = lambda _: (),
    environment: Mapping[str, str] | None = None,
) -> Job:
    """Build the program, if `words` name sources. `more_flags` gives what to add to them. Raises WarpglassError."""
    words, arguments = _program_and_arguments(words, arguments)
    spec = devices.load(device or settings.device())
    libraries = library_folder()
    variables = {
        "WARPGLASS_DEVICE": spec.key,
        "WARPGLASS_DEVICE_COUNT": str(device_count or settings.device_count()),
        "LD_LIBRARY_PATH": library_path(libraries),  # for programs that NVIDIA's own nvcc linked
        "PYTHONPATH": adapters.python_path(),
    }
    settings.threads()  # A bad value is better reported here than from inside the program.
    settings.cache_bytes()
    if needs_building(words):
        built = program.build([*words, *more_flags(words)], spec.ptx_target, libraries)
        messages.relay(built.messages)
        command = [str(built.executable)]
    else:
        if _may_build(words[0]):
            variables |= build_environment.variables(toolkit.complete(libraries)) | redirection(libraries)
        command = [*_resolve(words[0], search_path=variables.get("PATH")), *words[1:]]
    return Job([*command, *arguments], {**variables, **(environment or {})})


def library_path(libraries: Path) -> str:
    """LD_LIBRARY_PATH, with our libraries first."""
    return os.pathsep.join(filter(None, [str(libraries), os.environ.get("LD_LIBRARY_PATH")]))


def prepare_for_hardware(words: Sequence[str], arguments: Sequence[str] = ()) -> Job:
    """The same for a real GPU. Raises NoHardwareError if there is none."""
    from warpglass.host.hardware import driver, programs

    words, arguments = _program_and_arguments(words, arguments)
    gpu = driver.find()
    if needs_building(words):
        built = programs.build(words, gpu.architecture)
        messages.relay(built.messages)
        command = [str(built.executable)]
    else:
        command = [*_resolve(words[0], is_virtual=False), *words[1:]]
    return Job([*command, *arguments], programs.environment(), needs_real_gpu=not programs.is_driver_ours())


def run(job: Job, timeout: float | None = None) -> Outcome:
    """Execute a job whose reports nobody wants."""
    with run_folder() as folder:
        return execute(job, folder, timeout=timeout)


@contextlib.contextmanager
def run_folder() -> Iterator[Path]:
    """A fresh folder, in which every process under the command leaves its outcome and reports."""
    with tempfile.TemporaryDirectory(prefix="warpglass-run-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def execute(
    job: Job,
    folder: Path,
    *,
    timeout: float | None = None,
    streams: Streams = (None, None, None),
) -> Outcome:
    """Run the job to its end. `streams` are files to use in place of our standard input, output and error."""
    environment = {**os.environ, **job.environment}
    ended = supervision.supervise(job.command, environment, folder, timeout, streams)
    status = ended.returncode if ended.returncode >= 0 else 128 - ended.returncode
    if ended.timed_out:
        messages.tell(f"stopped the program after {timeout:g} s (--timeout)")
        return Outcome(messages.TIMED_OUT, status, "timeout")
    if ended.returncode == -signal.SIGINT:
        return Outcome(status, status, "interrupt")
    if RunFlag.REFUSED.is_set(folder):
        return Outcome(messages.REFUSED, status, "refused")
    if job.needs_real_gpu and RunFlag.LAUNCHED.is_set(folder):
        messages.tell(_WRONG_GPU)
        return Outcome(messages.REFUSED, status, "refused")
    if -ended.returncode in _UNEXPLAINED_SIGNALS:
        messages.tell(f"the program was killed by {signal.Signals(-ended.returncode).name}")
    if ended.returncode < 0:
        return Outcome(status, status, "signal")
    if status and not environment.get("DISPLAY") and binaries.uses_glut(Path(job.command[0])):
        messages.tell(_NO_DISPLAY)
    if RunFlag.FAULT.is_set(folder):
        return Outcome(status or messages.FAULTED, status, "fault")
    return Outcome(status, status, "exit")


def _program_and_arguments(words: Sequence[str], arguments: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    if not words:  # `warpglass run -- command`
        words, arguments = arguments, ()
    if not words:
        raise WarpglassError("name a program to run, as in `warpglass run saxpy.cu`")
    return words, arguments


def needs_building(words: Sequence[str]) -> bool:
    if words[0].startswith("-") or words[0].endswith(_COMPILER_INPUTS):
        return True
    is_plain_file = os.path.isfile(words[0]) and not os.access(words[0], os.X_OK) and not words[0].endswith(".py")
    return is_plain_file and "-x" in words  # as in `kernel.txt -x cu`


def _may_build(name: str) -> bool:
    """Any command may, but for a CUDA program, and a Python script, whose clients have adapters."""
    return not name.endswith(".py") and not binaries.has_device_code(Path(name))


def _resolve(name: str, *, is_virtual: bool = True, search_path: str | None = None) -> list[str]:
    """The words that start a program which needs no building."""
    if name.endswith(".py") and os.path.isfile(name):
        return [sys.executable, name]
    path = shutil.which(name, path=search_path) or shutil.which(os.path.join(".", name))
    if path is None:
        if os.path.isdir(name):
            raise WarpglassError(f"{name} is a folder; name its source files, or build it with warpglass-nvcc")
        if os.path.exists(name):
            suffixes = ", ".join(options.SOURCE_SUFFIXES)
            raise WarpglassError(f"{name} is neither executable nor a source file ({suffixes})")
        hint = "; a line for a shell goes in sh -c '...'" if {*name} & {*"=&|;"} else ""
        raise WarpglassError(f"{name}: no such file or command{hint}")
    if is_virtual:
        binaries.check_runnable(Path(path))
    else:
        binaries.check_free_of_warpglass(Path(path))
    return [path]
