"""Bounds on the memory of kernel methods."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from topsift.arrays import Mask, Rows, Scores

# A kernel takes the square of this in memory.
MOST_ROWS = 10_000
ROWS_AT_ONCE = 2048


def thin(rows: Rows, relevant: Mask, rng: Generator) -> tuple[Rows, Mask]:
    """At most MOST_ROWS of the rows. Those left out are mostly of the commoner class."""
    if len(rows) <= MOST_ROWS:
        return rows, relevant
    rarity = np.where(relevant, relevant.mean(), 1 - relevant.mean())
    kept = np.argsort(rarity * rng.random(len(rows)))[:MOST_ROWS]
    return rows[kept], relevant[kept]


def in_parts(score: Callable[[Rows], Scores], rows: Rows) -> Scores:
    starts = range(0, len(rows), ROWS_AT_ONCE)
    return np.concatenate([np.empty(0), *(score(rows[at : at + ROWS_AT_ONCE]) for at in starts)])
