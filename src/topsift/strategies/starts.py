"""How to pick the first records, before any label is known (Cichosz 2024, section 2.3.2).

A start is a query that never asks for scores.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from topsift.arrays import Rows
from topsift.strategies import Pool, best

COMPONENTS = 10
CLUSTERS = 2
BORDER_SHARE = 2 / 3


def cluster(pool: Pool, count: int, rng: Generator) -> Rows:
    """Two records from the border between fuzzy clusters for each one from a cluster's centre.

    After Yuan et al. (2011), with PCA first.
    """
    from sklearn.decomposition import PCA

    matrix = pool.matrix[pool.rows].astype(np.float64)
    components = min(COMPONENTS, min(matrix.shape) - 1)
    if components < 1 or not abs(matrix[1:] - matrix[:-1]).max():
        return rng.choice(pool.rows, count, replace=False)
    reduction = PCA(components, svd_solver="arpack", random_state=int(rng.integers(2**32)))
    membership = np.sort(fuzzy_memberships(reduction.fit_transform(matrix), CLUSTERS, rng))
    border = best(pool.rows, membership[:, -2] - membership[:, -1], round(count * BORDER_SHARE))
    rest = ~np.isin(pool.rows, border)
    return np.concatenate(
        [border, best(pool.rows[rest], membership[rest, -1], count - len(border))]
    )


def fuzzy_memberships(points: NDArray[Any], clusters: int, rng: Generator) -> NDArray[Any]:
    """Fuzzy c-means with the usual exponent of 2 (Bezdek 1981). Each row adds up to 1."""
    from scipy.spatial.distance import cdist

    membership = rng.dirichlet(np.ones(clusters), len(points))
    for _ in range(300):
        weights = membership**2
        centres = weights.T @ points / weights.sum(axis=0)[:, None]
        nearness = 1 / np.maximum(cdist(points, centres, "sqeuclidean"), 1e-12)
        before, membership = membership, nearness / nearness.sum(axis=1, keepdims=True)
        if np.abs(membership - before).max() < 1e-6:
            break
    return membership
