"""Compiled loops for the squared-hinge SVM: dual coordinate descent (Hsieh et al. 2008).

A dual variable carries the sign of its class. Column 0 of the matrix is an offset that is never
learned. Loops run over slices from 0, which spares Numba its check for negative indices.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from topsift.compiled import vectorised

MOST_SWEEPS = 1000


@vectorised
def _step(score: float, dual: float, cost: float, length: float, tolerance: float) -> float:
    """The best change to one dual variable, or 0 if it is within the tolerance of its best."""
    if cost == 0:
        return -dual
    sign = 1.0 if cost > 0 else -1.0
    curvature = length + 0.5 / abs(cost)
    step = sign * max(0.0, sign * (sign - score + length * dual)) / curvature - dual
    return step if abs(step) * curvature > tolerance else 0.0


@vectorised
def _shuffle(rows: Any, seed: int) -> None:
    # A fixed order converges slowly when rows are alike. A private generator keeps runs repeatable.
    state = seed
    for place in range(len(rows) - 1, 0, -1):
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
        other = (state * (place + 1)) >> 32
        rows[place], rows[other] = rows[other], rows[place]


@vectorised
def _in_play(cost: Any, dual: Any) -> Any:
    rows, count = np.empty(len(cost), np.int64), 0
    for row in range(len(cost)):
        rows[count] = row
        count += (cost[row] != 0) | (dual[row] != 0)
    return rows[:count]


@vectorised
def _dot(columns: Any, values: Any, weights: Any) -> Any:
    # Even columns that every row has are looked up: skipping them halves the speed of memory.
    total = np.float32(0)
    for at in range(len(values)):
        total += weights[columns[at]] * values[at]
    return total


@vectorised
def scores_of(starts: Any, columns: Any, values: Any, rows: Any, weights: Any) -> Any:
    scores = np.empty(len(rows), np.float32)
    for place in range(len(rows)):
        start, end = starts[rows[place]], starts[rows[place] + 1]
        scores[place] = _dot(columns[start:end], values[start:end], weights)
    return scores


@vectorised
def on_weights(
    starts: Any, columns: Any, values: Any, cost: Any, dual: Any, weights: Any, tolerance: float
) -> None:
    """Descend, keeping `weights` in step with `dual`."""
    rows = _in_play(cost, dual)
    for sweep in range(MOST_SWEEPS):
        _shuffle(rows, sweep)
        settled = True
        for row in rows:
            held, amounts = (
                columns[starts[row] : starts[row + 1]],
                values[starts[row] : starts[row + 1]],
            )
            score = _dot(held, amounts, weights)
            held, amounts = held[1:], amounts[1:]
            length = np.float32(0)
            for at in range(len(amounts)):
                length += amounts[at] * amounts[at]
            step = _step(score, dual[row], cost[row], length, tolerance)
            if step != 0:
                dual[row] += step
                settled &= abs(step) * length < 2 * tolerance
                for at in range(len(amounts)):
                    weights[held[at]] += np.float32(step) * amounts[at]
        if settled:
            return


@vectorised
def on_scores(kernel: Any, slots: Any, cost: Any, dual: Any, scores: Any, tolerance: float) -> None:
    """Descend, keeping every row's score in step with `dual`."""
    rows = _in_play(cost, dual)
    lengths = np.empty(len(cost), np.float32)
    for row in rows:
        lengths[row] = kernel[slots[row], row]
    for sweep in range(MOST_SWEEPS):
        _shuffle(rows, sweep)
        settled = True
        for row in rows:
            step = _step(scores[row], dual[row], cost[row], lengths[row], tolerance)
            if step != 0:
                dual[row] += step
                settled &= abs(step) * lengths[row] < 2 * tolerance
                products = kernel[slots[row]]
                for other in range(len(scores)):
                    scores[other] += np.float32(step) * products[other]
        if settled:
            return


@vectorised
def kernel_row(
    starts: Any,
    columns: Any,
    values: Any,
    column_starts: Any,
    holders: Any,
    column_values: Any,
    row: int,
    products: Any,
) -> None:
    """Add the row's dot product with every row to `products`, a column at a time."""
    for at in range(starts[row] + 1, starts[row + 1]):
        start, end = column_starts[columns[at]], column_starts[columns[at] + 1]
        others, amounts, value = holders[start:end], column_values[start:end], values[at]
        if len(amounts) == len(products):
            for other in range(len(amounts)):
                products[other] += value * amounts[other]
        else:
            for place in range(len(amounts)):
                products[others[place]] += value * amounts[place]
