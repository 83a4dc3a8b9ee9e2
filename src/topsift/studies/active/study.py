"""An active-learning study: plan its tasks, run them, and pool their results."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from topsift import recipes
from topsift.arrays import Matrix, Rows
from topsift.errors import TopsiftError
from topsift.studies.active import measures
from topsift.studies.active.curves import POOL, STOP_SET, TEST, learning_curve, workload_curve
from topsift.studies.active.measures import Outcome, Results
from topsift.studies.active.protocol import Protocol, Setup, read_protocol
from topsift.studies.inputs.datasets import Dataset
from topsift.studies.running.runner import Runner
from topsift.studies.running.tasks import Result, Task, task_rng

__all__ = ["read_protocol", "run"]

# By recipe, and whether whole records are used.
Matrices = dict[tuple[str, bool], Matrix]


def run(protocol: Protocol, datasets: list[Dataset], runner: Runner) -> Results:
    plans = [Plan(protocol, dataset) for dataset in datasets]
    tasks = [
        (order, plan, setup, task)
        for plan, matrices in zip(plans, _matrices(protocol, datasets, runner), strict=True)
        for order, setup, task in plan.tasks(matrices)
    ]
    # With the data sets interleaved, the pace so far is a fair guide to the time left.
    tasks.sort(key=lambda entry: entry[0])
    results = runner.run([task for *_, task in tasks], "Learning curves")
    runner.announce("Pooling the results")
    for (_, plan, setup, task), result in zip(tasks, results, strict=True):
        plan.results[setup, task.function].append(result)
    return Results(protocol, [plan.outcome() for plan in plans])


def _matrices(protocol: Protocol, datasets: list[Dataset], runner: Runner) -> list[Matrices]:
    matrices: list[Matrices] = [{} for _ in datasets]
    setups = [*protocol.grid, *protocol.comparisons]
    for name, whole in dict.fromkeys((setup.recipe, setup.whole_records) for setup in setups):
        runner.announce(f"Features for {name}")
        features = recipes.get(name).features
        groups = [dataset.whole_records if whole else dataset.records for dataset in datasets]
        if name in protocol.pooled_features:
            pooled = features([record for group in groups for record in group]).matrix
            parts = [pooled[a:b] for a, b in pairwise(np.cumsum([0, *map(len, groups)]))]
        else:
            parts = [features(group).matrix for group in groups]
        for own, part in zip(matrices, parts, strict=True):
            own[name, whole] = part
    return matrices


class Plan:
    """The folds, batches and tasks for one data set."""

    def __init__(self, protocol: Protocol, dataset: Dataset) -> None:
        self._protocol, self._dataset = protocol, dataset
        self._setups = list(dict.fromkeys([*protocol.grid, *protocol.comparisons]))
        self._folds = [list(self._split(repeat)) for repeat in range(protocol.repeats)]
        # Pools differ by a row. They share the smallest one's batches, so that they can be pooled.
        pool = min(int((roles == POOL).sum()) for folds in self._folds for roles in folds)
        self._counts = self._batches(pool)
        self._percent = 100 * np.array(self._counts) / pool
        self.results: dict[tuple[Setup, object], list[Result]] = defaultdict(list)

    def tasks(self, matrices: Matrices) -> Iterator[tuple[tuple[int, int], Setup, Task]]:
        protocol, truth = self._protocol, self._dataset.truth
        for repeat, folds in enumerate(self._folds):
            for fold, roles in enumerate(folds):
                counts = [*self._counts[:-1], int((roles == POOL).sum())]
                for setup in self._setups:
                    asked, measured = ([counts[i] for i in at] for at in self._iterations(setup))
                    settings = self._settings(setup, asked, repeat, fold)
                    watch = setup == protocol.main(setup.recipe)
                    settings |= {"measured": measured, "watch": watch}
                    inputs = matrices[setup.recipe, setup.whole_records], truth, roles
                    yield (repeat, fold), setup, Task(learning_curve, settings, inputs, sum(asked))
        counts = self._batches(len(truth))
        for repeat in range(protocol.workload_repeats):
            for setup in protocol.contenders:
                settings = self._settings(setup, counts, repeat, "workload")
                settings["threshold"] = (
                    math.inf if setup.labels_only else protocol.decision_threshold
                )
                data = matrices[setup.recipe, setup.whole_records], truth
                yield (repeat, 0), setup, Task(workload_curve, settings, data, sum(counts))

    def outcome(self) -> Outcome:
        protocol, truth = self._protocol, self._dataset.truth
        truths = [truth[roles == TEST] for folds in self._folds for roles in folds]
        curves = {
            setup: measures.pooled_curve(
                self._percent[self._iterations(setup)[1]],
                truths,
                self.results[setup, learning_curve],
            )
            for setup in self._setups
        }
        stops = {
            (setup.recipe, criterion, threshold): measures.mean_stop(
                curves[setup],
                [fold[criterion] for fold in self.results[setup, learning_curve]],
                threshold,
                protocol.in_a_row,
            )
            for setup in map(protocol.main, protocol.recipes)
            for criterion, thresholds in protocol.thresholds.items()
            for threshold in thresholds
        }
        counts = self._batches(len(truth))
        workloads = {
            setup: measures.pooled_workload(counts, truth, self.results[setup, workload_curve])
            for setup in protocol.contenders
        }
        percent = 100 * float(truth.mean())
        return Outcome(self._dataset.name, len(truth), percent, curves, stops, workloads)

    def _split(self, repeat: int) -> Iterator[Rows]:
        """Each fold's roles. The folds are stratified."""
        protocol, name, truth = self._protocol, self._dataset.name, self._dataset.truth
        if len(truth) < 2 * protocol.folds:
            raise TopsiftError(
                f"{name} has {len(truth)} records: too few for {protocol.folds} folds."
            )
        rng = task_rng(protocol.seed, name, repeat, "folds")
        order = np.lexsort((rng.random(len(truth)), truth))
        for fold in range(protocol.folds):
            roles = np.full(len(truth), POOL)
            roles[order[fold :: protocol.folds]] = TEST
            pool = np.flatnonzero(roles == POOL)
            roles[rng.permutation(pool)[: round(protocol.stop_set * len(pool))]] = STOP_SET
            yield roles

    def _batches(self, pool: int) -> list[int]:
        """How many rows are labelled at each iteration. Shares are of the whole data set."""
        shares = self._protocol.start_share, self._protocol.batch
        start, batch = (max(1, round(share * len(self._dataset.truth))) for share in shares)
        return [*range(start, pool, batch), pool]

    def _iterations(self, setup: Setup) -> tuple[list[int], list[int]]:
        """The iterations at which the set-up gets labels, and those at which it is measured."""
        protocol, every = self._protocol, list(range(len(self._counts)))
        if protocol.is_followed(setup):
            return every, every
        stages = [int(np.abs(self._percent - at).argmin()) for at in protocol.stages if at < 100]
        stages = sorted(set(stages)) or [0]
        # Coarse batches are as even as they can be while still ending on each stage.
        stride = protocol.coarse_batch / protocol.batch
        coarse = {
            round(iteration)
            for a, b in pairwise([0, *stages, every[-1]])
            for iteration in np.linspace(a, b, 1 + max(1, round((b - a) / stride)))
        }
        asked = sorted(coarse) if protocol.is_coarse(setup) or setup.query == "random" else every
        if setup.recipe in protocol.featured and setup == Setup(
            setup.recipe, protocol.starts[0], "random"
        ):
            return asked, asked  # It is plotted as the baseline.
        return [iteration for iteration in asked if iteration <= stages[-1]], stages

    def _settings(self, setup: Setup, counts: list[int], *names: object) -> dict[str, Any]:
        settings: dict[str, Any] = {
            "recipe": setup.recipe,
            "start": setup.start,
            "query": setup.query,
        }
        if setup.recipe in self._protocol.plain_platt:
            settings["options"] = {"keep_order": False}
        stream = [self._protocol.seed, self._dataset.name, *names]
        return settings | {"counts": counts, "stream": stream}
