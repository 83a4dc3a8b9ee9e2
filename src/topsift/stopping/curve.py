"""The evidence in a history: where the finds fell among the records that were offered in order."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from topsift.arrays import EXCLUDED, INCLUDED, Mask, Rows
from topsift.stopping.history import History
from topsift.stopping.urn import chance_left, stretches

# The stretches that are tested, by the number of finds in them.
_HITS = np.array(sorted({round(1.25**power) - 1 for power in range(35)}))


@dataclass(frozen=True)
class Curve:
    """Only records that were offered count as read, but every find counts against stopping."""

    read: int
    unread: int
    # Inclusions among the offered records.
    earned: Rows
    # Inclusions and maybes from any source, each placed by the offered records read until then.
    finds: Rows

    @classmethod
    def of(cls, history: History, offered: Mask) -> Curve:
        rows = np.flatnonzero(history.labels != EXCLUDED)
        counted = np.flatnonzero(offered)
        places = counted.searchsorted(rows, "right")
        earned = offered[rows] & (history.labels[rows] == INCLUDED)
        return cls(len(counted), history.unread, places[earned], places[places > 0])

    @property
    def recent(self) -> float:
        """The finds, each weighed by the square of how far along it came."""
        return float(((self.finds / max(self.read, 1)) ** 2).sum())

    def chance_of_luck(self) -> float:
        """A bound (Chernoff's) on the chance that a random order puts its finds this early."""
        count = len(self.earned)
        earliness = -float(np.log(self.earned / self.read).sum()) if count else 0.0
        if earliness <= count:
            return 1.0
        return math.exp(count - earliness + count * math.log(earliness / count))

    def chance_missing(self, missing: int) -> float:
        """The p-value of "`missing` relevant records are unread", were the order random."""
        drawn = stretches(self.finds, self.read)
        hits = _HITS[: _HITS.searchsorted(len(drawn))]
        return chance_left(self.unread, missing, drawn[hits], np.minimum(hits, drawn[hits]))
