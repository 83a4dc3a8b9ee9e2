"""The first rows of a simulation or of a learning curve."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from topsift.arrays import Matrix, Rows
from topsift.strategies import Pool, Query


def first_rows(start: Query, matrix: Matrix, rows: Rows, count: int, rng: Generator) -> Rows:
    """What a start picks from `rows` while nothing is labelled."""
    return start(Pool(rows, rows[:0], matrix, lambda: np.zeros(len(rows))), count, rng)
