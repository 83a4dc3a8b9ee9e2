"""Links between records, and the publications that follow from them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from topsift.records import Record
from topsift.review.log import standings
from topsift.review.storage import catalogue
from topsift.review.storage.view import IDS, View

Pair = tuple[int, int]


def put(view: View, pairs: Iterable[Pair], state: str, by_hand: bool = False) -> None:
    reviewer = view.me if by_hand else None
    view.insert_many("links", 4, ((*sorted(pair), state, reviewer) for pair in pairs))


def regroup(
    view: View, record_ids: Iterable[int], at_hand: Mapping[int, Record] | None = None
) -> None:
    """Form the publications of these records anew, after their links have changed.

    Records that are `at_hand` need not be read from the file.
    """
    from topsift.duplicates import most_complete

    rounds = dict(
        view.run(
            f"""SELECT r.id, round FROM records AS r JOIN searches AS s ON s.id = search
            WHERE publication IN (SELECT publication FROM records WHERE id IN {IDS})""",
            ids=record_ids,
        )
    )
    merges = view.run(
        f"SELECT low, high FROM links WHERE state = 'merged' AND low IN {IDS}", ids=rounds
    )
    groups = list(_connected(sorted(rounds), merges))
    view.run(f"DELETE FROM publications WHERE id IN {IDS}", ids=rounds)
    for chunk in catalogue.chunks(groups):
        members = {n: (at_hand or {}).get(n) for group in chunk for n in group}
        records = catalogue.records(view.db, (n for n in members if not members[n]), extra=False)
        records |= {n: record for n, record in members.items() if record}
        heads = {group[most_complete([records[n] for n in group])]: group for group in chunk}
        view.db.executemany(
            "UPDATE records SET publication = ? WHERE id = ?",
            ((head, n) for head, group in heads.items() for n in group),
        )
        view.insert_many(
            "publications",
            3,
            ((head, min(map(rounds.__getitem__, g)), len(g)) for head, g in heads.items()),
        )
    view.run(
        """UPDATE leases SET publication =
        coalesce((SELECT publication FROM records WHERE id = leases.publication), 0)"""
    )
    view.run(
        """UPDATE rounds
        SET publications = (SELECT count(*) FROM publications WHERE round = rounds.id)"""
    )
    view.run("UPDATE review SET layout = revision")
    standings.refresh(view, rounds)


def _connected(ids: Iterable[int], pairs: Iterable[Pair]) -> Iterator[list[int]]:
    neighbours = defaultdict(list)
    for low, high in pairs:
        neighbours[low].append(high)
        neighbours[high].append(low)
    seen = set()
    for start in ids:
        if start not in seen:
            seen.add(start)
            group = [start]
            for member in group:
                fresh = [n for n in neighbours[member] if n not in seen]
                seen.update(fresh)
                group += fresh
            yield sorted(group)
