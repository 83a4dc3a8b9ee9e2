"""A linear SVM that starts each fit from the last one.

Dual coordinate descent for the squared hinge (Hsieh et al. 2008), on sparse rows.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit
from numpy.random import Generator

from topsift.arrays import Mask, Matrix, Rows, Scores


class WarmSvm:
    def __init__(self, matrix: Matrix, rng: Generator) -> None:
        self._rows = (matrix.indptr, matrix.indices, matrix.data)
        self._dual = np.zeros(matrix.shape[0])
        self.weights = np.zeros(matrix.shape[1] + 1, np.float32)

    def fit(self, rows: Rows, relevant: Mask) -> None:
        cost = np.zeros(len(self._dual))
        ratio = (~relevant).sum() / max(relevant.sum(), 1)
        cost[rows] = np.where(relevant, 0.1 * ratio, -0.1)
        _descend(*self._rows, cost, self._dual, self.weights)

    def score(self, rows: Rows) -> Scores:
        return _score(*self._rows, rows, self.weights)


@njit(cache=True, nogil=True, fastmath=True)
def _descend(starts: Any, columns: Any, values: Any, cost: Any, dual: Any, weights: Any) -> None:
    active = np.flatnonzero((cost != 0) | (dual != 0))
    for _ in range(3):
        for row in active:
            score, length = weights[-1], 1.0
            for at in range(starts[row], starts[row + 1]):
                score += weights[columns[at]] * values[at]
                length += values[at] ** 2
            new = 0.0
            if cost[row] != 0:
                sign, ridge = np.sign(cost[row]), 0.5 / abs(cost[row])
                new = sign * max(0.0, sign * (sign - score + length * dual[row])) / (length + ridge)
            step = new - dual[row]
            dual[row] = new
            weights[-1] += step
            for at in range(starts[row], starts[row + 1]):
                weights[columns[at]] += step * values[at]


@njit(cache=True, nogil=True, fastmath=True)
def _score(starts: Any, columns: Any, values: Any, rows: Any, weights: Any) -> Any:
    scores = np.full(len(rows), weights[-1])
    for place, row in enumerate(rows):
        for at in range(starts[row], starts[row + 1]):
            scores[place] += weights[columns[at]] * values[at]
    return scores
