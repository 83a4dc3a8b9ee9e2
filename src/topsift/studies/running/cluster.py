"""Computing tasks on the workers of a Dask scheduler."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from topsift import __version__
from topsift.errors import TopsiftError
from topsift.extras import import_extra
from topsift.studies.running.tasks import Task
from topsift.studies.running.workers import Finished, execute

CONNECT_SECONDS = 15


def connect(address: str) -> Any:
    distributed = import_extra("distributed", "cluster")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TopsiftError(f"Could not reach a Dask scheduler at {address}: {error}") from error


def on_cluster(tasks: dict[str, Task], client: Any, announce: Callable[[str], None]) -> Finished:
    """Each task carries its own data, so that the scheduler can give it to another worker.

    joblib's Dask backend scatters the data instead, and loses it with the worker.
    """
    distributed = import_extra("distributed", "cluster")
    calls = (partial(execute, *item, __version__) for item in tasks.items())
    running = distributed.as_completed(loop=client.loop)

    def top_up() -> None:
        room = 4 + 2 * sum(client.nthreads().values()) - running.count()
        running.update([client.submit(call, pure=False) for call in islice(calls, max(0, room))])

    try:
        if not client.nthreads():
            announce("Waiting for a Dask worker")
        top_up()
        for future in running:
            yield future.result()
            top_up()
    except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
        cause = " ".join(str(error).split())
        raise TopsiftError(
            f"The cluster failed ({cause}). Run the same command to go on from here."
        ) from error
