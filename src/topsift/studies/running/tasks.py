"""A study's units of work, and the keys that their results are stored under."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse

from topsift import __version__

Result = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Task:
    """A call of `function(*inputs, **settings)`, whose result depends on nothing else."""

    function: Callable[..., Result]
    settings: dict[str, Any]
    inputs: tuple[Any, ...] = ()
    # The time it takes, relative to the other tasks of its stage.
    cost: float = 1.0


def task_rng(seed: int, *names: object) -> Generator:
    """A stream that depends on the seed and names, not on which tasks run, or where, or when."""
    digest = hashlib.sha256(json.dumps([seed, *names], default=str).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def task_keys(tasks: Iterable[Task]) -> list[str]:
    """Digests of all that decides each result, so that a changed task never finds an old one."""
    tasks = list(tasks)
    shared = {id(value): value for task in tasks for value in task.inputs}
    digests = {identity: _digest(value) for identity, value in shared.items()}
    return [
        _digest(
            [
                __version__,
                f"{task.function.__module__}.{task.function.__qualname__}",
                task.settings,
                [digests[id(value)] for value in task.inputs],
            ]
        )
        for task in tasks
    ]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> object:
    if sparse.issparse(value):
        matrix = sparse.csr_array(value).sorted_indices()
        return [matrix.shape, matrix.indptr, matrix.indices, matrix.data]
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
