"""Judging doubtful pairs, and making and undoing merges."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from topsift.errors import TopsiftError
from topsift.records import Record
from topsift.review.collection import links
from topsift.review.handle import Part
from topsift.review.log import entries
from topsift.review.results import Entry, Page, paged
from topsift.review.storage import catalogue, search_index
from topsift.review.storage.view import IDS, View

_COMPARED = {"title": "title", "doi": "DOI", "pmid": "PMID", "year": "year", "journal": "journal"}
_COMPARED |= {"volume": "volume", "issue": "issue", "pages": "pages"}
_LINKED = """links JOIN records AS a ON a.id = low JOIN records AS b ON b.id = high"""


@dataclass(frozen=True)
class Pair:
    left: Entry
    right: Entry
    why: str


@dataclass(frozen=True)
class Group:
    """A publication with its records as imported, and the search of each."""

    entry: Entry
    records: list[Record]
    searches: list[str]


class Duplicates(Part):
    def doubtful(self, page: int = 1, size: int = 20) -> Page[Pair]:
        """Pairs that may be one publication, which nobody has judged yet."""
        with self._reading() as view:
            return paged(doubtful(view), page, size, lambda pairs: [_pair(view, p) for p in pairs])

    def merged(self, page: int = 1, size: int = 20) -> Page[Group]:
        """Publications of several records; those merged by hand come first."""
        with self._reading() as view:
            ids = view.column(
                """SELECT id FROM publications WHERE copies > 1 ORDER BY id IN (
                    SELECT publication FROM links JOIN records ON id = low
                    WHERE state = 'merged' AND reviewer IS NOT NULL) DESC, id"""
            )
            return paged(ids, page, size, lambda shown: _groups(view, shown))

    def copies(self, record_id: int) -> Group:
        with self._reading() as view:
            return _groups(view, [view.publication(record_id)])[0]

    def similar(self, record_id: int, count: int = 5) -> list[Entry]:
        """The publications whose titles are most like this one's."""
        search_index.catch_up(self._handle.file.store)
        with self._reading() as view:
            publication = view.publication(record_id)
            title = view.value("SELECT title FROM contents WHERE id = :id", id=publication)
            # Long words are rare, and so both telling and quick to look up.
            words = sorted(dict.fromkeys(re.findall(r"[^\W_]+", title)), key=len)[-8:]
            if not words:
                return []
            ids = view.column(
                """SELECT publication FROM (SELECT rowid FROM words(:words) ORDER BY rank
                LIMIT 200) AS hit CROSS JOIN records ON id = hit.rowid WHERE publication != :id""",
                words=" OR ".join(f'title:"{word}"' for word in words),
                id=publication,
            )
            return entries.load(view, list(dict.fromkeys(ids))[:count])

    def merge(self, a: int, b: int) -> None:
        """Make two publications one. Their decisions stay; if they differ, that is a conflict."""
        with self._writing() as view:
            pair = view.publication(a), view.publication(b)
            if pair[0] != pair[1]:
                links.put(view, [(int(a), int(b))], "merged", by_hand=True)
                links.regroup(view, pair)
                view.log_event("merged", f"Merged records {a} and {b}")

    def keep_apart(self, a: int, b: int) -> None:
        """Say that two records are different publications, undoing their merge if need be."""
        with self._writing() as view:
            were_merged = view.publication(a) == view.publication(b)
            if a == b:
                raise TopsiftError("A record cannot be kept apart from itself.")
            links.put(view, [(int(a), int(b))], "apart", by_hand=True)
            if were_merged:
                links.regroup(view, [int(a)])
                if view.publication(a) == view.publication(b):
                    _detach(view, int(b))
            view.log_event("kept apart", f"Kept records {a} and {b} apart")

    def unmerge(self, record_id: int) -> None:
        """Take one record out of its publication, with the decisions that were made on it."""
        with self._writing() as view:
            if len(view.members(view.publication(record_id))) > 1:
                _detach(view, int(record_id))
                view.log_event("unmerged", f"Unmerged record {record_id}")


def doubtful(view: View) -> list[tuple[int, int]]:
    ends = f"""SELECT min(a.publication, b.publication), max(a.publication, b.publication)
        FROM {_LINKED} WHERE a.publication != b.publication AND state ="""
    return view.run(f"{ends} 'doubtful' EXCEPT {ends} 'apart' ORDER BY 1, 2").fetchall()


def _detach(view: View, record_id: int) -> None:
    rows = view.run(
        """SELECT low + high - :id, reviewer FROM links
        WHERE state = 'merged' AND (low = :id OR high = :id)""",
        id=record_id,
    ).fetchall()
    neighbours = [other for other, _ in rows]
    links.put(view, ((record_id, other) for other in neighbours), "apart", by_hand=True)
    # The others were joined through this record, and stay one publication without it.
    links.put(view, pairwise(neighbours), "merged", by_hand=any(by for _, by in rows))
    links.regroup(view, [record_id])


def _groups(view: View, ids: Sequence[int]) -> list[Group]:
    groups = {entry.id: Group(entry, [], []) for entry in entries.load(view, ids)}
    rows = view.run(
        f"""SELECT publication, r.id, name FROM records AS r JOIN searches AS s ON s.id = search
        WHERE publication IN {IDS} ORDER BY r.id""",
        ids=ids,
    ).fetchall()
    records = catalogue.records(view.db, [row[1] for row in rows])
    for publication, record_id, search in rows:
        groups[publication].records.append(records[record_id])
        groups[publication].searches.append(search)
    return list(groups.values())


def _pair(view: View, ids: tuple[int, int]) -> Pair:
    left, right = entries.load(view, ids)
    verdicts: dict[str, list[str]] = {"Same": [], "Different": []}
    for name, label in _COMPARED.items():
        a, b = (
            re.sub(r"\W", "", str(getattr(entry.record, name) or "")).casefold()
            for entry in (left, right)
        )
        if a and b:
            verdicts["Same" if a == b else "Different"].append(label)
    why = " ".join(f"{word} {', '.join(labels)}." for word, labels in verdicts.items() if labels)
    return Pair(left, right, why)
