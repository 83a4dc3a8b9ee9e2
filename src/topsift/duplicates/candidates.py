"""The pairs worth comparing: a few for each record, however many records look alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from topsift.duplicates.citation import Citation

# Each record meets this many of its neighbours among those that share a key.
WINDOW = 6
TITLE_END = 30


def candidate_pairs(citations: Sequence[Citation], known: int) -> set[tuple[int, int]]:
    """Pairs of rows, lower first, that share a key and are not both among the first `known`."""
    pairs = set()
    for keys in _keys(citations):
        for rows in _blocks(keys):
            if rows[-1] < known:
                continue
            if len(rows) > WINDOW + 1:
                rows.sort(key=lambda row: _order(citations[row]))
            for place, a in enumerate(rows, 1):
                for b in rows[place : place + WINDOW]:
                    if a >= known or b >= known:
                        pairs.add((a, b) if a < b else (b, a))
    return pairs


def _keys(citations: Sequence[Citation]) -> Iterator[Iterable[Hashable]]:
    yield (c.title[:TITLE_END] for c in citations)
    yield (c.title[-TITLE_END:] for c in citations)
    yield (c.doi for c in citations)
    yield (c.pmid for c in citations)
    yield (c.first_page and (c.year, c.volume, c.first_page) for c in citations)


def _blocks(keys: Iterable[Hashable]) -> Iterator[list[int]]:
    blocks = defaultdict(list)
    for row, key in enumerate(keys):
        if key:
            blocks[key].append(row)
    return (rows for rows in blocks.values() if len(rows) > 1)


def _order(c: Citation) -> tuple[str, int, int, int, str]:
    return c.title, c.year, c.volume, c.first_page, c.doi
