"""The bag of words of Cichosz (2024): plain counts of the words that are neither rare nor rife."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

import numpy as np

from topsift.arrays import Matrix
from topsift.features import Features
from topsift.features.cichosz.tokens import title_and_abstract, words
from topsift.features.stored import stored_features
from topsift.records import Record

# The shares of the records in which a word may occur.
LEAST, MOST = 0.01, 0.95


def bag_of_words(records: Iterable[Record], key: str | None = None) -> Features:
    return stored_features("bag-of-words", _count, records, key, LEAST, MOST)


def _count(records: Iterable[Record]) -> Matrix:
    from sklearn.feature_extraction.text import CountVectorizer

    # A last row, dropped at once, adds a blank first column that stands in if no word is left.
    rows = chain(words(map(title_and_abstract, records)), [[""]])
    matrix = CountVectorizer(analyzer=list, dtype=np.float32).fit_transform(rows)[:-1]
    matrix.sort_indices()
    size, width = matrix.shape
    frequency = np.bincount(matrix.indices, minlength=width)
    kept = (frequency >= max(1, LEAST * size)) & (frequency <= MOST * size)
    return matrix[:, np.flatnonzero(kept) if kept.any() else [0]]
