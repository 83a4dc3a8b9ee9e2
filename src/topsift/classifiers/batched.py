"""What the papers' classifiers share. They are slow, so the loop refits them in batches."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from topsift.arrays import Mask, Rows, Scores

# Working on this many rows at a time keeps memory from growing with the search.
ROWS_AT_ONCE = 2048


class Batched(ABC):
    """Scores each row once for each fit, so that a decision between two refits costs little."""

    def __init__(self, size: int) -> None:
        # NaN where the present fit has not scored the row yet.
        self._scores = np.zeros(size)

    def fit(self, rows: Rows, relevant: Mask) -> None:
        """With one class or none there is nothing to learn, and every row scores 0, or 1."""
        if relevant.any() and not relevant.all():
            self._learn(rows, relevant)
            self._scores[:] = np.nan
        else:
            self._scores[:] = relevant.any()

    def score(self, rows: Rows) -> Scores:
        new = rows[np.isnan(self._scores[rows])]
        for part in parts(len(new), ROWS_AT_ONCE):
            self._scores[new[part]] = self._predict(new[part])
        return self._scores[rows]

    @abstractmethod
    def _learn(self, rows: Rows, relevant: Mask) -> None:
        """Fit to rows of both classes."""

    @abstractmethod
    def _predict(self, rows: Rows) -> Scores:
        """Score at most ROWS_AT_ONCE rows."""


def parts(size: int, at_once: int) -> list[slice]:
    return [slice(first, first + at_once) for first in range(0, size, at_once)]
