"""Running a study's tasks on local cores or a Dask cluster, and keeping each result."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

import joblib
from threadpoolctl import threadpool_limits

from topsift import __version__
from topsift.errors import TopsiftError, import_extra
from topsift.studies.store import ResultStore
from topsift.studies.tasks import Result, Task, task_keys, task_rng

__all__ = ["Report", "Result", "Runner", "Task", "task_rng"]

# Called with the work done, the work in all (None if unknown), and the name of the stage.
Report = Callable[[float, float | None, str], None]
Finished = Iterator[tuple[str, Result]]

CONNECT_SECONDS = 15


class Runner:
    def __init__(
        self,
        out: Path,
        jobs: int | None = None,
        scheduler: str | None = None,
        report: Report | None = None,
    ) -> None:
        self.out = out
        self.computed = self.reused = 0
        self._jobs = jobs or joblib.cpu_count()
        self._report: Report = report or (lambda done, total, stage: None)
        with ExitStack() as stack:
            self._client = stack.enter_context(_connect(scheduler)) if scheduler else None
            out.mkdir(parents=True, exist_ok=True)
            self._store = stack.enter_context(closing(ResultStore(out / "results.sqlite")))
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._resources.close()

    def announce(self, stage: str) -> None:
        self._report(0, None, stage)

    def run(self, tasks: Iterable[Task], stage: str) -> list[Result]:
        """Each task's result, in order. Only those that are not yet stored are computed."""
        tasks = list(tasks)
        keys = task_keys(tasks)
        results = {key: stored for key in keys if (stored := self._store.get(key)) is not None}
        waiting = {key: task for key, task in zip(keys, tasks, strict=True) if key not in results}
        self.reused += len(results)
        if waiting:
            done, total = 0.0, sum(task.cost for task in waiting.values())
            self._report(done, total, stage)
            for key, result in (self._on_cluster if self._client else self._on_cores)(waiting):
                self._store.put(key, result)
                results[key] = result
                self.computed += 1
                done += waiting[key].cost
                self._report(done, total, stage)
        return [results[key] for key in keys]

    def _on_cores(self, tasks: dict[str, Task]) -> Finished:
        parallel = joblib.Parallel(
            min(self._jobs, len(tasks)),
            return_as="generator_unordered",
            batch_size=1,
            # Large arrays would arrive read-only, and Numba would compile anew for them.
            max_nbytes=None,
        )
        try:
            yield from parallel(
                joblib.delayed(_execute)(*item, __version__) for item in tasks.items()
            )
        except BrokenExecutor as error:
            raise TopsiftError(
                "A worker process died, perhaps for lack of memory."
                " Run the same command with fewer --jobs to go on from here."
            ) from error

    def _on_cluster(self, tasks: dict[str, Task]) -> Finished:
        """Each task carries its own data, so that the scheduler can give it to another worker.

        joblib's Dask backend scatters the data instead, and loses it with the worker.
        """
        distributed = import_extra("distributed", "cluster")
        client: Any = self._client
        calls = (partial(_execute, *item, __version__) for item in tasks.items())
        running = distributed.as_completed(loop=client.loop)

        def top_up() -> None:
            room = 4 + 2 * sum(client.nthreads().values()) - running.count()
            running.update(
                [client.submit(call, pure=False) for call in islice(calls, max(0, room))]
            )

        try:
            if not client.nthreads():
                self.announce("Waiting for a Dask worker")
            top_up()
            for future in running:
                yield future.result()
                top_up()
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            cause = " ".join(str(error).split())
            raise TopsiftError(
                f"The cluster failed ({cause}). Run the same command to go on from here."
            ) from error


def _connect(address: str) -> Any:
    distributed = import_extra("distributed", "cluster")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TopsiftError(f"Could not reach a Dask scheduler at {address}: {error}") from error


def _execute(key: str, task: Task, version: str) -> tuple[str, Result]:
    if version != __version__:
        raise TopsiftError(f"A worker has Topsift {__version__}, but the study needs {version}.")
    # Sums depend on the number of threads, and results must not.
    with threadpool_limits(1):
        return key, task.function(*task.inputs, **task.settings)
