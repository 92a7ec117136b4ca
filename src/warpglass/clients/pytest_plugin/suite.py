"""A test suite's process on the virtual GPU, and what went wrong there since the last test."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from warpglass import devices, settings
from warpglass.clients.activation import activate
from warpglass.host.interrupts import interruptibly
from warpglass.process import attachment, contexts
from warpglass.process.run_flags import RunFlag
from warpglass.tools.parts import new_part, save_part, take_parts

if TYPE_CHECKING:
    from warpglass.host.device import Device
    from warpglass.machine.device import Device as Machine
    from warpglass.tools.check.results import Results
    from warpglass.tools.check.schema import Finding


class Suite:
    """It stands in for the `warpglass` command, so the processes that tests start report to it too."""

    def __init__(self, mode: str, device: str | None) -> None:
        self._mode = mode
        self._spec = devices.load(device or settings.device())
        self._temporary = tempfile.TemporaryDirectory(prefix="warpglass-pytest-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name)
        self._outer_check = settings.run_folder() if settings.mode() == mode == "check" else None
        self._passed_on: dict[str, list[Finding]] = {}  # by the name of their part
        os.environ.update({**settings.inherited(), **os.environ}, WARPGLASS_MODE=mode, WARPGLASS_RUN=str(self._folder))
        activate(self._spec.key)
        self._offer = settings.offer(os.environ)

    def __str__(self) -> str:
        return f"{self._mode} on a virtual {self._spec.name}"

    @property
    def has_launched(self) -> bool:
        return RunFlag.LAUNCHED.is_set(self._folder)

    def take_problems(self, *, is_exempt: bool) -> str:
        """Wait for every context. The text is empty if all is well."""
        faults = _unnoticed_faults(contexts.every())
        return (self._take_findings(is_exempt) if self._mode == "check" else "") or faults

    def _take_findings(self, is_exempt: bool) -> str:
        from warpglass.host.tools import Checked, check_report

        own, children = self._take_parts()
        self._pass_on(own if own["findings"] else None, children, is_exempt=is_exempt)  # Until then it keeps growing.
        checked = Checked(check_report([own, *children.values()], self._spec.key))
        return str(checked) if checked.findings else ""

    def _take_parts(self) -> tuple[Results, dict[str, Results]]:
        """This process's, and by name those of the processes that have left any."""
        own = attachment.process_check()
        return own.take(contexts.every), take_parts(self._folder, "check", but=own.part)

    def _pass_on(self, own: Results | None, children: dict[str, Results], *, is_exempt: bool = False) -> None:
        """To a `warpglass check` that pytest runs under, for its own report.

        A child's part replaces its earlier one, so only a child that never ended properly stays unfinished.
        """
        if not self._outer_check:
            return
        for name, part in ({new_part(self._outer_check, "check").name: own} | children if own else children).items():
            if not is_exempt:
                self._passed_on[name] = part["findings"]
            save_part(self._outer_check / name, {**part, "findings": self._passed_on.get(name, [])})

    def close(self) -> None:
        if self._outer_check:
            self._pass_on(*self._take_parts())
        self._offer.close()
        self._temporary.cleanup()


def unnoticed_faults_of(device: Device) -> str:
    from warpglass.host.virtual import VirtualBackend

    backend = device._context.backend
    return _unnoticed_faults([backend.machine] if isinstance(backend, VirtualBackend) else [])


def _unnoticed_faults(machines: Iterable[Machine]) -> str:
    """A fault that the test has already seen, as an exception or a status, is its own affair."""
    messages = []
    for machine in machines:
        if machine.fault is None:
            interruptibly(machine.engine, machine.engine.synchronize)
            machine.collect()
            if fault := machine.engine.fault:
                messages.append(f"a kernel that the test did not wait for has faulted: {fault.message}")
    return "\n".join(messages)
