"""The default stopping rule: a fitted estimate behind guards, and a strict test to fall back on."""

from __future__ import annotations

from enum import Enum, auto

import numpy as np

from topsift.arrays import EXCLUDED, INCLUDED, MAYBE
from topsift.checks import one_of
from topsift.stopping.curve import Curve
from topsift.stopping.history import History, Served
from topsift.stopping.remainder import Constants, shipped
from topsift.stopping.urn import fewest_to_miss

TARGETS = (0.8, 0.9, 0.95, 0.99)
# Far below the usual 0.05, to pay for being consulted after every decision.
STRICT_LEVEL = 0.002

# Unchecked votes hold slips, which make the ranking worse than in the runs behind the estimate.
DUAL_LEVEL = 0.98

FEWEST_FINDS = 10
MOST_LUCK = 1e-4
MOST_RECENT_SHARE = 0.2
MOST_OTHER_SHARE = 0.1
# Many labels in advance give the ranking a flying start, which the estimate would mistake for an
# easy review. So it credits only a few known papers, and the ranking must meet the target itself.
MOST_CREDITED = 5
# To stop, recent finds as a share of all may be this many times the share that may be missed.
RECENT_PER_MISS = 3
# However sure the estimate, the strict test must lean the same way at this much less recall.
FLOOR_MARGIN, FLOOR_LEVEL = 0.1, 0.4


class Doubt(Enum):
    """Why the fitted estimate may not speak."""

    OTHER_ORDER = auto()
    FEW_FINDS = auto()
    STILL_FINDING = auto()


def check_target(target: float) -> None:
    one_of("recall target", target, TARGETS)


def ranked_curve(history: History) -> Curve:
    return Curve.of(history, history.served == Served.RANKED)


def offered_curve(history: History) -> Curve:
    """The records that came in an order no worse than chance."""
    return Curve.of(history, history.served < Served.CHOSEN)


def doubt(history: History, curve: Curve) -> Doubt | None:
    other = np.count_nonzero((history.served == Served.OTHER) | (history.served == Served.PROBED))
    if other > MOST_OTHER_SHARE * curve.read:
        return Doubt.OTHER_ORDER
    if len(curve.earned) < FEWEST_FINDS:
        return Doubt.FEW_FINDS
    if curve.recent > MOST_RECENT_SHARE * len(curve.earned) or curve.chance_of_luck() > MOST_LUCK:
        return Doubt.STILL_FINDING
    return None


def estimate_says_stop(history: History, target: float, constants: Constants) -> bool:
    curve = ranked_curve(history)
    level = max(constants.level[str(target)], DUAL_LEVEL if history.dual else 0)
    found = min(history.found, len(curve.earned) + MOST_CREDITED)
    return (
        doubt(history, curve) is None
        and curve.recent <= RECENT_PER_MISS * (1 - target) * len(curve.earned)
        and constants.quantile(curve, level) < fewest_to_miss(found, target)
        and curve.chance_missing(fewest_to_miss(found, target - FLOOR_MARGIN)) < FLOOR_LEVEL
    )


def urn_says_stop(history: History, target: float) -> bool:
    missing = fewest_to_miss(history.found, target)
    return offered_curve(history).chance_missing(missing) < STRICT_LEVEL


def says_stop(history: History, target: float, constants: Constants | None = None) -> bool:
    """With maybes open, it must also say so whichever way they all go."""
    if not history.unread:
        return history.total > 0
    views = [history]
    if (history.labels == MAYBE).any():
        views += [history.resolved(INCLUDED), history.resolved(EXCLUDED)]
    return all(
        estimate_says_stop(view, target, constants or shipped()) or urn_says_stop(view, target)
        for view in views
    )


def first_stop(
    history: History, target: float = 0.95, constants: Constants | None = None, since: int = 0
) -> int | None:
    """How many had been screened when the rule, asked after every decision, first said stop."""
    return history.first_time(lambda so_far: says_stop(so_far, target, constants), since)
