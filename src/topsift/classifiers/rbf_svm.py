"""The SVM of Cichosz (2024): standardised features, an RBF kernel, balanced class weights and
Platt's probabilities.

The model is scikit-learn's `StandardScaler` and `SVC(class_weight="balanced", probability=True)`.
That pair works out the kernel entry by entry, for each of six fits. Here one matrix product
serves all six.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from topsift.arrays import Mask, Matrix, Rows, Scores
from topsift.classifiers.batched import Batched
from topsift.classifiers.sampling import thin
from topsift.classifiers.smo import solve

FOLDS = 5
_LEAST_SLOPE = 1e-3


class RbfSvm(Batched):
    """A score is the probability of relevance.

    With few relevant records, Platt's curve can slope the wrong way and so turn the ranking
    upside down. `keep_order` prevents that; without it, the model is LIBSVM's.
    """

    def __init__(self, matrix: Matrix, rng: Generator, keep_order: bool = True) -> None:
        super().__init__(matrix.shape[0])
        self._matrix = matrix.astype(np.float32, copy=False)
        self._rng = rng
        self._keep_order = keep_order

    def _learn(self, rows: Rows, relevant: Mask) -> None:
        rows, relevant = thin(rows, relevant, self._rng)
        training = self._matrix[rows]
        self._kernel = _Kernel(training)
        gram = self._kernel.against(training)
        cost = len(rows) / (2 * np.where(relevant, relevant.sum(), (~relevant).sum()))
        self._weights, self._bias = solve(gram, relevant, cost)
        margins = self._held_out_margins(gram, relevant, cost)
        self._slope, self._offset = fit_sigmoid(margins, relevant)
        if self._keep_order and self._slope < _LEAST_SLOPE:
            self._slope, self._offset = _LEAST_SLOPE, _prior_log_odds(relevant)
        support = np.flatnonzero(self._weights)
        self._kernel.keep(support)
        self._weights = self._weights[support]

    def _predict(self, rows: Rows) -> Scores:
        margins = self._kernel.against(self._matrix[rows]) @ self._weights
        return expit(self._slope * (margins.astype(np.float64) + self._bias) + self._offset)

    def _held_out_margins(self, gram: NDArray[Any], relevant: Mask, cost: Scores) -> Scores:
        """As in LIBSVM, the folds are not stratified and the class weights stay as they are."""
        margins = np.empty(len(relevant))
        for held in np.array_split(self._rng.permutation(len(relevant)), FOLDS):
            rest = np.delete(relevant, held)
            if rest.all() or not rest.any():
                margins[held] = 1 if rest.any() else -1
            else:
                limits = cost.copy()
                limits[held] = 0
                weights, bias = solve(gram, relevant, limits, self._weights)
                margins[held] = gram[held] @ weights + bias
        return margins


class _Kernel:
    """The RBF kernel on features standardised over the training rows, with gamma "scale"."""

    def __init__(self, training: Matrix) -> None:
        dense = training.toarray() if sparse.issparse(training) else training
        varies = dense.min(axis=0) < dense.max(axis=0)
        variance = np.where(varies, dense.var(axis=0), 1)
        # Standardised data has a total variance of 1 for each feature that varies.
        self._scale = (1 / variance / max(1, varies.sum())).astype(np.float32)
        # Centring changes no distance. It guards precision, but would fill a sparse matrix.
        self._centre = None if sparse.issparse(training) else dense.mean(axis=0)
        centred = self._centred(training)
        self._lengths = (centred * centred) @ self._scale
        scaled = (dense if self._centre is None else centred) * (2 * self._scale)
        self._columns = np.ascontiguousarray(scaled.T)

    def keep(self, rows: Rows) -> None:
        """Forget all training rows but these."""
        self._lengths, self._columns = self._lengths[rows], self._columns.take(rows, axis=1)

    def against(self, block: Matrix) -> NDArray[np.float32]:
        """The kernel between each row of the block and each training row."""
        block = self._centred(block)
        gram = block @ self._columns
        gram -= self._lengths
        gram -= ((block * block) @ self._scale)[:, None]
        return np.exp(gram, out=gram)

    def _centred(self, block: Matrix) -> Matrix:
        return sparse.csr_array(block) if self._centre is None else block - self._centre


def fit_sigmoid(margins: Scores, relevant: Mask) -> tuple[float, float]:
    """Platt's slope and offset, by Newton's method with halving (Lin, Lin and Weng 2007)."""
    hits, misses = relevant.sum(), (~relevant).sum()
    target = np.where(relevant, (hits + 1) / (hits + 2), 1 / (misses + 2))
    design = np.column_stack([margins, np.ones(len(margins))])

    def loss(point: Scores) -> float:
        odds = design @ point
        return float(np.logaddexp(0, odds).sum() - target @ odds)

    point = np.array([0, _prior_log_odds(relevant)])
    for _ in range(100):
        fitted = expit(design @ point)
        gradient = (fitted - target) @ design
        if np.abs(gradient).max() < 1e-5:
            break
        hessian = (design.T * (fitted * (1 - fitted))) @ design + 1e-12 * np.eye(2)
        step = np.linalg.solve(hessian, gradient)
        before = loss(point)
        while loss(point - step) > before:
            step /= 2
        point = point - step
    return float(point[0]), float(point[1])


def _prior_log_odds(relevant: Mask) -> float:
    return float(np.log((relevant.sum() + 1) / ((~relevant).sum() + 1)))
