"""Circles in the unit square that keep similar things near each other and never overlap."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from topsift.arrays import Scores

_COVER = 0.42  # the share of the square that the circles aim to fill
_GAP = 0.012
_STEPS = 400


def place_bubbles(vectors: Scores, sizes: NDArray[np.intp]) -> tuple[Scores, Scores]:
    """A centre and a radius for each row of `vectors`, with areas in proportion to `sizes`."""
    radii = np.sqrt(_COVER * sizes / sizes.sum() / np.pi)
    needed = radii[:, None] + radii + _GAP
    np.fill_diagonal(needed, 0)
    centres = _spread(vectors)
    for _ in range(_STEPS):
        offsets, distances = _between(centres)
        push = np.maximum(needed - distances, 0) / distances
        centres += 0.5 * (offsets * push[..., None]).sum(axis=1)
        centres = np.clip(centres, radii[:, None], 1 - radii[:, None])
    # Shrinking removes whatever overlap the pushing has left.
    return centres, radii / max(1.0, (needed / _between(centres)[1]).max())


def _spread(vectors: Scores) -> Scores:
    """The ranks along the first two principal axes, so that no outlier squeezes the rest."""
    count = len(vectors)
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred @ centred.T)[1][:, [-1, -min(2, count)]]
    axes *= np.where(axes[0] > 0, -1, 1)
    return 0.1 + 0.8 * (axes.argsort(axis=0).argsort(axis=0) + 0.5) / count


def _between(centres: Scores) -> tuple[Scores, Scores]:
    offsets = centres[:, None] - centres
    return offsets, np.maximum(np.linalg.norm(offsets, axis=-1), 1e-9)
