"""What a stopping rule may know: the decisions so far, and how each record came up."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

import numpy as np

from topsift.arrays import EXCLUDED, INCLUDED, MAYBE, Labels


class Served(IntEnum):
    RANKED = 0  # by the default recipe, likeliest first
    OTHER = 1  # by another recipe, likeliest first
    RANDOM = 2  # in an audit, in a pilot or by the random query
    CHOSEN = 3  # a prior, picked by hand or imported with its label
    PROBED = 4  # by a query that may leave the likeliest records for last


@dataclass(frozen=True)
class History:
    """`labels` holds each screened publication's current label, in the order of screening."""

    total: int
    labels: Labels
    served: Labels
    # Whether the ranking also learned from single votes that a colleague had yet to check.
    dual: bool = False

    @property
    def found(self) -> int:
        return int(np.count_nonzero(self.labels == INCLUDED))

    @property
    def unread(self) -> int:
        return self.total - len(self.labels)

    def until(self, screened: int) -> History:
        return replace(self, labels=self.labels[:screened], served=self.served[:screened])

    def first_time(self, holds: Callable[[History], bool], since: int = 0) -> int | None:
        """The fewest records screened, from `since` on, at which something holds.

        It must be something that a further exclusion, served like the last, cannot undo. Then it
        is enough to ask at the end of each stretch of those, and to bisect the first that passes.
        """

        def held(screened: int) -> bool:
            return holds(self.until(screened))

        turns = (self.labels != EXCLUDED) | (np.diff(self.served, prepend=-1) != 0)
        starts = np.flatnonzero(turns) + 1
        for start, end in pairwise([since, *starts[starts > since].tolist(), len(self.labels) + 1]):
            if held(end - 1):
                return start + bisect_left(range(start, end - 1), True, key=held)
        return None

    def resolved(self, label: int) -> History:
        """As it would be if every maybe became this label."""
        return replace(self, labels=np.where(self.labels == MAYBE, label, self.labels))

    def run_dry(self) -> History:
        """As it would be if screening went on as now, and every unread record were excluded."""
        offered = self.served[(self.served != Served.CHOSEN) & (self.served != Served.RANDOM)]
        onward = np.full(self.unread, offered[-1] if len(offered) else Served.RANKED, np.int8)
        labels = np.pad(self.labels, (0, self.unread), constant_values=EXCLUDED)
        return replace(self, labels=labels, served=np.append(self.served, onward))
