"""TF-IDF for one kind of term, worked out a chunk of records at a time to bound memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topsift.arrays import Mask, Rows, Scores
from topsift.features.default.terms import Hashes, Terms

IDF_POWER = 1.25
# Below 1, a bare title is not blown up to the length of a whole abstract.
LENGTH_POWER = 0.75
IMPUTED_TERMS = 50


@dataclass(frozen=True)
class Counts:
    """How often each distinct term occurs in each record of a chunk."""

    hashes: Hashes
    times: NDArray[np.uint8]
    sizes: Rows

    @classmethod
    def of(cls, terms: Terms, records: int) -> Counts:
        keys = terms.owners.astype(np.uint64) << np.uint64(32) | terms.hashes
        keys, times = np.unique(keys, return_counts=True)
        sizes = np.bincount((keys >> np.uint64(32)).astype(np.intp), minlength=records)
        return cls(keys.astype(np.uint32), times.clip(max=255).astype(np.uint8), sizes)

    @classmethod
    def sample(cls, chunks: Sequence[Counts], step: int) -> Counts:
        """Every `step`th record of each chunk."""
        parts = []
        for chunk in chunks:
            kept = np.repeat(np.arange(len(chunk.sizes)) % step == 0, chunk.sizes)
            parts.append((chunk.hashes[kept], chunk.times[kept], chunk.sizes[::step]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def look_up(known: Hashes, hashes: Hashes) -> tuple[Rows, Mask]:
    """Where each hash is in the sorted `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(hashes), np.intp), np.zeros(len(hashes), bool)
    # Searching in sorted order keeps to the processor's cache; packing makes the sort direct.
    packed = np.sort(hashes.astype(np.uint64) << np.uint64(32) | np.arange(len(hashes), dtype="u8"))
    places = np.empty(len(hashes), np.intp)
    places[packed.astype(np.uint32)] = known.searchsorted((packed >> np.uint64(32)).astype("u4"))
    places = places.clip(max=len(known) - 1)
    return places, known[places] == hashes


@dataclass(frozen=True)
class Vocabulary:
    """The terms that enough records share to be of use, with how many hold each."""

    hashes: Hashes
    holders: Rows
    records: int

    @classmethod
    def of(cls, chunks: Sequence[Counts]) -> Vocabulary:
        records = sum(len(chunk.sizes) for chunk in chunks)
        hashes = np.concatenate([chunk.hashes for chunk in chunks])
        hashes.sort()
        gap = max(1, records // 50_000)
        shared = hashes[gap:][hashes[gap:] == hashes[:-gap]]
        hashes, repeats = np.unique(shared, return_counts=True)
        return cls(hashes, repeats + gap, records)

    @property
    def idf(self) -> Scores:
        return (np.log((1 + self.records) / (1 + self.holders)) + 1).astype(np.float32)

    def frequencies(self, counts: Counts) -> csr_array:
        """1 + log of each count, a row a record."""
        columns, known = look_up(self.hashes, counts.hashes)
        starts = np.append(0, np.cumsum(known))[np.append(0, np.cumsum(counts.sizes))]
        values = 1 + np.log(counts.times[known], dtype=np.float32)
        return csr_array(
            (values, columns[known].astype(np.int32), starts.astype(np.int32)),
            shape=(len(counts.sizes), len(self.hashes)),
        )


def lengths(rows: csr_array) -> Scores:
    return np.sqrt(rows.power(2).sum(axis=1))


def scale_columns(rows: csr_array, factors: Scores) -> csr_array:
    return csr_array((rows.data * factors[rows.indices], rows.indices, rows.indptr), rows.shape)


def scale_rows(rows: csr_array, factors: Scores) -> csr_array:
    values = rows.data * np.repeat(factors.astype(np.float32), np.diff(rows.indptr))
    return csr_array((values, rows.indices, rows.indptr), rows.shape)


def unit_rows(rows: csr_array) -> csr_array:
    return scale_rows(rows, 1 / lengths(rows).clip(min=1e-9))


class Block:
    """Weighs a vocabulary's terms so that a typical record's squared length is `weight`.

    With `impute`, a record that has none of the terms gets the commonest ones at their mean
    value. A paper too new to have MeSH terms is then treated as average, not as lacking them.
    """

    def __init__(
        self, vocabulary: Vocabulary, sample: csr_array, weight: float, impute: bool
    ) -> None:
        self._idf = vocabulary.idf**IDF_POWER
        found = lengths(scale_columns(sample, self._idf))
        typical = found[found > 0].mean() if found.any() else 1.0
        self._scale = weight**0.5 / typical ** (1 - LENGTH_POWER)
        self._average: csr_array | None = None
        if impute and found.any():
            mean = self.weigh(sample).sum(axis=0) / np.count_nonzero(found)
            mean[np.argsort(mean)[:-IMPUTED_TERMS]] = 0
            self._average = csr_array(mean[None].astype(np.float32))

    def weigh(self, frequencies: csr_array) -> csr_array:
        rows = scale_columns(frequencies, self._idf)
        found = lengths(rows)
        rows = scale_rows(rows, self._scale / found.clip(min=1e-9) ** LENGTH_POWER)
        if self._average is None:
            return rows
        return rows + csr_array((found == 0)[:, None]) @ self._average
