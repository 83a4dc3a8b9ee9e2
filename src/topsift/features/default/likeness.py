"""Dense columns that let a linear model see which records are alike as a whole.

Inclusion criteria are conjunctions (this drug, in a trial, lately), which word weights alone
cannot express. These columns approximate a sum of Gaussian kernels on a record's subject, its
style of writing and its year, by the Nyström method (Williams and Seeger 2001).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from topsift.arrays import Scores
from topsift.features.default.blocks import lengths, scale_columns, scale_rows

COLUMNS = 126
LANDMARKS = 512
YEAR_WEIGHT = 0.05


@dataclass(frozen=True)
class View:
    idf_power: float
    dimensions: int
    sharpness: float
    weight: float


# Rare words tell the subject. Common ones ("were", "randomised", "we review") tell the kind of paper.
VIEWS = (View(1.0, 14, 3.0, 0.12), View(0.0, 32, 2.0, 0.2))


class Likeness:
    def __init__(self, sample: csr_array, years: Scores, idf: Scores) -> None:
        """`sample` holds the word frequencies of some of the records; an unknown year is NaN."""
        rng = np.random.default_rng(0)
        self._spaces = [_Space(sample, idf**view.idf_power, view.dimensions, rng) for view in VIEWS]
        known = years[~np.isnan(years)]
        # Quartiles, since one mistyped year would swamp a mean and a variance.
        low, self._middle, high = np.percentile(known, [25, 50, 75]) if len(known) else (0, 0, 0)
        self._spread = max((high - low) / 1.35, 1.0)
        chosen = rng.permutation(sample.shape[0])[:LANDMARKS]
        self._landmarks = [space.place(sample[chosen]) for space in self._spaces]
        self._landmark_ages = self._ages(years[chosen])
        values, vectors = np.linalg.eigh(self._kernel(sample[chosen], years[chosen]))
        leading = np.flatnonzero(values > 1e-4)[-COLUMNS:]
        self._mixing = np.zeros((len(chosen), COLUMNS), np.float32)
        self._mixing[:, : len(leading)] = vectors[:, leading] / np.sqrt(values[leading])

    def columns(self, frequencies: csr_array, years: Scores) -> Scores:
        return self._kernel(frequencies, years) @ self._mixing

    def _ages(self, years: Scores) -> Scores:
        return np.nan_to_num((years - self._middle) / self._spread).astype(np.float32)

    def _kernel(self, frequencies: csr_array, years: Scores) -> Scores:
        kernel = YEAR_WEIGHT * np.exp(
            -0.5 * (self._ages(years)[:, None] - self._landmark_ages) ** 2
        )
        for view, space, landmarks in zip(VIEWS, self._spaces, self._landmarks, strict=True):
            cosine = space.place(frequencies) @ landmarks.T
            kernel += view.weight * np.exp(view.sharpness * (cosine - 1))
        return kernel


class _Space:
    """Latent semantic analysis by subspace iteration (Halko et al. 2011)."""

    def __init__(self, sample: csr_array, idf: Scores, dimensions: int, rng: Generator) -> None:
        self._idf = idf
        rows = self._unit_rows(sample)
        basis = rng.standard_normal((rows.shape[0], dimensions + 16), np.float32)
        for _ in range(3):
            basis = np.linalg.qr(rows @ (rows.T @ basis))[0]
        loadings = rows.T @ basis
        values, vectors = np.linalg.eigh(loadings.T @ loadings)
        self._axes = loadings @ (vectors / np.sqrt(values.clip(min=1e-6)))[:, -dimensions:]
        self._centre = (rows @ self._axes).mean(axis=0)

    def place(self, frequencies: csr_array) -> Scores:
        points = self._unit_rows(frequencies) @ self._axes - self._centre
        return points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-6)

    def _unit_rows(self, frequencies: csr_array) -> csr_array:
        rows = scale_columns(frequencies, self._idf)
        return scale_rows(rows, 1 / lengths(rows).clip(min=1e-9))
