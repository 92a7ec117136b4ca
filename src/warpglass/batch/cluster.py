"""Runs tasks on Dask: on a cluster of this process's own, or on the workers of the user's scheduler."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator

import dask.config
from distributed import Client, Future, LocalCluster, Reschedule, Status, get_worker
from distributed.comm.addressing import get_address_host_port

from warpglass.batch.task import Result, Task
from warpglass.errors import WarpglassError

_LOOPBACK = "127.0.0.1"
_CONNECT_S = 10
_POLL_S = 0.5
_CLOSING = (Status.closing, Status.closed)
_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.worker-ttl": None,  # The worker is in this process, which Ctrl-Z may have stopped.
}


@contextlib.contextmanager
def connect(scheduler: str | None, jobs: int) -> Iterator[Client]:
    """Without a scheduler's address, a local cluster that runs `jobs` tasks at once."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")
        target = scheduler or stack.enter_context(_local_cluster(jobs))
        try:
            if scheduler:
                get_address_host_port(scheduler)  # Given a malformed address, a Client delays our exit.
            client = Client(target, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise WarpglassError(f"cannot reach a Dask scheduler at {scheduler or _LOOPBACK}: {error}") from None
        yield stack.enter_context(contextlib.closing(client))


@contextlib.contextmanager
def _local_cluster(jobs: int) -> Iterator[LocalCluster]:
    """Threads are enough, since a task only waits for its process. A throw-away key keeps other local users out."""
    with (
        dask.config.set(_LOCAL_SETTINGS),
        tempfile.TemporaryDirectory(prefix="warpglass-dask-", ignore_cleanup_errors=True) as scratch,
        LocalCluster(
            n_workers=1,
            threads_per_worker=jobs,
            processes=False,
            host=_LOOPBACK,
            protocol="tls://",
            security=True,
            dashboard_address=f"{_LOOPBACK}:0",  # Dask opens this port even when there is no dashboard.
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            local_directory=scratch,
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def run_all(client: Client, tasks: Iterator[Task], tell: Callable[[str], None]) -> Iterator[tuple[Task, Result]]:
    """Results as they come. Dask gives the tasks of a worker that dies to another.

    A task is drawn only when a thread is about to be free, so that a large batch is never in memory at once.
    """
    running: dict[Future[bytes], Task] = {}
    finished: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()
    had_threads = True
    while True:
        threads = _count_threads(client)
        while len(running) <= threads and (task := next(tasks, None)):
            future = client.submit(_run_on_worker, pickle.dumps(task), pure=False)
            running[future] = task
            future.add_done_callback(finished.put)
        if not running:
            return
        if had_threads and not threads:
            tell("the scheduler has no workers; waiting for one")
        had_threads = threads > 0
        with contextlib.suppress(queue.Empty):
            future = finished.get(timeout=_POLL_S)
            task = running.pop(future)
            yield task, _result_of(future, task)


def _count_threads(client: Client) -> int:
    if client.status == "running":
        with contextlib.suppress(OSError, RuntimeError):
            return int(sum(client.nthreads().values()))
    raise _lost_scheduler()


def _result_of(future: Future[bytes], task: Task) -> Result:
    if future.cancelled() and future.client.status != "running":
        raise _lost_scheduler()
    try:
        return Result(**json.loads(future.result()))
    except Exception as error:  # Dask hands over whatever went wrong on the worker.
        return Result.not_run(task.name, f"the worker failed: {type(error).__name__}: {error}")


def _lost_scheduler() -> WarpglassError:
    return WarpglassError("lost the connection to the scheduler")


def _run_on_worker(task: bytes) -> bytes:
    worker, pipe = get_worker(), subprocess.PIPE
    command = [sys.executable, "-P", "-m", "warpglass.batch.runner", str(os.getpid())]
    with tempfile.TemporaryFile() as stdin:
        stdin.write(task)
        stdin.seek(0)
        runner = subprocess.Popen(command, stdin=stdin, stdout=pipe, stderr=pipe, start_new_session=True)
    while worker.status not in _CLOSING:
        with contextlib.suppress(subprocess.TimeoutExpired):
            stdout, stderr = runner.communicate(timeout=_POLL_S)
            if runner.returncode != 0:
                last_line = stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise WarpglassError(last_line or f"its runner ended with status {runner.returncode}")
            return stdout
    runner.terminate()
    runner.communicate()
    raise Reschedule
