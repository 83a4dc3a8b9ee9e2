"""From judged pairs to groups, without letting a chain of matches join different papers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from topsift.duplicates.candidates import candidate_pairs
from topsift.duplicates.citation import Citation
from topsift.duplicates.fields import forget_spellings
from topsift.duplicates.rules import Match, judge
from topsift.memory import collector_paused
from topsift.records import Record

Pair = tuple[int, int]

# Joining two groups compares every spelling in one with every spelling in the other.
MOST_SPELLINGS = 40
# A person is asked about a publication this often, unless its partner has had no question yet.
MOST_QUESTIONS = 3


@dataclass(frozen=True)
class Duplicates:
    """Rows that are surely one publication, and pairs of rows left to a person."""

    groups: list[list[int]]
    possible: list[Pair]


@collector_paused()
def find_duplicates(records: Sequence[Record], *, known: int = 0) -> Duplicates:
    """Find the records that describe one publication.

    The first `known` records are publications already: they are matched only against the others,
    and no group holds two of them. A possible pair names the first row of each of its two groups.
    """
    citations = [Citation(record) for record in records]
    matches: dict[Pair, Match] = {}
    for a, b in candidate_pairs(citations, known):
        if match := judge(citations[a], citations[b]):
            matches[a, b] = match
    # The best evidence goes first, so that a record that fits two papers joins the better fit.
    ranked = sorted(matches, key=matches.__getitem__, reverse=True)
    groups = _Groups(citations, matches, known)
    for pair in ranked:
        if matches[pair] >= Match.SURE:
            groups.join(*pair)
    doubts = [pair for pair in ranked if matches[pair] is not Match.UNKNOWN]
    found = Duplicates(groups.rows(), _questions(doubts, groups))
    forget_spellings()
    return found


class _Groups:
    """A union-find in which each group goes by its first row."""

    def __init__(self, citations: list[Citation], matches: dict[Pair, Match], known: int) -> None:
        self._citations, self._matches, self._known = citations, matches, known
        self._parent: dict[int, int] = {}  # of each row that is not the first of its group
        # One row for each distinct way in which a group's records cite the publication.
        self._spellings: dict[int, list[int]] = {}
        self._refused: set[Pair] = set()

    def first(self, row: int) -> int:
        parent = self._parent
        while row in parent:
            above = parent[row]
            parent[row] = parent.get(above, above)
            row = parent[row]
        return row

    def firsts(self, a: int, b: int) -> Pair:
        a, b = self.first(a), self.first(b)
        return (a, b) if a < b else (b, a)

    def join(self, a: int, b: int) -> None:
        """Make one group of two, unless a record in one conflicts with a record in the other."""
        a, b = self.firsts(a, b)
        if a == b or b < self._known or (a, b) in self._refused:
            return
        ours = self._spellings.get(a, [a])
        spelt = [self._citations[row].spelling() for row in ours]
        theirs = self._spellings.get(b, [b])
        theirs = [row for row in theirs if self._citations[row].spelling() not in spelt]
        if len(ours) + len(theirs) > MOST_SPELLINGS or any(
            self._match(x, y) <= Match.CONFLICTING for x in ours for y in theirs
        ):
            self._refused.add((a, b))
            return
        self._parent[b] = a
        self._spellings[a] = ours + theirs
        self._spellings.pop(b, None)

    def rows(self) -> list[list[int]]:
        groups = {first: [first] for first in sorted(self._spellings)}
        for row in sorted(self._parent):
            groups[self.first(row)].append(row)
        return list(groups.values())

    def _match(self, a: int, b: int) -> Match:
        a, b = (a, b) if a < b else (b, a)
        return self._matches.get((a, b)) or judge(self._citations[a], self._citations[b])


def _questions(doubts: list[Pair], groups: _Groups) -> list[Pair]:
    asked: Counter[int] = Counter()
    pairs: set[Pair] = set()
    for pair in doubts:
        a, b = groups.firsts(*pair)
        if a == b or (a, b) in pairs:
            continue
        if min(asked[a], asked[b]) == 0 or max(asked[a], asked[b]) < MOST_QUESTIONS:
            pairs.add((a, b))
            asked.update((a, b))
    return sorted(pairs)
