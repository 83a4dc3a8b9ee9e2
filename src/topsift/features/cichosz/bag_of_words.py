"""The bag of words of Cichosz (2024): plain counts of the words that are neither rare nor rife."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy import sparse

from topsift.features import Features
from topsift.features.cache import Arrays, cached, content_key
from topsift.features.cichosz.tokens import title_and_abstract, words
from topsift.records import Record

# The shares of the records in which a word may occur.
LEAST, MOST = 0.01, 0.95


def bag_of_words(records: Iterable[Record], key: str | None = None) -> Features:
    if key is None:
        records = list(records)
        key = content_key(records)
    stored = cached("bag-of-words", f"{key} {LEAST} {MOST}", lambda: _count(records))
    parts = stored["counts"], stored["columns"], stored["starts"]
    return Features(sparse.csr_array(parts, shape=tuple(stored["shape"])))


def _count(records: Iterable[Record]) -> Arrays:
    from sklearn.feature_extraction import DictVectorizer

    counts = map(Counter, words(map(title_and_abstract, records)))
    # A last row, dropped at once, adds a blank first column that stands in if no word is left.
    matrix = DictVectorizer(dtype=np.float32).fit_transform(chain(counts, [{"": 1}]))[:-1]
    size, width = matrix.shape
    frequency = np.bincount(matrix.indices, minlength=width)
    kept = (frequency >= max(1, LEAST * size)) & (frequency <= MOST * size)
    matrix = matrix[:, np.flatnonzero(kept) if kept.any() else [0]]
    return {
        "counts": matrix.data,
        "columns": matrix.indices,
        "starts": matrix.indptr,
        "shape": np.array(matrix.shape),
    }
