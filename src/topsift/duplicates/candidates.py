"""The pairs worth comparing: a few for each record, however many records look alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from topsift.duplicates.citation import Citation
from topsift.duplicates.fields import names

# Among many records that share a key, each meets only this many neighbours in sorted order.
WINDOW = 3
# Up to this many records that share a key all meet.
SMALL_BLOCK = 10
TITLE_END = 30

Numbers = NDArray[np.int64]


def candidate_pairs(citations: Sequence[Citation], known: int) -> Iterator[tuple[int, int]]:
    """Pairs of rows, in order, that share a key and are not both among the first `known`."""
    count = len(citations)
    if count < 2:
        return iter(())
    # Sorted hashes keep their speed in a large search, as a dict or a set does not. A clash costs
    # one needless comparison.
    hashes = np.fromiter(chain.from_iterable(map(_hashes, citations)), np.int64)
    found = []
    for keys in hashes.reshape(count, -1).T.copy():
        for rows, window in _line_ups(keys, citations, known):
            for a, b in _neighbours(rows, keys[rows], window):
                low, high = np.minimum(a, b), np.maximum(a, b)
                found.append((low * count + high)[high >= known])
    codes = np.sort(np.concatenate(found))
    low, high = np.divmod(codes[np.diff(codes, prepend=0) > 0], count)
    return zip(low.tolist(), high.tolist(), strict=True)


def _hashes(c: Citation) -> tuple[int, ...]:
    """One for each kind of key, or 0 where the record lacks it."""
    start, end = c.title[:TITLE_END], c.title[-TITLE_END:]
    # Many titles start or end alike, so the year or the first author narrows them down.
    author = c.record.authors[0][:4].lower() if c.title and c.record.authors else ""
    return (
        hash(c.title) if c.title else 0,
        hash((start, c.year)) if c.title else 0,
        hash((end, c.year)) if c.title else 0,
        hash((start, author)) if author else 0,
        hash((end, author)) if author else 0,
        hash(c.doi) if c.doi else 0,
        hash(c.pmid) if c.pmid else 0,
        hash((c.year, c.volume, c.first_page, c.last_page)) if c.first_page else 0,
    )


def _line_ups(
    keys: Numbers, citations: Sequence[Citation], known: int
) -> Iterator[tuple[Numbers, int]]:
    """Rows with those of one key side by side, and how many of the next rows each should meet."""
    rows = np.flatnonzero(keys)
    rows = rows[np.argsort(keys[rows])]
    bounds = np.flatnonzero(np.diff(keys[rows], prepend=0, append=0))
    sizes = np.diff(bounds)
    yield rows[np.repeat((sizes > 1) & (sizes <= SMALL_BLOCK), sizes)], SMALL_BLOCK - 1

    def by_place(row: int) -> tuple[object, ...]:
        c = citations[row]
        return c.title, c.year, c.volume, c.first_page, c.doi, c.record.issue, c.record.abstract

    def by_author(row: int) -> tuple[object, ...]:
        c = citations[row]
        return c.title, names(c.record.authors[:1])[:1], c.year

    # Two orders, so that a missing page or a respelt name alone does not part two copies.
    in_place: list[int] = []
    in_names: list[int] = []
    for number in np.flatnonzero(sizes > SMALL_BLOCK):
        block = sorted(rows[bounds[number] : bounds[number + 1]].tolist())
        if block[-1] >= known:
            block.sort(key=by_place)
            in_place += block
            in_names += sorted(block, key=by_author)
    yield np.array(in_place, np.int64), WINDOW
    yield np.array(in_names, np.int64), WINDOW


def _neighbours(rows: Numbers, keys: Numbers, window: int) -> Iterator[tuple[Numbers, Numbers]]:
    for step in range(1, window + 1):
        alike = keys[:-step] == keys[step:]
        yield rows[:-step][alike], rows[step:][alike]
