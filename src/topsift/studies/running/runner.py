"""Running those of a study's tasks that are not yet stored, and keeping each result."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

import joblib

from topsift.studies.running import cluster
from topsift.studies.running.store import ResultStore
from topsift.studies.running.tasks import Result, Task, task_keys
from topsift.studies.running.workers import Finished, on_cores

# Called with the work done, the work in all (None if unknown), and the name of the stage.
Report = Callable[[float, float | None, str], None]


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
            self._client = stack.enter_context(cluster.connect(scheduler)) if scheduler else None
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
            for key, result in self._compute(waiting):
                self._store.put(key, result)
                results[key] = result
                self.computed += 1
                done += waiting[key].cost
                self._report(done, total, stage)
        return [results[key] for key in keys]

    def _compute(self, tasks: dict[str, Task]) -> Finished:
        if self._client:
            return cluster.on_cluster(tasks, self._client, self.announce)
        return on_cores(tasks, self._jobs)
