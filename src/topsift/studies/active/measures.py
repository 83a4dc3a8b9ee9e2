"""What an active-learning study reports, pooled over folds and repeats (Cichosz 2024, 3.3)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score

from topsift.arrays import Mask, Scores
from topsift.stopping.convergence import first_met
from topsift.studies.active.protocol import Protocol, Setup
from topsift.studies.running.tasks import Result


@dataclass(frozen=True)
class Curve:
    # The percentage of the pool that is labelled, rising.
    percent: Scores
    pr_auc: Scores

    def at(self, percent: float) -> float:
        return float(self.pr_auc[np.abs(self.percent - percent).argmin()])


@dataclass(frozen=True)
class Stop:
    percent: float
    pr_auc: float


@dataclass(frozen=True)
class Workload:
    """The paper's measures. Its WSS is not the ranking measure `metrics.wss`: the model's
    predictions at a fixed threshold count here, as well as the labels.
    """

    percent: Scores
    burden: Scores
    yield_: Scores

    @property
    def wss(self) -> Scores:
        return self.yield_ - self.burden

    def reaches(self, recall: float) -> int:
        """The first iteration whose yield is at least the recall."""
        return int(np.argmax(self.yield_ >= recall - 1e-12))

    def wss_at(self, recall: float) -> float:
        return float(self.wss[self.reaches(recall)])


@dataclass(frozen=True)
class Outcome:
    """All that was measured on one data set."""

    name: str
    size: int
    relevant_percent: float
    curves: dict[Setup, Curve]
    # By recipe, criterion and threshold.
    stops: dict[tuple[str, str, float], Stop]
    workloads: dict[Setup, Workload]


@dataclass(frozen=True)
class Results:
    protocol: Protocol
    outcomes: list[Outcome]

    def pr_auc(self, setup: Setup, percent: float) -> Scores:
        """By data set. With every label, all set-ups of a recipe are the same passive learner."""
        if percent == 100 and not self.protocol.is_followed(setup):
            setup = self.protocol.main(setup.recipe)
        return np.array([outcome.curves[setup].at(percent) for outcome in self.outcomes])

    def stop(self, recipe: str, criterion: str, threshold: float) -> Stop:
        """The mean over the data sets."""
        stops = [outcome.stops[recipe, criterion, threshold] for outcome in self.outcomes]
        return Stop(*np.mean([(stop.percent, stop.pr_auc) for stop in stops], axis=0).tolist())

    def wss(self, setup: Setup) -> Scores:
        """By data set, on first reaching the protocol's recall."""
        recall = self.protocol.recall
        return np.array([outcome.workloads[setup].wss_at(recall) for outcome in self.outcomes])


def pooled_curve(percent: Scores, truths: list[Mask], folds: list[Result]) -> Curve:
    """One precision-recall curve an iteration, from the predictions of all folds together."""
    truth = np.concatenate(truths)
    predictions = np.hstack([fold["test"] for fold in folds])
    return Curve(percent, np.array([average_precision_score(truth, row) for row in predictions]))


def mean_stop(curve: Curve, signals: list[Scores], threshold: float, in_a_row: int) -> Stop:
    """The curve at the folds' mean stopping iteration. A fold that never stops runs to the end."""
    iterations = np.arange(len(curve.percent))
    met = [first_met(signal, threshold, in_a_row) for signal in signals]
    mean = float(np.mean([iterations[-1] if first is None else first for first in met]))
    return Stop(float(np.interp(mean, iterations, curve.percent)), float(curve.pr_auc[round(mean)]))


def pooled_workload(counts: list[int], truth: Mask, repeats: list[Result]) -> Workload:
    read, found = (np.mean([run[key] for run in repeats], axis=0) for key in ("read", "found"))
    return Workload(100 * np.array(counts) / len(truth), read / len(truth), found / truth.sum())
