"""Screen labelled records as a reviewer would. The truth stays here, outside the learner."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from topsift import metrics, recipes
from topsift.arrays import Mask, Rows
from topsift.errors import TopsiftError
from topsift.loop import Learner, screen
from topsift.records import Record
from topsift.stopping import History, Served, first_stop
from topsift.stopping.rule import check_target
from topsift.studies.simulation.comparisons import Comparisons
from topsift.studies.starting import first_rows

START_SHARE = 0.05


@dataclass(frozen=True)
class Simulation:
    records: int
    # Rows as screened, priors first.
    order: list[int]
    # The 1-based places in `order` of the relevant records.
    found_at: list[int]
    # Records screened when the default rule first said stop; the record count if never.
    stop: int
    recall_at_stop: float
    loss: float
    wss95: float
    # The same as `stop`, for each rule that was named for comparison.
    compared: dict[str, int]

    def recall_at(self, screened: int) -> float:
        return _recall(self.found_at, screened)


def simulate(
    records: Sequence[Record],
    truth: ArrayLike,
    recipe: str = "default",
    priors: Sequence[int] = (),
    seed: int = 0,
    *,
    query: str = "likeliest",
    batch: int | None = None,
    start: str | None = None,
    question: str = "",
    target: float = 0.95,
    compare: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Simulation:
    """Screen until the last relevant record is found and the default rule has said stop.

    It begins from `priors`, or the 5% that `start` picks, or the `question` alone. Without any,
    the seed picks one relevant and one irrelevant row. `progress` gets (found, relevant).
    """
    relevant = np.asarray(truth, bool)
    _check(len(records), relevant, priors, start)
    check_target(target)
    # Every name is looked up before the features, which can take minutes.
    comparisons = Comparisons(compare, target)
    chosen, ask = recipes.get(recipe), recipes.query(query)
    opening = recipes.start(start) if start else None
    learner = Learner.from_recipe(chosen, chosen.features(records), seed, ask, batch)
    learner.ask(question)
    rng = np.random.default_rng(seed)
    if opening:
        size = max(1, round(START_SHARE * len(relevant)))
        first = first_rows(opening, learner.features.matrix, np.arange(len(relevant)), size, rng)
    elif len(priors) or question:
        first = np.array(priors, np.intp)
    else:
        first = _one_of_each(relevant, rng)

    steps = screen(learner, lambda rows: relevant[rows], first, learner.batch)
    order: list[int] = []
    found, wanted = 0, int(relevant.sum())
    for rows in steps:
        order += rows.tolist()
        found += int(np.count_nonzero(relevant[rows]))
        comparisons.observe(learner)
        if progress:
            progress(found, wanted)
        if found == wanted and not comparisons.watching:
            break

    # Only exclusions can follow, so the stop is known before the records that lead up to it.
    labels = np.pad(relevant[order], (0, len(relevant) - len(order)))
    served = np.full(len(labels), recipes.served_by(recipe, query), np.int8)
    served[: len(first)] = Served.CHOSEN
    history = History(len(labels), labels.astype(np.int8), served)
    stop = first_stop(history, target) or len(labels)
    while len(order) < stop:
        order += next(steps).tolist()

    found_at = (np.flatnonzero(labels) + 1).tolist()
    return Simulation(
        records=len(labels),
        order=order,
        found_at=found_at,
        stop=stop,
        recall_at_stop=_recall(found_at, stop),
        loss=metrics.loss(found_at, len(labels)),
        wss95=metrics.wss(found_at, len(labels)),
        compared=comparisons.stops(labels),
    )


def _recall(found_at: list[int], screened: int) -> float:
    return int(np.searchsorted(found_at, screened, "right")) / len(found_at)


def _check(size: int, relevant: Mask, priors: Sequence[int], start: str | None) -> None:
    if relevant.shape != (size,):
        raise TopsiftError(f"There are {size:,} records but {relevant.size:,} labels.")
    if relevant.all() or not relevant.any():
        raise TopsiftError("A simulation needs both relevant and irrelevant records.")
    if start and len(priors):
        raise TopsiftError("Give either prior rows or a way to start, not both.")
    seen: set[int] = set()
    for row in priors:
        if not 0 <= row < size:
            raise TopsiftError(f"There is no prior row {row}: rows run from 0 to {size - 1}.")
        if row in seen:
            raise TopsiftError(f"Prior row {row} is given twice.")
        seen.add(row)


def _one_of_each(relevant: Mask, rng: Generator) -> Rows:
    return np.array([rng.choice(np.flatnonzero(rows)) for rows in (relevant, ~relevant)])
