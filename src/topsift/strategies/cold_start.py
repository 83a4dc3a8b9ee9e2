"""Scores for the time before a review has both an inclusion and an exclusion."""

from __future__ import annotations

import numpy as np

from topsift.arrays import EXCLUDED, INCLUDED, MAYBE, Labels, Mask, Matrix, Scores


def cold_scores(matrix: Matrix, labels: Labels, question: Scores, chance: Scores) -> Scores:
    """Near the inclusions and the question, away from the exclusions (Rocchio's feedback).

    With neither to go on, `chance` decides, which gives a varied sample of the search.
    """
    wanted = _nearness(matrix, labels == INCLUDED) + 0.5 * _nearness(matrix, labels == MAYBE)
    wanted = wanted + question
    unwanted = _nearness(matrix, labels == EXCLUDED)
    if wanted.any():
        return wanted - 0.5 * unwanted
    return chance - unwanted / (4 * unwanted.std() or 1)


def _nearness(matrix: Matrix, chosen: Mask) -> Scores:
    if not chosen.any():
        return np.zeros(len(chosen), np.float32)
    return matrix @ np.asarray(matrix[np.flatnonzero(chosen)].mean(axis=0), np.float32)
