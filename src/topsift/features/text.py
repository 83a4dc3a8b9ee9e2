"""The default features."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from topsift.features import Features
from topsift.features.lexicon import COLUMNS, Lexicon, columns
from topsift.records import Record


def text_features(records: Iterable[Record], key: str | None = None) -> Features:
    rows = [
        np.fromiter(set(columns(f"{r.title} {r.abstract}").values()), np.int32) for r in records
    ]
    sizes = [len(row) for row in rows]
    indices = np.concatenate([np.empty(0, np.int32), *rows])
    idf = np.log((1 + len(rows)) / (1 + np.bincount(indices, minlength=COLUMNS))) + 1
    owner = np.repeat(np.arange(len(rows)), sizes)
    values = idf[indices] / np.sqrt(np.bincount(owner, idf[indices] ** 2))[owner]
    starts = np.cumsum([0, *sizes], dtype=np.int32)
    matrix = csr_array((values.astype(np.float32), indices, starts), shape=(len(rows), COLUMNS))
    return Features(matrix, Lexicon(idf.astype(np.float32)))
