"""One batch, from the names of its submissions to their results."""

from collections.abc import Callable, Iterator, Sequence

from warpglass.batch import cluster
from warpglass.batch.journal import Journal
from warpglass.batch.submissions import Packer
from warpglass.batch.task import Result, Task
from warpglass.errors import WarpglassError


class Batch:
    """`results` holds whatever has finished, even if `run` is interrupted."""

    def __init__(self, names: Sequence[str], packer: Packer, journal: Journal) -> None:
        self.names = names
        self._packer, self._journal = packer, journal
        self._finished: dict[str, Result] = {}

    @property
    def results(self) -> list[Result]:
        """In the order of the names."""
        return [self._finished[name] for name in self.names if name in self._finished]

    @property
    def unfinished(self) -> list[str]:
        return [name for name in self.names if name not in self._finished]

    def resume(self) -> None:
        """Take over the results of an interrupted run."""
        for name in self.names:
            if isinstance(task := self._pack(name), Task) and (result := self._journal.recall(task)):
                self._finished[name] = result

    def run(
        self, scheduler: str | None, jobs: int, on_result: Callable[[Result], None], tell: Callable[[str], None]
    ) -> None:
        """Run what has not finished, on the Dask scheduler at this address or else on `jobs` local workers."""

        def finish(result: Result) -> None:
            self._finished[result.file] = result
            on_result(result)

        with cluster.connect(scheduler, jobs) as client:
            for task, result in cluster.run_all(client, self._tasks(finish), tell):
                self._journal.record(task, result)
                finish(result)

    def _tasks(self, finish: Callable[[Result], None]) -> Iterator[Task]:
        for name in self.unfinished:
            packed = self._pack(name)
            if isinstance(packed, Task):
                yield packed
            else:
                finish(packed)

    def _pack(self, name: str) -> Task | Result:
        try:
            return self._packer.pack(name)
        except WarpglassError as error:
            return Result.not_run(name, str(error))
