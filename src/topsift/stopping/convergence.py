"""The early-stopping criteria of Cichosz (2024), section 2.3.4.

They tell when the classifier has stopped learning, which says nothing of recall.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from topsift.arrays import Mask, Scores

THRESHOLDS = {
    "confidence": (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98),
    "stability": (0.9, 0.93, 0.95, 0.98, 0.99, 0.995, 0.998),
}
IN_A_ROW = 3


class Convergence:
    """Follows the probabilities from one iteration to the next."""

    def __init__(self) -> None:
        # One value an iteration; NaN where it is not defined.
        self.signals: dict[str, list[float]] = {"confidence": [], "stability": []}
        self._before: Scores | None = None

    def observe(self, probabilities: Scores, watched: Mask) -> None:
        """Add an iteration. `watched` marks the remaining pool, or the stop set."""
        now = probabilities[watched]
        self.signals["confidence"].append(confidence(now))
        before = self._before
        self.signals["stability"].append(
            np.nan if before is None else stability(before[watched], now)
        )
        self._before = probabilities


def confidence(probabilities: Scores) -> float:
    """The lowest probability that any record's likelier class has."""
    return (
        float(np.maximum(probabilities, 1 - probabilities).min()) if len(probabilities) else np.nan
    )


def stability(before: Scores, now: Scores) -> float:
    """The linear correlation of two iterations' probabilities."""
    if len(now) < 2 or not np.ptp(before) or not np.ptp(now):
        return np.nan
    return float(np.corrcoef(before, now)[0, 1])


def first_met(
    signal: Sequence[float] | Scores, threshold: float, in_a_row: int = IN_A_ROW
) -> int | None:
    """The first iteration that ends a run of `in_a_row` values above the threshold."""
    run = 0
    for iteration, value in enumerate(signal):
        run = run + 1 if value > threshold else 0
        if run == in_a_row:
            return iteration
    return None
