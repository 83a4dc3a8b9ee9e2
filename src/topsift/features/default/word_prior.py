"""What other reviews say of general words: "randomized" tends to be included, "review" not."""

from __future__ import annotations

import csv
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array

from topsift.arrays import Scores
from topsift.features.default.blocks import look_up, scale_rows
from topsift.features.default.terms import Hashes, hash_of

FILE = files(__package__) / "word_prior.csv"
# Small beside the SVM's margin of 1, so that a review's own decisions soon outweigh it.
STRENGTH = 0.06


@cache
def shipped() -> dict[str, float]:
    rows = csv.DictReader(FILE.read_text(encoding="utf-8").splitlines())
    return {row["stem"]: float(row["weight"]) for row in rows}


def presence(frequencies: csr_array) -> csr_array:
    """Which words each record holds, damped for long records. The prior is linear in this."""
    held = frequencies.sign()
    return scale_rows(held, 0.3 / np.diff(held.indptr).clip(min=1) ** 0.25)


def column_weights(prior: Mapping[str, float], vocabulary: Hashes) -> Scores:
    columns, known = look_up(vocabulary, np.array([hash_of(stem) for stem in prior], np.uint32))
    weights = np.zeros(len(vocabulary), np.float32)
    weights[columns[known]] = STRENGTH * np.array(list(prior.values()))[known]
    return weights
