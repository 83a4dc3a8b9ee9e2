"""From judged pairs to groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from topsift.duplicates.candidates import candidate_pairs
from topsift.duplicates.citation import Citation
from topsift.duplicates.rules import Match, judge
from topsift.records import Record


@dataclass(frozen=True)
class Duplicates:
    """Rows that are surely one publication, and pairs of rows left to a person."""

    groups: list[list[int]]
    possible: list[tuple[int, int]]


def find_duplicates(records: Sequence[Record], *, known: int = 0) -> Duplicates:
    """Group the duplicates. The first `known` records are matched only against the others."""
    citations = [Citation(record) for record in records]
    pairs = sorted(candidate_pairs(citations, known))
    matches = {(a, b): judge(citations[a], citations[b]) for a, b in pairs}
    group = {row: [row] for pair in pairs for row in pair}
    for (a, b), match in matches.items():
        x, y = group[a], group[b]
        if match is not Match.SURE or x is y or max(x[0], y[0]) < known:
            continue
        if all(judge(citations[i], citations[j]) > Match.POSSIBLE for i in x[:9] for j in y[:9]):
            joined = sorted(x + y)
            group.update(dict.fromkeys(joined, joined))
    possible = {
        (min(group[a][0], group[b][0]), max(group[a][0], group[b][0]))
        for (a, b), match in matches.items()
        if match and group[a] is not group[b]
    }
    groups = [rows for row, rows in sorted(group.items()) if len(rows) > 1 and row == rows[0]]
    return Duplicates(groups, sorted(pair for pair in possible if pair[1] >= known))
