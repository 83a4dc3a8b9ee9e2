"""The random forest of Cichosz (2024): 500 trees, with balanced class weights.

The model is that of scikit-learn 1.1, which the paper used: rows are drawn uniformly and then
weighted. (Version 1.9 instead draws rows in proportion to their weights.)
"""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy import sparse
from scipy.stats import rankdata

from topsift.arrays import Mask, Matrix, Rows, Scores
from topsift.classifiers.batched import Batched
from topsift.classifiers.trees import Array, grow, vote

# The counts in a node are kept in one 64-bit set, so higher ones are read as this.
MOST_REPEATS = 63


class Forest(Batched):
    """A score is the share of the trees' votes for "relevant".

    A sparse matrix is taken to hold word counts; a dense one may hold any numbers.
    """

    def __init__(self, matrix: Matrix, rng: Generator, trees: int = 500) -> None:
        super().__init__(matrix.shape[0])
        self._sparse = sparse.issparse(matrix)
        if self._sparse:
            self._matrix = sparse.csr_array(matrix).minimum(MOST_REPEATS).astype(np.uint8)
        else:
            self._matrix = np.asarray(matrix, dtype=np.float32)
        self._rng = rng
        self._trees = trees

    def _learn(self, rows: Rows, relevant: Mask) -> None:
        encode = _encode_counts if self._sparse else _encode_numbers
        self._nodes = grow(*encode(self._columns(rows)), relevant, self._trees, self._rng)

    def _predict(self, rows: Rows) -> Scores:
        return vote(*self._nodes, self._trees, self._columns(rows))

    def _columns(self, rows: Rows) -> Array:
        block = self._matrix[rows].T
        return block.toarray(order="C") if self._sparse else np.ascontiguousarray(block)


def _encode_counts(columns: Array) -> tuple[Array, Array, Array]:
    width, size = columns.shape
    levels = np.tile(np.arange(columns.max() + 1, dtype=np.float32), (width, 1))
    padded = np.pad(columns, ((0, 0), (0, -size % 64)))
    return columns, levels, np.packbits(padded, axis=1, bitorder="little").view("<u8")


def _encode_numbers(columns: Array) -> tuple[Array, Array, Array]:
    codes = np.ascontiguousarray(rankdata(columns, "min", axis=1) - 1, dtype=np.uint32)
    return codes, np.sort(columns, axis=1), np.empty((0, 0), np.uint64)
