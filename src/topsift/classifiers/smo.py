"""The SVM's dual problem on a ready kernel matrix, by sequential minimal optimisation.

The steps and the stopping rule are LIBSVM's (Fan, Chen and Lin 2005). Unlike LIBSVM, this can
start from a nearby solution and leave rows out without copying the kernel, which is what the
five extra fits behind Platt's probabilities need.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topsift.arrays import Mask, Scores
from topsift.compiled import compiled

Array = NDArray[Any]
TOLERANCE = 1e-3


def solve(
    gram: Array, relevant: Mask, cost: Scores, start: Array | None = None
) -> tuple[Array, float]:
    """The weights and bias of `gram @ weights + bias`, for a kernel with a diagonal of ones.

    `cost` is each row's C; 0 leaves the row out.
    """
    upper = np.where(relevant, cost, 0).astype(np.float32)
    lower = np.where(relevant, 0, -cost).astype(np.float32)
    weights = np.zeros(len(cost), np.float32) if start is None else np.clip(start, lower, upper)
    # The weights must add up to 0, so the heavier class shrinks.
    pull, push = weights[relevant].sum(), -weights[~relevant].sum()
    if pull != push:
        weights[relevant == (pull > push)] *= min(pull, push) / max(pull, push)
    residual = np.where(relevant, 1, -1).astype(np.float32) - gram @ weights
    highest, lowest = _optimise(gram, weights, residual, lower, upper)
    free = (lower < weights) & (weights < upper)
    return weights, float(residual[free].mean() if free.any() else (highest + lowest) / 2)


@compiled
def _optimise(
    gram: Array, weights: Array, residual: Array, lower: Array, upper: Array
) -> tuple[float, float]:
    """Improve the weights in place, a pair at a time. Returns the bounds on the bias."""
    size = len(weights)
    zero, two, least_curvature, far = np.array([0, 2, 1e-6, 1e30], np.float32)
    merit = np.empty(size, np.float32)
    highest = lowest = zero
    for _ in range(1000 * size):
        for row in range(size):
            merit[row] = residual[row] if weights[row] < upper[row] else -far
        first = _argmax(merit)
        highest = residual[first]
        for row in range(size):
            merit[row] = -residual[row] if weights[row] > lower[row] else -far
        lowest = residual[_argmax(merit)]
        if highest - lowest < TOLERANCE:
            break
        one = gram[first]
        for row in range(size):
            gap = max(highest + merit[row], zero)
            merit[row] = gap * gap / max(two - two * one[row], least_curvature)
        second = _argmax(merit)
        other = gram[second]
        room, other_room = upper[first] - weights[first], weights[second] - lower[second]
        step = (highest - residual[second]) / max(two - two * one[second], least_curvature)
        step = min(step, room, other_room)
        weights[first] = upper[first] if step == room else weights[first] + step
        weights[second] = lower[second] if step == other_room else weights[second] - step
        for row in range(size):
            residual[row] -= step * (one[row] - other[row])
    return highest, lowest


@njit(inline="always")
def _argmax(values: Array) -> int:
    """Compares the floats' bits as integers, because only that loop compiles to vector code."""
    bits = values.view(np.int32)
    best = np.int64(-(2**63))
    for row in range(len(bits)):
        ordered = np.int64(bits[row] ^ ((bits[row] >> 31) & 0x7FFFFFFF))
        best = max(best, (ordered << 32) | row)
    return int(best & 0xFFFFFFFF)
