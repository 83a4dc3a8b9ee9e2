"""Features that are one matrix, sparse or dense, kept in the cache."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from scipy import sparse

from topsift.arrays import Matrix
from topsift.features import Features
from topsift.features.cache import Arrays, cached, content_key
from topsift.records import Record

_SPARSE_PARTS = ("data", "indices", "indptr")


def stored_features(
    name: str,
    compute: Callable[[Iterable[Record]], Matrix],
    records: Iterable[Record],
    key: str | None,
    *settings: object,
) -> Features:
    """`compute(records)`, unless the cache has it for the same content and settings."""
    if key is None:
        records = list(records)
        key = content_key(records)
    arrays = cached(name, repr((key, settings)), lambda: _pack(compute(records)))
    if "dense" in arrays:
        return Features(arrays["dense"])
    parts = tuple(arrays[part] for part in _SPARSE_PARTS)
    return Features(sparse.csr_array(parts, shape=tuple(arrays["shape"].tolist())))


def _pack(matrix: Matrix) -> Arrays:
    if not sparse.issparse(matrix):
        return {"dense": matrix}
    parts = {part: getattr(matrix, part) for part in _SPARSE_PARTS}
    return parts | {"shape": np.array(matrix.shape)}
