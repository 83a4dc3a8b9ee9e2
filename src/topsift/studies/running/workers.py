"""Computing tasks in worker processes on this machine."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor

import joblib
from threadpoolctl import threadpool_limits

from topsift import __version__
from topsift.errors import TopsiftError
from topsift.studies.running.tasks import Result, Task

# Each task's key and result, in the order in which they end.
Finished = Iterator[tuple[str, Result]]


def on_cores(tasks: dict[str, Task], jobs: int) -> Finished:
    parallel = joblib.Parallel(
        min(jobs, len(tasks)),
        return_as="generator_unordered",
        batch_size=1,
        # Large arrays would arrive read-only, and Numba would compile anew for them.
        max_nbytes=None,
    )
    try:
        yield from parallel(joblib.delayed(execute)(*item, __version__) for item in tasks.items())
    except BrokenExecutor as error:
        raise TopsiftError(
            "A worker process died, perhaps for lack of memory."
            " Run the same command with fewer --jobs to go on from here."
        ) from error


def execute(key: str, task: Task, version: str) -> tuple[str, Result]:
    if version != __version__:
        raise TopsiftError(f"A worker has Topsift {__version__}, but the study needs {version}.")
    # Sums depend on the number of threads, and results must not.
    with threadpool_limits(1):
        return key, task.function(*task.inputs, **task.settings)
