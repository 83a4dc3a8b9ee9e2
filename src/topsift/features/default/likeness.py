"""Dense columns that let a linear model see which records are alike as a whole.

Inclusion criteria are conjunctions (this drug, in a trial, lately), which word weights alone
cannot express. These columns approximate a sum of Gaussian kernels on a record's subject, style,
indexing and year, by the Nyström method (Williams and Seeger 2001).
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topsift.arrays import Scores
from topsift.features.default.blocks import Vocabulary, scale_columns, unit_rows

# Term frequencies by block, a row a record.
Frequencies = Mapping[str, csr_array]

COLUMNS = 158
LANDMARKS = 512
YEAR_WEIGHT = 0.05


@dataclass(frozen=True)
class View:
    block: str
    idf_power: float
    dimensions: int
    sharpness: float
    weight: float


VIEWS = (
    # Rare words tell the subject; common ones ("were", "we review") tell the kind of paper.
    View("words", idf_power=1.0, dimensions=14, sharpness=3.0, weight=0.12),
    View("words", idf_power=0.0, dimensions=32, sharpness=2.0, weight=0.2),
    View("keywords", idf_power=0.5, dimensions=16, sharpness=2.0, weight=0.2),
)


class Likeness:
    def __init__(
        self, sample: Frequencies, years: Scores, vocabularies: Mapping[str, Vocabulary]
    ) -> None:
        """Fit on a sample of the records. An unknown year is NaN."""
        self._spaces = [
            _Space(view, sample[view.block], vocabularies[view.block].idf)
            for view in VIEWS
            if sample[view.block].nnz
        ]
        known = years[~np.isnan(years)]
        # Quartiles, since one mistyped year would swamp a mean and a variance.
        low, middle, high = np.percentile(known if len(known) else [0], [25, 50, 75])
        self._middle, self._spread = float(middle), max(float(high - low) / 1.35, 1.0)
        chosen = np.random.default_rng(0).permutation(len(years))[:LANDMARKS]
        landmarks = {name: rows[chosen] for name, rows in sample.items()}
        self._landmarks = [space.place(landmarks) for space in self._spaces]
        self._landmark_ages = self._ages(years[chosen])
        values, vectors = np.linalg.eigh(self._kernel(landmarks, years[chosen]))
        leading = np.flatnonzero(values > 1e-4)[-COLUMNS:]
        self._mixing = np.zeros((len(chosen), COLUMNS), np.float32)
        self._mixing[:, : len(leading)] = vectors[:, leading] / np.sqrt(values[leading])

    def columns(self, frequencies: Frequencies, years: Scores) -> Scores:
        return self._kernel(frequencies, years) @ self._mixing

    def _ages(self, years: Scores) -> Scores:
        return np.nan_to_num((years - self._middle) / self._spread).astype(np.float32)

    def _kernel(self, frequencies: Frequencies, years: Scores) -> Scores:
        gaps = self._ages(years)[:, None] - self._landmark_ages
        kernel = YEAR_WEIGHT * np.exp(-0.5 * gaps**2)
        for space, landmarks in zip(self._spaces, self._landmarks, strict=True):
            cosine = space.place(frequencies) @ landmarks.T
            kernel += space.view.weight * np.exp(space.view.sharpness * (cosine - 1))
        return kernel


class _Space:
    """Latent semantic analysis by subspace iteration (Halko et al. 2011)."""

    def __init__(self, view: View, sample: csr_array, idf: Scores) -> None:
        self.view, self._idf = view, idf**view.idf_power
        rows = self._unit_rows(sample)[np.flatnonzero(np.diff(sample.indptr))]
        shape = (rows.shape[0], view.dimensions + 16)
        basis = np.random.default_rng(0).standard_normal(shape, np.float32)
        for _ in range(3):
            basis = np.linalg.qr(rows @ (rows.T @ basis))[0]
        loadings = rows.T @ basis
        values, vectors = np.linalg.eigh(loadings.T @ loadings)
        self._axes = loadings @ (vectors / np.sqrt(values.clip(min=1e-3)))[:, -view.dimensions :]
        self._centre = (rows @ self._axes).mean(axis=0)

    def place(self, frequencies: Frequencies) -> Scores:
        """Unit vectors. A record without any of the terms stays at the centre, like none."""
        rows = self._unit_rows(frequencies[self.view.block])
        points = rows @ self._axes - self._centre
        points[np.diff(rows.indptr) == 0] = 0
        return points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-3)

    def _unit_rows(self, frequencies: csr_array) -> csr_array:
        return unit_rows(scale_columns(frequencies, self._idf))
