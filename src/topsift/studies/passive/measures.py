"""The measures, curves and test of Mo et al. (2015), from scores whose boundary is 0.5."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from scipy import stats
from sklearn import metrics

from topsift.arrays import Mask, Scores

# One pair of truth and scores for each repeat.
Tested: TypeAlias = Sequence[tuple[Mask, Scores]]

MEASURES = ("Precision", "Recall", "F1", "Accuracy", "ROC AUC", "PR AUC")
PRECISION, RECALL, F1, ACCURACY, ROC_AUC, PR_AUC = range(len(MEASURES))
GRID = np.linspace(0, 1, 101)


def measure(truth: Mask, scores: Scores) -> Scores:
    """The values of MEASURES. Precision is 0 when no record is called relevant."""
    called = scores > 0.5
    hits = np.count_nonzero(called & truth)
    return np.array(
        [
            hits / max(called.sum(), 1),
            hits / truth.sum(),
            2 * hits / (called.sum() + truth.sum()),
            np.mean(called == truth),
            metrics.roc_auc_score(truth, scores),
            metrics.average_precision_score(truth, scores),
        ]
    )


def mean_measures(tested: Tested) -> Scores:
    return np.mean([measure(*pair) for pair in tested], axis=0)


def one_class_share(tested: Tested) -> float:
    """The share of runs that gave every record the same class."""
    return float(np.mean([len(np.unique(scores > 0.5)) == 1 for _, scores in tested]))


def roc_curve(tested: Tested) -> Scores:
    """Mean recall at each false-positive rate in GRID."""
    curves = (metrics.roc_curve(*pair) for pair in tested)
    return np.mean([np.interp(GRID, rate, recall) for rate, recall, _ in curves], axis=0)


def pr_curve(tested: Tested) -> Scores:
    """Mean precision on first reaching each recall in GRID."""
    curves = []
    for pair in tested:
        # scikit-learn's points run from full recall down, and end with an invented one.
        precision, recall = (each[-2::-1] for each in metrics.precision_recall_curve(*pair)[:2])
        curves.append(precision[np.searchsorted(recall, GRID - 1e-9)])
    return np.mean(curves, axis=0)


def friedman(values: Scores) -> tuple[Scores, float | None, float | None]:
    """Mean ranks (1 is highest), chi-squared and p, from a row of values for each data set."""
    values = values.round(12)
    ranks = stats.rankdata(-values, axis=1).mean(axis=0)
    if len(values) < 2 or not np.ptp(values, axis=1).any():
        return ranks, None, None
    test = stats.friedmanchisquare(*values.T)
    return ranks, float(test.statistic), float(test.pvalue)


def ranking(values: Mapping[str, float], digits: int = 3) -> str:
    """Such as "POLY > RBF = LINEAR"."""
    rounded = {name: round(float(value), digits) for name, value in values.items()}
    levels: Iterable[float] = sorted(set(rounded.values()), reverse=True)
    return " > ".join(" = ".join(n for n in rounded if rounded[n] == level) for level in levels)
