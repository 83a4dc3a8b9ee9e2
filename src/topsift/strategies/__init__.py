"""Which records to read next. A query is a function of the pool, a count and a generator."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from topsift.arrays import Matrix, Rows, Scores


@dataclass(frozen=True)
class Pool:
    rows: Rows
    labelled: Rows
    matrix: Matrix
    # The scores of `rows`. A call may refit, so a query that needs none costs none.
    scores: Callable[[], Scores]


Query = Callable[[Pool, int, Generator], Rows]


def best(rows: Rows, utility: Scores, count: int) -> Rows:
    """The rows of highest utility, best first. Ties go to the earlier row."""
    if count == 1 and len(rows):
        return rows[[utility.argmax()]]
    if 0 < count < len(rows):
        leading = utility >= np.partition(utility, -count)[-count]
        rows, utility = rows[leading], utility[leading]
    return rows[np.argsort(-utility, kind="stable")[:count]]


def likeliest(pool: Pool, count: int, rng: Generator) -> Rows:
    """Relevance feedback: the records most likely to be relevant."""
    return best(pool.rows, pool.scores(), count)
