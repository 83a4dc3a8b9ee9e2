"""The SVMs of Mo et al. (2015): LIBSVM at its defaults, with a weight on the relevant records.

LIBSVM gets a ready kernel, since one matrix product is far quicker than its own entry-by-entry
work. The model is the same.
"""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.svm import SVC
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from topsift.arrays import Mask, Matrix, Rows, Scores
from topsift.classifiers.batched import Batched, parts
from topsift.classifiers.sampling import thin

Kernel = Literal["linear", "rbf", "poly"]
# The kernel is built in strips, so that it is the only matrix of its size.
_KERNEL_ROWS_AT_ONCE = 256


class WeightedSVM(Batched):
    """A score is the margin squeezed into 0 to 1, with the boundary at 0.5. It is not calibrated.

    `gamma` is LIBSVM's 1 / features, or scikit-learn's "scale".
    """

    def __init__(
        self,
        matrix: Matrix,
        rng: Generator,
        kernel: Kernel = "linear",
        gamma: Literal["libsvm", "scale"] = "libsvm",
        round_up: bool = False,
    ) -> None:
        super().__init__(matrix.shape[0])
        self._matrix, self._rng = matrix, rng
        self._kernel, self._scaled, self._round_up = kernel, gamma == "scale", round_up

    def _learn(self, rows: Rows, relevant: Mask) -> None:
        rows, relevant = thin(rows, relevant, self._rng)
        training = self._rows(rows)
        variance = _variance(training) if self._scaled else 1
        self._gamma = 1 / (training.shape[1] * (variance if variance > 0 else 1))
        svm = SVC(kernel="precomputed", class_weight={True: weight(relevant, self._round_up)})
        gram = np.empty((len(rows), len(rows)))
        for part in parts(len(rows), _KERNEL_ROWS_AT_ONCE):
            gram[part] = self._between(training[part], training)
        svm.fit(gram, relevant)
        self._support = training[svm.support_]
        self._weights, self._bias = svm.dual_coef_[0], svm.intercept_[0]
        if self._kernel == "linear":
            self._weights = self._support.T @ self._weights

    def _predict(self, rows: Rows) -> Scores:
        block = self._rows(rows)
        if self._kernel != "linear":
            block = self._between(block, self._support)
        return expit(block @ self._weights + self._bias)

    def _rows(self, rows: Rows) -> Matrix:
        # At LIBSVM's gamma, kernel values differ by less than single precision can hold.
        return self._matrix[rows].astype(np.float64)

    def _between(self, left: Matrix, right: Matrix) -> NDArray[Any]:
        gram = safe_sparse_dot(left, right.T, dense_output=True)
        if self._kernel == "rbf":
            gram *= 2 * self._gamma
            gram -= self._gamma * row_norms(left, squared=True)[:, None]
            gram -= self._gamma * row_norms(right, squared=True)
            np.exp(gram, out=gram)
        elif self._kernel == "poly":
            gram *= self._gamma
            gram *= gram * gram
        return gram


def weight(relevant: Mask, round_up: bool = False) -> float:
    """A relevant record's weight: the irrelevant records for each relevant one, in whole numbers.

    A nearly constant kernel gives every record to the heavier class. With the exact ratio, a
    rounding error would decide which class that is.
    """
    ratio = np.count_nonzero(~relevant) / np.count_nonzero(relevant)
    return ratio if ratio < 1 else float(int(ratio) + round_up)


def _variance(matrix: Matrix) -> float:
    size = matrix.shape[0] * matrix.shape[1]
    return float(row_norms(matrix, squared=True).sum() / size - (matrix.sum() / size) ** 2)
