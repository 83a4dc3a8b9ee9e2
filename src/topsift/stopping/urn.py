"""Hypergeometric probabilities, on NumPy alone so that `status` starts quickly."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from topsift.arrays import Rows, Scores


def fewest_to_miss(found: int, target: float) -> int:
    """The fewest unread relevant records that would put recall below the target."""
    return math.floor(found / target - found + 1e-9) + 1


@lru_cache(maxsize=4)
def _log_factorials(bits: int) -> Scores:
    return np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, 2**bits)))])


def log_choose(n: ArrayLike, k: ArrayLike) -> Scores:
    n, k = np.asarray(n), np.asarray(k)
    table = _log_factorials(max(12, int(n.max(initial=0)).bit_length()))
    possible = (k >= 0) & (k <= n)
    n, k = n * possible, k * possible
    return np.where(possible, table[n] - table[k] - table[n - k], -np.inf)


def stretches(finds: Rows, read: int) -> Rows:
    """The lengths of the longest stretches that end now and hold 0, 1, 2... of the finds."""
    return read - np.append(finds[::-1], 0)


def chance_left(unread: int, missing: int, drawn: Rows, hits: Rows) -> float:
    """The least chance, over some stretches, that a random draw would leave `missing` or more.

    Each stretch drew `drawn` records from itself and the unread ones, and held `hits` relevant.
    """
    if missing > unread:
        return 0.0
    drawn, relevant, left = drawn[:, None], hits[:, None] + missing, np.arange(missing)
    fewer = (
        log_choose(unread, left)
        + log_choose(drawn, relevant - left)
        - log_choose(unread + drawn, relevant)
    )
    return max(0.0, 1 - float(np.exp(fewer).sum(axis=1).max()))
