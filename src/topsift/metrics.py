"""Measures of a screening order, from the 1-based positions of its relevant records."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike


def loss(found_at: ArrayLike, total: int) -> float:
    """One minus the ROC AUC of the order: 0 is perfect, 0.5 is chance."""
    positions = np.asarray(found_at)
    relevant = len(positions)
    pairs = relevant * (total - relevant)
    return float(positions.sum() - relevant * (relevant + 1) / 2) / pairs if pairs else 0.0


def needed(relevant: int, recall: float) -> int:
    """How many of the relevant records must be found to reach the recall."""
    return math.ceil(recall * relevant - 1e-9)


def whole_percent(share: float) -> int:
    """Rounded down, so that 99.6% never reads as all of them."""
    return math.floor(100 * share + 1e-9)


def wss(found_at: ArrayLike, total: int, recall: float = 0.95) -> float:
    """Work saved over sampling: `recall` less the share screened on reaching it."""
    positions = np.sort(found_at)
    return recall - float(positions[needed(len(positions), recall) - 1]) / total
