"""The bound on the time and memory of kernel methods."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from topsift.arrays import Mask, Rows

# A kernel takes the square of this in memory.
MOST_ROWS = 10_000


def thin(rows: Rows, relevant: Mask, rng: Generator) -> tuple[Rows, Mask]:
    """At most MOST_ROWS of the rows. Those left out are mostly of the commoner class."""
    if len(rows) <= MOST_ROWS:
        return rows, relevant
    rarity = np.where(relevant, relevant.mean(), 1 - relevant.mean())
    kept = np.argsort(rarity * rng.random(len(rows)))[:MOST_ROWS]
    return rows[kept], relevant[kept]
