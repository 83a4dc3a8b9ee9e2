"""A look into the parts of a search that nobody has seen, once the ranking runs dry.

A ranking follows the inclusions so far, so a second, dissimilar group of relevant records could
stay unread until after the stop. One record from each untouched neighbourhood brings it to light.
"""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from topsift.arrays import Rows
from topsift.strategies import Pool, best

DRY_EXCLUSIONS = 40


def scouts_first(pool: Pool, count: int, rng: Generator, neighbourhoods: Rows) -> Rows:
    """Each untouched neighbourhood's likeliest record, and then the likeliest of the rest."""
    scores, of_pool = pool.scores().copy(), neighbourhoods[pool.rows]
    touched = np.bincount(neighbourhoods[pool.labelled], minlength=neighbourhoods.max() + 1)
    lift = 1 + np.ptp(scores)
    for untouched in np.flatnonzero(touched == 0):
        places = np.flatnonzero(of_pool == untouched)
        if len(places):
            scores[places[scores[places].argmax()]] += lift
    return best(pool.rows, scores, count)
