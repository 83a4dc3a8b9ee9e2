"""The default classifier: a linear SVM that starts each fit from the last one."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from topsift.arrays import Mask, Matrix, Rows, Scores
from topsift.classifiers import dual_descent

COST = 0.06
# The inclusions together weigh this many times the exclusions together.
INCLUSION_WEIGHT = 8.0
TOLERANCE = 0.01

# Kernel rows make a refit several times quicker, but each is as long as the review.
KERNEL_MOST_RECORDS = 12_000
KERNEL_MOST_BYTES = 2**28
KERNEL_MOST_NEW_ROWS = 200


class WarmSvm:
    """Squared hinge loss, without an intercept, on a CSR matrix of float32.

    Every row must store column 0, an offset whose weight is fixed at 1. While labels arrive a few
    at a time on a small review, the scores are kept up to date from kernel rows. Otherwise the
    weights are, in memory that is linear in the records.
    """

    def __init__(self, matrix: Matrix, rng: Generator, tolerance: float = TOLERANCE) -> None:
        self._matrix, self._tolerance = matrix, tolerance
        self._rows = (matrix.indptr, matrix.indices.view(np.uint32), matrix.data)
        self._dual = np.zeros(matrix.shape[0])
        self._kernel = _KernelRows(matrix) if matrix.shape[0] <= KERNEL_MOST_RECORDS else None
        self._weights = self._weights_from_dual()

    @property
    def weights(self) -> Scores:
        return self._weights if self._kernel is None else self._weights_from_dual()

    def fit(self, rows: Rows, relevant: Mask) -> None:
        included = int(np.count_nonzero(relevant))
        ratio = INCLUSION_WEIGHT * max(len(rows) - included, 1) / max(included, 1)
        # The sign of a cost is the class; a row without a label costs nothing.
        cost = np.zeros(len(self._dual))
        cost[rows] = np.where(relevant, COST * ratio, -COST)
        if self._kernel is not None and not self._kernel.cover(rows):
            self._kernel, self._weights = None, self._weights_from_dual()
        if self._kernel is None:
            dual_descent.on_weights(*self._rows, cost, self._dual, self._weights, self._tolerance)
        else:
            kernel = self._kernel
            dual_descent.on_scores(
                kernel.rows, kernel.slots, cost, self._dual, kernel.scores, self._tolerance
            )

    def score(self, rows: Rows) -> Scores:
        """From 0 to 1, with the boundary at a half. It is not a calibrated probability."""
        return 0.5 + 0.5 * np.tanh(self.margins(rows), dtype=np.float64)

    def margins(self, rows: Rows) -> Scores:
        if self._kernel is not None:
            return self._kernel.scores[rows]
        return dual_descent.scores_of(*self._rows, rows, self._weights)

    def _weights_from_dual(self) -> Scores:
        support = np.flatnonzero(self._dual)
        weights = (self._dual[support] @ self._matrix[support]).astype(np.float32)
        weights[0] = 1
        return weights


class _KernelRows:
    """Each labelled row's dot product with every row, and every row's score."""

    def __init__(self, matrix: Matrix) -> None:
        size = matrix.shape[0]
        by_column = matrix.tocsc()
        self._arrays = (
            *(matrix.indptr, matrix.indices, matrix.data),
            *(by_column.indptr, by_column.indices.view(np.uint32), by_column.data),
        )
        # The system backs these pages only as they are written.
        self.rows = np.zeros((min(size, KERNEL_MOST_BYTES // (4 * size or 1)), size), np.float32)
        self.slots = np.full(size, -1)
        self.scores = by_column.data[:size].copy()
        self._used = 0

    def cover(self, rows: Rows) -> bool:
        """Add the rows that are missing, unless they are too many to be worth it or to fit."""
        missing = rows[self.slots[rows] < 0]
        if len(missing) > min(KERNEL_MOST_NEW_ROWS, len(self.rows) - self._used):
            return False
        for row in missing:
            dual_descent.kernel_row(*self._arrays, row, self.rows[self._used])
            self.slots[row] = self._used
            self._used += 1
        return True
