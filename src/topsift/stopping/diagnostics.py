"""Published rules, shown for comparison. None of them ever sets `can_stop`."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from topsift.arrays import EXCLUDED, Mask
from topsift.stopping.history import History
from topsift.stopping.urn import chance_left, fewest_to_miss, stretches


def hypergeometric_p(relevant: Mask, total: int, target: float = 0.95) -> float:
    """The p-value of "recall is below the target" (Callaghan and Müller-Hansen 2020).

    The smallest, over every stretch that ends now, of the chance that a random sample of its
    length would hold so few relevant records.
    """
    finds = np.flatnonzero(relevant) + 1
    drawn, missing = stretches(finds, len(relevant)), fewest_to_miss(len(finds), target)
    # A few stretches at a time, since each takes memory in proportion to `missing`.
    return min(
        chance_left(total - len(relevant), missing, drawn[hits], hits)
        for hits in np.array_split(np.arange(len(drawn)), len(drawn) // 256 + 1)
    )


def knee(relevant: Mask, at_least: int = 1000) -> bool:
    """The knee method (Cormack and Grossman 2016), once `at_least` records are read."""
    read, curve = len(relevant), np.cumsum(relevant)
    if read < at_least or not curve[-1]:
        return False
    found = int(curve[-1])
    bend = int(np.argmax(curve * read - np.arange(1, read + 1) * found)) + 1
    before = int(curve[bend - 1])
    ratio = (before / bend) * (read - bend) / (found - before + 1)
    return ratio >= 156 - min(found, 150)


def in_a_row(relevant: Mask, count: int = 50) -> bool:
    return len(relevant) >= count and not relevant[-count:].any()


def first_stop_of(stops: Callable[[Mask], bool], relevant: Mask) -> int | None:
    """How many had been screened when a rule, asked after every decision, first said stop."""
    return next((read for read in range(1, len(relevant) + 1) if stops(relevant[:read])), None)


def diagnose(history: History, target: float = 0.95) -> dict[str, bool]:
    """Whether each rule would stop now. A maybe counts as a find."""
    relevant = history.labels != EXCLUDED
    return {
        "hypergeometric test": hypergeometric_p(relevant, history.total, target) < 0.05,
        "knee method": knee(relevant),
        "50 exclusions in a row": in_a_row(relevant),
    }
