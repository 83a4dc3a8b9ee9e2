"""How many relevant records are still unread: a negative binomial regression on the curve.

Its constants, in constants.toml, are fitted on finished reviews ranked by the default recipe.
"""

from __future__ import annotations

import math
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from topsift.stopping.curve import Curve

FILE = files(__package__) / "constants.toml"
# Each end of the range that is shown holds with this probability. No stop is ever less sure.
RANGE_LEVEL = 0.92


def predictors(curve: Curve) -> dict[str, float]:
    total = curve.read + curve.unread
    return {
        "constant": 1.0,
        "log_recent_finds": math.log(curve.recent + 0.3),
        "log_found": math.log(len(curve.earned)),
        "log_share_unread": math.log(curve.unread / total),
        "log_thousands_of_records": math.log(total / 1000),
    }


@dataclass(frozen=True)
class Constants:
    """Each table of coefficients is keyed by predictor."""

    log_mean: dict[str, float]
    log_size: dict[str, float]
    # How sure the estimate must be that a target is met.
    level: dict[str, float]
    # The log odds that an unread record will be read before the stop, by target.
    log_odds_to_read: dict[str, dict[str, float]]
    # The most finds in any review that was fitted. No more certainty is claimed beyond it.
    most_found: int
    # The share of held-out runs that met each target, and the number of reviews behind it.
    reliability: dict[str, float]
    reviews: int
    # How many of those reviews are large enough to miss a record and still meet each target.
    testing: dict[str, int]

    def verified(self, target: float) -> bool:
        return (
            self.reliability[str(target)] >= 0.95 and 2 * self.testing[str(target)] > self.reviews
        )

    def quantile(self, curve: Curve, level: float) -> int:
        """The count that the unread relevant records stay within, with this probability."""
        values = predictors(curve)
        mean = math.exp(_linear(self.log_mean, values))
        values["log_found"] = min(values["log_found"], math.log(self.most_found))
        size = math.exp(_linear(self.log_size, values))
        counts = np.arange(min(curve.unread, int(20 * mean * (1 + 1 / size)) + 20))
        steps = np.log((counts + size) / (counts + 1) * mean / (mean + size))
        log_chances = np.append(0, np.cumsum(steps)) - size * math.log1p(mean / size)
        return min(int(np.cumsum(np.exp(log_chances)).searchsorted(level)), curve.unread)

    def to_read(self, curve: Curve, target: float) -> int:
        odds = math.exp(_linear(self.log_odds_to_read[str(target)], predictors(curve)))
        return round(curve.unread * odds / (1 + odds))


@cache
def shipped() -> Constants:
    return Constants(**tomllib.loads(FILE.read_text(encoding="utf-8")))


def _linear(coefficients: dict[str, float], values: dict[str, float]) -> float:
    return sum(coefficient * values[name] for name, coefficient in coefficients.items())
