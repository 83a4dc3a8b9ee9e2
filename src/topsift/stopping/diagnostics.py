"""Published rules, shown for comparison. None of them ever sets `can_stop`."""

from __future__ import annotations

import numpy as np

from topsift.arrays import EXCLUDED, Mask
from topsift.stopping.history import History
from topsift.stopping.urn import fewest_to_miss, log_choose


def hypergeometric_p(relevant: Mask, total: int, target: float = 0.95) -> float:
    """The p-value of "recall is below the target" (Callaghan and Müller-Hansen 2020).

    The smallest, over every stretch that ends now, of the chance that a random sample of its
    length would hold so few relevant records.
    """
    read, positions = len(relevant), np.flatnonzero(relevant)
    found, unread = len(positions), total - read
    missing = fewest_to_miss(found, target)
    if missing > unread:
        return 0.0
    # Among stretches with equally many finds, the longest has the smallest p.
    drawn = (read - 1 - np.append(positions[::-1], -1))[:, None]
    hits = np.arange(found + 1)[:, None]
    # At most `hits` drawn means at least `missing` left: sum over the number left.
    left = missing + np.arange(min(found, unread - missing) + 1)
    chances = (
        log_choose(unread, left)
        + log_choose(drawn, hits + missing - left)
        - log_choose(unread + drawn, hits + missing)
    )
    return float(np.exp(chances).sum(axis=1).min())


def knee(relevant: Mask) -> bool:
    """The knee method (Cormack and Grossman 2016), which waits for 1,000 records."""
    read, curve = len(relevant), np.cumsum(relevant)
    if read < 1000 or not curve[-1]:
        return False
    found = int(curve[-1])
    bend = int(np.argmax(curve * read - np.arange(1, read + 1) * found)) + 1
    before = int(curve[bend - 1])
    ratio = (before / bend) * (read - bend) / (found - before + 1)
    return ratio >= 156 - min(found, 150)


def in_a_row(relevant: Mask, count: int = 50) -> bool:
    return len(relevant) >= count and not relevant[-count:].any()


def diagnose(history: History, target: float = 0.95) -> dict[str, bool]:
    """Whether each rule would stop now. A maybe counts as a find."""
    relevant = history.labels != EXCLUDED
    return {
        "hypergeometric test": hypergeometric_p(relevant, history.total, target) < 0.05,
        "knee method": knee(relevant),
        "50 exclusions in a row": in_a_row(relevant),
    }
