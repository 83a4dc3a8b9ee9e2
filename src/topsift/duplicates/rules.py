"""Whether two records are one publication."""

from __future__ import annotations

from enum import IntEnum

from topsift.duplicates.citation import Citation, words


class Match(IntEnum):
    APART = 0
    POSSIBLE = 1
    COMPATIBLE = 2
    SURE = 3


def judge(a: Citation, b: Citation) -> Match:
    if a.title != b.title or not a.title:
        return Match.APART
    for x, y in (
        (a.doi, b.doi),
        (a.volume, b.volume),
        (a.first_page, b.first_page),
        (a.year, b.year),
    ):
        if x and y and x != y:
            return Match.POSSIBLE
    authors = words(" ".join(a.record.authors))[:1]
    same = authors and authors == words(" ".join(b.record.authors))[:1]
    return Match.SURE if len(a.title) > 20 and (same or (a.doi and b.doi)) else Match.COMPATIBLE
