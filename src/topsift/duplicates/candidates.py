"""The pairs worth comparing: a few for each record, however many records look alike."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from topsift.duplicates.citation import Citation
from topsift.duplicates.fields import names

# Among many records that share a key, each meets only this many neighbours in sorted order.
WINDOW = 3
# Up to this many records that share a key all meet.
SMALL_BLOCK = 10
TITLE_END = 30


def candidate_pairs(citations: Sequence[Citation], known: int) -> set[tuple[int, int]]:
    """Pairs of rows, lower first, that share a key and are not both among the first `known`."""
    pairs = set()
    for keys in _keys(citations):
        for block in _blocks(keys):
            if block[-1] < known:
                continue
            window = SMALL_BLOCK if len(block) <= SMALL_BLOCK else WINDOW
            for rows in [block] if window == SMALL_BLOCK else _orders(block, citations):
                for place, a in enumerate(rows, 1):
                    for b in rows[place : place + window]:
                        if a >= known or b >= known:
                            pairs.add((a, b) if a < b else (b, a))
    return pairs


def _keys(citations: Sequence[Citation]) -> Iterator[Iterable[Hashable]]:
    yield (c.title for c in citations)
    # Many titles start or end alike, so the year or the first author narrows them down.
    authors = [c.record.authors[0][:4].lower() if c.record.authors else "" for c in citations]
    for part in (slice(TITLE_END), slice(-TITLE_END, None)):
        yield (c.title and (c.title[part], c.year) for c in citations)
        yield (
            c.title and author and (c.title[part], author)
            for c, author in zip(citations, authors, strict=True)
        )
    yield (c.doi for c in citations)
    yield (c.pmid for c in citations)
    yield (c.first_page and (c.year, c.volume, c.first_page, c.last_page) for c in citations)


def _blocks(keys: Iterable[Hashable]) -> Iterator[list[int]]:
    """The rows that share each key, in order."""
    # Sorted hashes keep their speed in a large search, as a dict does not. A clash costs one
    # needless comparison.
    hashes = np.fromiter((hash(key) if key else 0 for key in keys), np.int64)
    rows = np.flatnonzero(hashes)
    rows = rows[np.argsort(hashes[rows], kind="stable")]
    bounds = np.flatnonzero(np.diff(hashes[rows], prepend=0, append=0))
    shared = np.flatnonzero(np.diff(bounds) > 1)
    for start, end in zip(bounds[shared].tolist(), bounds[shared + 1].tolist(), strict=True):
        yield rows[start:end].tolist()


def _orders(block: list[int], citations: Sequence[Citation]) -> Iterator[list[int]]:
    """Two orders, so that a missing page or a respelt name alone does not part two copies."""

    def by_place(row: int) -> tuple[object, ...]:
        c = citations[row]
        return c.title, c.year, c.volume, c.first_page, c.doi, c.record.issue, c.record.abstract

    def by_author(row: int) -> tuple[object, ...]:
        c = citations[row]
        return c.title, names(c.record.authors[:1])[:1], c.year

    in_place = sorted(block, key=by_place)
    yield in_place
    yield sorted(in_place, key=by_author)
