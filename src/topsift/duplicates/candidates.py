"""The pairs worth comparing: a few for each record, however many records look alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from topsift.duplicates.citation import Citation
from topsift.duplicates.fields import names

# Among many records that share a key, each meets only this many neighbours in sorted order.
WINDOW = 3
# Up to this many records that share a key all meet.
SMALL_BLOCK = 10
TITLE_END = 30
_BATCH = 4096

# Hashes of a record's keys, with 0 for one that it lacks, and its place in a journal.
_KEYS = ("title", "doi", "pmid", "start_year", "end_year", "start_author", "end_author", "place")
_FACTS = np.dtype([(name, np.int64) for name in (*_KEYS, "volume", "first_page", "last_page")])

Numbers = NDArray[np.int64]


def candidate_pairs(citations: Sequence[Citation], known: int) -> Iterator[tuple[int, int]]:
    """Pairs of rows, in order, that share a key and are not both among the first `known`."""
    count = len(citations)
    # Sorted hashes keep their speed in a large search, as a dict or a set does not. A clash costs
    # one needless comparison.
    facts = np.fromiter(map(_facts, citations), _FACTS, count)
    found = []
    for name in _KEYS:
        keys = facts[name].copy()
        for rows, window in _line_ups(keys, citations, known):
            for a, b in _neighbours(rows, keys[rows], window):
                low, high = np.minimum(a, b), np.maximum(a, b)
                found.append((low * count + high)[high >= known])
    codes = np.sort(np.concatenate(found))
    codes = codes[np.diff(codes, prepend=0) > 0]
    for start in range(0, len(codes), _BATCH):
        low, high = np.divmod(codes[start : start + _BATCH], count)
        kept = ~_merely_alike(facts[low], facts[high])
        yield from zip(low[kept].tolist(), high[kept].tolist(), strict=True)


def _facts(c: Citation) -> tuple[int, ...]:
    start, end = c.title[:TITLE_END], c.title[-TITLE_END:]
    # Many titles start or end alike, so the year or the first author narrows them down.
    author = c.record.authors[0][:4].lower() if c.title and c.record.authors else ""
    return (
        hash(c.title) if c.title else 0,
        hash(c.doi) if c.doi else 0,
        hash(c.pmid) if c.pmid else 0,
        hash((start, c.year)) if c.title else 0,
        hash((end, c.year)) if c.title else 0,
        hash((start, author)) if author else 0,
        hash((end, author)) if author else 0,
        hash((c.year, c.volume, c.first_page, c.last_page)) if c.first_page else 0,
        c.volume,
        c.first_page,
        c.last_page,
    )


def _merely_alike(a: NDArray[np.void], b: NDArray[np.void]) -> NDArray[np.bool_]:
    """Pairs with other titles, in other volumes, on other pages, and with no identifier in common.

    The larger a search, the more of its pairs are like this, so they are dropped in bulk.
    """
    apart = (a["title"] != b["title"]) & (a["volume"] != b["volume"])
    for name in ("doi", "pmid"):
        apart &= (a[name] != b[name]) | (a[name] == 0)
    # Page 1 may be that of a PDF, where the other record has the article's number.
    for side in (a, b):
        apart &= (side["volume"] > 0) & (side["first_page"] > 1)
    ends = [np.maximum(side["first_page"], side["last_page"]) for side in (a, b)]
    return apart & ((ends[0] < b["first_page"]) | (ends[1] < a["first_page"]))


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
