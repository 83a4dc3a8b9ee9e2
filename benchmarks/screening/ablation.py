"""The default ranker with one part at a time taken out."""

from dataclasses import replace

import numpy as np

from benchmarks.screening.runs import features_of, run, stored
from topsift.features.default import DENSE_COLUMNS
from topsift.features.default.blocks import scale_columns

PARTS = {
    "nothing": [],
    "the word prior": ["prior"],
    "the likeness columns": ["likeness"],
    "word pairs": ["pairs"],
    "the title block": ["title"],
    "the two keyword blocks": ["keywords", "keyword_words"],
}


@stored
def ablated(review):
    """A run for each of PARTS, in order."""
    records, truth = review.load()
    features = features_of(review, records)
    sizes = {"prior": 1, "intercept": 1, "likeness": DENSE_COLUMNS - 2}
    sizes |= {name: len(each.hashes) for name, each in features.lexicon.vocabularies.items()}
    part_of_column = np.repeat(list(sizes), list(sizes.values()))
    kept = (np.isin(part_of_column, parts, invert=True).astype("f4") for parts in PARTS.values())
    matrices = (scale_columns(features.matrix, factors) for factors in kept)
    return [
        run(review, replace(features, matrix=matrix), truth, review.priors(0))
        for matrix in matrices
    ]
