"""What `Device.check` and `Device.profile` do, and their results, which draw themselves in a notebook."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from warpglass.errors import WarpglassError
from warpglass.host.virtual import VirtualBackend

if TYPE_CHECKING:
    from rich.console import Console


class Record(dict[str, Any]):
    """An object of a JSON report, whose keys are also attributes: `launch.time_us` is `launch["time_us"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name!r} here, only {', '.join(self)}")
        return self[name]


class _Result:
    """Complete once its `with` block has ended."""

    _report: Any = None

    @property
    def report(self) -> Any:
        """Everything, as `--json` writes it."""
        if self._report is None:
            raise WarpglassError("there is no result until the `with` block has ended")
        return self._report

    def html(self) -> str:
        """The page that `--html` writes."""
        raise NotImplementedError

    def _print(self, console: Console) -> None:
        raise NotImplementedError

    def __str__(self) -> str:
        from rich.console import Console

        text = io.StringIO()
        self._print(Console(file=text, width=120, color_system=None, force_jupyter=False))
        return text.getvalue().strip("\n")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: still running>" if self._report is None else str(self)

    def _repr_html_(self) -> str:
        from warpglass.report import notebook

        return notebook.embed(self.html())


class Profiled(_Result):
    """The result of `Device.profile`."""

    @property
    def launches(self) -> list[Record]:
        """In order. Each has `name`, `grid`, `block`, `time_us`, `bottleneck`, `metrics` and more."""
        return [_records(launch) for launch in self.report["launches"]]

    def html(self) -> str:
        from warpglass.report import profile_html

        return profile_html.render(self.report)

    def _print(self, console: Console) -> None:
        from warpglass.report import profile_text

        profile_text.render(self.report, console)


@contextlib.contextmanager
def profiling(backend: VirtualBackend) -> Iterator[Profiled]:
    from warpglass.profile.profiler import Profiler

    profiler, result = Profiler(backend.machine.spec), Profiled()
    try:
        with backend.observed_by(profiler):
            yield result
    finally:
        result._report = profiler.profile()


def _records(value: Any) -> Any:
    if isinstance(value, Mapping):
        return Record({key: _records(item) for key, item in value.items()})
    return [_records(item) for item in value] if isinstance(value, list) else value
