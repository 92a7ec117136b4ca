"""The debugger's own threads in the program: one reads the command's messages, and one acts on them and on halts."""

from __future__ import annotations

import os
import queue
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Client
from pathlib import Path

from warpglass.errors import WarpglassError
from warpglass.platform import processes
from warpglass.platform.own_threads import OwnThread
from warpglass.tools.debug import messages
from warpglass.tools.debug.inside.breakpoints import Breakpoints
from warpglass.tools.debug.inside.halting import Halt, Halting
from warpglass.tools.debug.inside.inspection import Inspection
from warpglass.tools.debug.inside.movement import Movement, goal_of_new_run
from warpglass.tools.debug.inside.operations import Operations
from warpglass.tools.debug.inside.session import Session
from warpglass.tools.debug.inside.stops import Stops
from warpglass.tools.debug.messages import Configure, Interrupt, Reply, Request
from warpglass.tools.debug.native.library import control
from warpglass.tools.debug.native.records import Goal, Reason


class Server:
    def __init__(self, folder: Path, operations: Operations, describe_bug: Callable[[Exception], str]) -> None:
        with messages.socket_address(folder) as address:
            self._connection = Client(address, "AF_UNIX")
        self._describe_bug, self._sending = describe_bug, threading.Lock()
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.breakpoints = Breakpoints(self.send)
        self.halting = Halting(operations, self.breakpoints, self._inbox)
        self._session = Session(operations, self.breakpoints)
        self._inspection, self._movement = Inspection(self._session), Movement(self._session, self._run)
        self._stops, self._owes_reply = Stops(self._session), False
        first: Configure = self._connection.recv()  # before any kernel runs
        self._take(first)
        self._sought = first.sought
        if first.sought:
            self.halting.aim(goal_of_new_run(first.sought))
        for target in (self._read, self._serve):
            OwnThread(target=target, daemon=True).start()

    def send(self, message: object) -> None:
        with self._sending:
            try:
                self._connection.send(message)
            except OSError:
                _end_process()

    def _read(self) -> None:
        processes.mark_thread_as_ours("debug")
        try:
            while True:
                self._take(self._connection.recv())
        except (EOFError, OSError):
            _end_process()

    def _take(self, message: object) -> None:
        if isinstance(message, Configure):
            self.breakpoints.configure(message.breakpoints)
        elif isinstance(message, Interrupt):
            control().interrupts = True
            self.breakpoints.arm(everywhere=True)
        else:
            self._inbox.put(message)

    def _serve(self) -> None:
        processes.mark_thread_as_ours("debug")
        while True:
            item = self._inbox.get()
            if isinstance(item, Halt) and (sought := self._sought):
                self._sought = None
                self._announce(self._movement.go_to_noted_write(item, sought))
            elif isinstance(item, Halt):
                self._announce(item)
            elif isinstance(item, Request):
                self._answer(item)

    def _answer(self, request: Request) -> None:
        self._owes_reply = True
        try:
            if hasattr(self._inspection, request.method):
                self._reply(Reply(getattr(self._inspection, request.method)(*request.arguments)))
            else:
                halt = getattr(self._movement, request.method)(*request.arguments)
                self._reply(Reply())
                if halt is None:
                    self.send(self._stops.describe(Halt(Reason.GOAL, self._session.focus)))
                else:
                    self._announce(halt)
        except Exception as error:
            said = str(error) if isinstance(error, WarpglassError) else f"internal error: {self._describe_bug(error)}"
            if self._owes_reply:
                self._reply(Reply(refusal=said))
            else:  # the program has moved, and is halted again
                self.send(messages.Stopped("step", [said], is_error=True))

    def _reply(self, reply: Reply) -> None:
        if self._owes_reply:
            self._owes_reply = False
            self.send(reply)

    def _run(self, goal: Goal, rewinds: bool) -> Halt:
        self._reply(Reply())
        self._session.halt = self._session.focus = None
        self.halting.release(goal, rewinds=rewinds)
        while not isinstance(halt := self._inbox.get(), Halt):
            self.send(Reply(refusal="the program is running"))
        self._session.halt, self._session.focus = halt, halt.thread
        return halt

    def _announce(self, halt: Halt) -> None:
        self._session.halt, self._session.focus = halt, halt.thread
        control().interrupts = False
        self.send(self._stops.describe(halt))


def _end_process() -> None:
    """The command has gone, and nothing else would ever let a halted kernel go on."""
    os.kill(os.getpid(), signal.SIGKILL)
