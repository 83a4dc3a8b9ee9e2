"""How a study's results relate to the size and the class balance of its data sets."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from topsift.arrays import Mask, Scores
from topsift.studies.active.measures import Results
from topsift.studies.active.protocol import Setup


def contrast_stage(results: Results) -> int:
    """The stage at which data sets are compared: the one nearest to a third labelled."""
    return min(results.protocol.stages, key=lambda stage: abs(stage - 33))


def properties(results: Results) -> dict[str, Scores]:
    return {
        "size": np.array([outcome.size for outcome in results.outcomes], float),
        "relevant %": np.array([outcome.relevant_percent for outcome in results.outcomes]),
    }


def groups(results: Results) -> dict[str, Mask]:
    """The data sets on either side of each median. One that lies on it is in neither group."""
    size, balance = properties(results).values()
    return {
        "smaller": size < np.median(size),
        "bigger": size > np.median(size),
        "less imbalanced": balance > np.median(balance),
        "more imbalanced": balance < np.median(balance),
    }


def rank_correlation(one: Scores, other: Scores) -> float:
    """Spearman's; NaN for fewer than three data sets, or if either side is constant."""
    if len(one) < 3 or not np.ptp(one) or not np.ptp(other):
        return np.nan
    return float(spearmanr(one, other).statistic)


def gain(results: Results, setup: Setup, group: Mask) -> float:
    """The group's mean PR AUC, less that with random sampling."""
    stage = contrast_stage(results)
    gains = results.pr_auc(setup, stage) - results.pr_auc(replace(setup, query="random"), stage)
    return float(gains[group].mean()) if group.any() else np.nan
