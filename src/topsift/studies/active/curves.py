"""One run of the active-learning loop, as a study's task, measured in one of two ways."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from topsift import recipes
from topsift.arrays import UNSEEN, Mask, Matrix, Rows, Scores
from topsift.features import Features
from topsift.loop import Learner, screen
from topsift.stopping.convergence import Convergence
from topsift.studies.running.tasks import Result, task_rng
from topsift.studies.starting import first_rows

# What each row of the data does in one fold.
POOL, TEST, STOP_SET = 0, 1, 2


class Run:
    """Iterating screens the pool up to each of `counts`, and yields that count.

    The learner refits only when a query or a measurement asks for probabilities.
    """

    def __init__(
        self,
        matrix: Matrix,
        truth: Mask,
        pool: Mask,
        *,
        recipe: str,
        start: str,
        query: str,
        counts: list[int],
        stream: list[Any],
        options: dict[str, Any] | None = None,
    ) -> None:
        self._truth, self._pool, self._counts = truth, pool, counts
        classifier = partial(recipes.get(recipe).classifier, **options or {})
        rng = task_rng(*stream, recipe, start, query)
        self._learner = Learner(Features(matrix), classifier, rng, recipes.query(query))
        # Every recipe and query gets the same random start, which makes comparisons paired.
        chance = task_rng(*stream, start)
        self._first = first_rows(
            recipes.start(start), matrix, np.flatnonzero(pool), counts[0], chance
        )

    def __iter__(self) -> Iterator[int]:
        rows = self._first
        for count, batch in zip(self._counts, np.diff([0, *self._counts]), strict=True):
            next(screen(self._learner, self._truth.__getitem__, rows, int(batch), self._pool))
            rows = rows[:0]
            yield count

    @property
    def unlabelled(self) -> Mask:
        return self._pool & (self._learner.labels == UNSEEN)

    def probabilities(self, wanted: Mask) -> Scores:
        """One value a row, NaN where it is not wanted."""
        values = np.full(len(wanted), np.nan)
        if wanted.any():
            values[wanted] = self._learner.predict(np.flatnonzero(wanted))
        return values


def learning_curve(
    matrix: Matrix, truth: Mask, roles: Rows, *, measured: list[int], watch: bool, **settings: Any
) -> Result:
    """The test rows' probabilities at each `measured` count and, to `watch`, the stop signals."""
    run = Run(matrix, truth, roles == POOL, **settings)
    test, stop_set = roles == TEST, roles == STOP_SET
    convergence, curve = Convergence(), []
    for count in run:
        if count in measured:
            watched = (stop_set if stop_set.any() else run.unlabelled) & watch
            probabilities = run.probabilities(test | watched)
            curve.append(probabilities[test])
            if watch:
                convergence.observe(probabilities, watched)
    signals = {name: np.array(values) for name, values in convergence.signals.items()}
    return {"test": np.array(curve, np.float32), **signals}


def workload_curve(matrix: Matrix, truth: Mask, *, threshold: float, **settings: Any) -> Result:
    """Train+pool evaluation: at each count, what a reviewer would have read and found, having
    labelled the training set and then read the records that the model calls relevant.
    """
    run = Run(matrix, truth, np.ones(len(truth), bool), **settings)
    read, found = [], []
    for _ in run:
        left = run.unlabelled
        seen = ~left | (run.probabilities(left) >= threshold)
        read.append(seen.sum())
        found.append(truth[seen].sum())
    return {"read": np.array(read), "found": np.array(found)}
