"""The query strategies of Cichosz (2024), section 2.3.3. Minority sampling is `likeliest`."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from topsift.arrays import Rows
from topsift.strategies import Pool, best

THRESHOLD = 0.3


def uncertainty(pool: Pool, count: int, rng: Generator) -> Rows:
    """The records whose probability is nearest to one half (Lewis and Gale 1994)."""
    return threshold(pool, count, rng, 0.5)


def threshold(pool: Pool, count: int, rng: Generator, level: float = THRESHOLD) -> Rows:
    """The records whose probability is nearest to a level that allows for class imbalance."""
    # A forest's votes often tie, and a file's order is not random.
    order = rng.permutation(len(pool.rows))
    return best(pool.rows[order], -np.abs(pool.scores()[order] - level), count)


def diversity(pool: Pool, count: int, rng: Generator) -> Rows:
    """The records that lie farthest from their nearest labelled record, by Euclidean distance."""
    from sklearn.metrics import pairwise_distances_argmin_min

    if not len(pool.labelled):
        return random(pool, count, rng)
    _, distance = pairwise_distances_argmin_min(pool.matrix[pool.rows], pool.matrix[pool.labelled])
    return best(pool.rows, distance, count)


def random(pool: Pool, count: int, rng: Generator) -> Rows:
    """A uniform sample: the baseline."""
    return rng.choice(pool.rows, count, replace=False)
