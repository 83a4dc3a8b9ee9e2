"""Groups of records that share their words, for the ranking to scout when it runs dry.

This is spherical k-means, from seeds that lie as far apart as can be, so that an odd few get a
group of their own. Only a group's typical members belong to it: one on its edge may be there by
chance, and reading that one would say nothing of the others.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from topsift.arrays import Mask, Rows, Scores
from topsift.features.default.blocks import unit_rows

MOST_GROUPS, LEAST_MEAN_SIZE = 60, 25
# So many records at random, and as many of the oddest, may each seed a group with their nearest.
CANDIDATES, SEED_SIZE = 300, 5
PASSES = 2
EDGE_SHARE = 0.6


class Neighbourhoods:
    def __init__(self, sample: csr_array) -> None:
        """Fit on the weighted words of a sample of the records."""
        rows = unit_rows(sample)
        count = min(MOST_GROUPS, rows.shape[0] // LEAST_MEAN_SIZE + 1)
        centres = _far_apart(_seeds(rows), count)
        for _ in range(PASSES):
            groups = (rows @ centres.T.toarray()).argmax(axis=1)
            centres = _centres(rows, groups == np.arange(count)[:, None])
        self._centres = np.ascontiguousarray(centres.T.toarray())
        groups, nearness = self._nearest(rows)
        members = (nearness[groups == group] for group in range(count))
        self._edges = np.array([np.quantile(m, EDGE_SHARE) if len(m) else 0 for m in members])

    def of(self, words: csr_array) -> Rows:
        """Each record's group. All those on an edge make up one more, the last."""
        groups, nearness = self._nearest(unit_rows(words))
        return np.where(nearness >= self._edges[groups], groups, len(self._edges))

    def _nearest(self, rows: csr_array) -> tuple[Rows, Scores]:
        nearness = rows @ self._centres
        return nearness.argmax(axis=1), nearness.max(axis=1)


def _seeds(rows: csr_array) -> csr_array:
    size, words = rows.shape[0], np.diff(rows.indptr)
    # A bare title is unlike everything, which does not make its subject odd.
    typical = np.where(words < np.median(words) / 3, np.inf, rows @ rows.mean(axis=0))
    by_chance = np.random.default_rng(0).permutation(size)
    candidates = np.union1d(by_chance[:CANDIDATES], np.argsort(typical, kind="stable")[:CANDIDATES])
    likeness = (rows[candidates] @ rows.T).toarray()
    likeness[np.arange(len(candidates)), candidates] = 0
    least = np.partition(likeness, -min(SEED_SIZE, size))[:, [-min(SEED_SIZE, size)]]
    return _centres(rows, (likeness >= least) & (likeness > 0))


def _far_apart(seeds: csr_array, count: int) -> csr_array:
    likeness = (seeds @ seeds.T).toarray()
    # A seed without words is like no other, and of no use.
    nearest, chosen = np.where(likeness.diagonal() > 0, 0.0, np.inf), []
    for _ in range(count):
        chosen.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, likeness[chosen[-1]])
    return seeds[chosen]


def _centres(rows: csr_array, members: Mask) -> csr_array:
    return unit_rows(csr_array(members, dtype=np.float32) @ rows)
