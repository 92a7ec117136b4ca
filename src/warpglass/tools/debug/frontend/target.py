"""The program under the debugger: starting it, talking to its processes, and ending them."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, Any

from warpglass import settings
from warpglass.platform import processes
from warpglass.tools.debug import messages
from warpglass.tools.debug.messages import Breakpoint, Configure, Interrupt, RefusedError, Reply, Request, Stopped

Stream = IO[bytes] | int | None  # as `subprocess` takes it

_LAST_WORDS_S = 1.0


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    environment: Mapping[str, str]  # added to ours
    is_from_sources: bool


@dataclass(frozen=True)
class Exited:
    status: int  # negative for a signal

    def __str__(self) -> str:
        if self.status >= 0:
            return f"The program exited with status {self.status}."
        return f"The program was ended by a signal: {signal.strsignal(-self.status)}."


@dataclass(frozen=True)
class StoppedProcess:
    """For `Target.attend`."""

    stop: Stopped
    connection: Connection[Any, Any]


class Target:
    """Each of its processes that uses the GPU connects to us. `post` gets what they announce, and `Exited`.

    It has a session of its own, so that Ctrl-C reaches only the debugger. Make it on the main thread: the program is
    killed when the thread that started it ends.
    """

    def __init__(
        self, program: Program, configuration: Configure, post: Callable[[object], None],
        streams: tuple[Stream, Stream, Stream],
    ) -> None:  # fmt: skip
        self._post, self._lock = post, threading.RLock()
        self._configuration = configuration
        self._readers: dict[Connection[Any, Any], threading.Thread] = {}
        self._replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self._attended: Connection[Any, Any] | None = None
        self._is_interrupted = self.is_suspended = self.has_ended = False
        self._folder = tempfile.TemporaryDirectory(prefix="warpglass-run-", ignore_cleanup_errors=True)
        self._listener = socket.socket(socket.AF_UNIX)
        with messages.socket_address(Path(self._folder.name)) as address:
            self._listener.bind(address)
        self._listener.listen()
        environment = {**os.environ, **program.environment, "WARPGLASS_RUN": self._folder.name}
        self._offer = settings.offer(environment)
        try:
            self.process = subprocess.Popen(
                program.command, env=environment, stdin=streams[0], stdout=streams[1], stderr=streams[2],
                start_new_session=True, preexec_fn=lambda: processes.signal_when_parent_dies(signal.SIGKILL),
            )  # fmt: skip
        except OSError as error:
            self._offer.close()
            raise RefusedError(f"cannot run {program.command[0]}: {error.strerror}") from None
        _start(self._accept)
        self._waiter = _start(self._await_exit)

    def configure(self, breakpoints: Sequence[Breakpoint]) -> None:
        with self._lock:
            self._configuration = Configure(tuple(breakpoints))
            self._send(self._configuration, *self._readers)

    def interrupt(self) -> None:
        """Stop at the next line of any kernel."""
        with self._lock:
            self._is_interrupted = True
            self._send(Interrupt(), *self._readers)

    def suspend(self) -> None:
        """For when no kernel runs that could stop."""
        self.is_suspended = True
        self._signal(signal.SIGSTOP)

    def wake(self) -> None:
        self.is_suspended = False
        self._signal(signal.SIGCONT)

    def attend(self, stopped: StoppedProcess) -> Stopped:
        """Requests go to that process from now on."""
        self._attended, self._is_interrupted = stopped.connection, False
        return stopped.stop

    def request(self, method: str, *arguments: object) -> Any:
        """Raises RefusedError."""
        with self._lock:
            if self._attended not in self._readers or self._attended is None or self.is_suspended:
                raise RefusedError("no kernel is stopped, and host code is not debugged")
            self._send(Request(method, arguments), self._attended)
            held = signal.pthread_sigmask(
                signal.SIG_BLOCK, [signal.SIGINT]
            )  # or the reply would go to the next request
        try:
            reply = self._replies.get()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, held)
        if reply.refusal:
            raise RefusedError(reply.refusal)
        return reply.value

    def close(self) -> None:
        """End all of its processes."""
        self._signal(signal.SIGKILL)
        self._waiter.join()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._offer.close()
        self._folder.cleanup()

    def _signal(self, number: int) -> None:
        with self._lock, contextlib.suppress(ProcessLookupError):
            if not self.has_ended:
                os.killpg(self.process.pid, number)

    def _send(self, message: object, *connections: Connection[Any, Any]) -> None:
        for connection in connections:
            with contextlib.suppress(OSError):  # its reader finds out too
                connection.send(message)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):  # when the listener is closed
            while True:
                connection: Connection[Any, Any] = Connection(self._listener.accept()[0].detach())
                with self._lock:
                    self._send(self._configuration, connection)
                    self._send(Interrupt(), *[connection] * self._is_interrupted)
                    self._readers[connection] = _start(self._read, connection)

    def _read(self, connection: Connection[Any, Any]) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                message = connection.recv()
                if isinstance(message, Reply):
                    self._replies.put(message)
                else:
                    self._post(StoppedProcess(message, connection) if isinstance(message, Stopped) else message)
        with self._lock:
            del self._readers[connection]
            connection.close()
        if connection is self._attended:
            self._replies.put(Reply(refusal="the process has ended"))

    def _await_exit(self) -> None:
        os.waitid(
            os.P_PID, self.process.pid, os.WEXITED | os.WNOWAIT
        )  # until it is reaped, its group's id is safe to use
        with self._lock:
            self._signal(signal.SIGKILL)
            self.has_ended, readers = True, list(self._readers.values())
        status = self.process.wait()
        for reader in readers:
            reader.join(_LAST_WORDS_S)
        self._post(Exited(status))


def _start(function: Callable[..., None], *arguments: object) -> threading.Thread:
    held = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # which is for the main thread
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    signal.pthread_sigmask(signal.SIG_SETMASK, held)
    return thread
