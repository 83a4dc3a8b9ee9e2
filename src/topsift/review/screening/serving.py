"""Which record a reviewer gets next."""

from __future__ import annotations

import time
from collections.abc import Iterable

from topsift.checks import one_of
from topsift.records import Record
from topsift.review.handle import Handle
from topsift.review.log import leases
from topsift.review.screening import rounds, samples
from topsift.review.stages import ABSTRACT, FULL_TEXT, SERVED, STAGES
from topsift.review.storage import catalogue
from topsift.review.storage.view import View, passed, sent_to_full_text

# A publication, and how it would be served.
Offer = tuple[int, str]
# More than one, since a colleague may take the first before it is leased.
_OFFERS = 20


def next_record(handle: Handle, stage: str) -> Record | None:
    one_of("stage", stage, STAGES)
    while True:
        with handle.reading() as view:
            queue = _Queue(view, stage)
            offers, to_rank = queue.offers()
        if not offers:
            break
        if record := _lease_first(handle, stage, offers):
            return record
    for numbers in to_rank:
        shortlist = handle.file.ranker.shortlist(numbers, handle.combine_refits)
        passed_over: list[int] = []
        while True:
            offers = [(publication, shortlist.served) for publication in shortlist.publications]
            if record := _lease_first(handle, stage, offers):
                return record
            if passed_over and not offers:
                break
            # No record has the id 0, which makes this a search of its own, not a shared one.
            passed_over += shortlist.publications or [0]
            shortlist = handle.file.ranker.refit(numbers, passed_over)
    return None


def _lease_first(handle: Handle, stage: str, offers: Iterable[Offer]) -> Record | None:
    # A lease lost in a power cut costs nothing, so it need not wait for the disk.
    with handle.writing(durable=False) as view:
        queue = _Queue(view, stage)
        for publication, served in offers:
            if queue.is_open(publication):
                leases.grant(view, stage, publication, served)
                return catalogue.merged(view.db, [publication])[0]
    return None


class _Queue:
    """The publications that one reviewer may take in one stage."""

    def __init__(self, view: View, stage: str) -> None:
        self._view, self._stage = view, stage
        mode, required, pilot = view.run(
            "SELECT mode, required, pilot FROM stages WHERE name = :stage", stage=stage
        ).fetchone()
        self._pilot = pilot if mode == "pilot" else None
        self._values = {"stage": stage, "required": required, "now": time.time()}
        conditions = [
            "s.verdict IS NULL",
            """NOT EXISTS (SELECT 1 FROM votes
            WHERE stage = :stage AND publication = p.id AND reviewer = :me)""",
        ]
        if self._pilot is None:
            conditions.append(
                """coalesce(s.voters, 0) + (SELECT count(*) FROM leases WHERE stage = :stage
                AND publication = p.id AND reviewer != :me AND expires > :now) < :required"""
            )
        if stage == FULL_TEXT:
            conditions.append(sent_to_full_text("p.id"))
        else:
            conditions.append("(SELECT finished FROM rounds WHERE id = p.round) IS NULL")
        self._open = " AND ".join(conditions)

    def is_open(self, publication: int) -> bool:
        return bool(self._find("(SELECT :id AS publication) AS q", "''", id=publication))

    def offers(self) -> tuple[list[Offer], list[tuple[int, ...]]]:
        """What comes before the ranking; failing that, the rounds to rank."""
        if held := self._find("leases AS q", "q.served", _MY_LEASE):
            return held, []
        audit = samples.active_audit(self._view) if self._stage == ABSTRACT else None
        if sample := self._pilot or audit:
            drawn = "drawn AS d CROSS JOIN records AS q ON q.id = d.record"
            return self._find(drawn, "'random'", "sample = :id", "position", id=sample), []
        # Oldest first, whatever the verdict: the order tells nothing of it, and the fully screened
        # records stay an unbroken start of the ranked order, as the stopping rule needs.
        if waiting := self._find(
            "standings AS q INDEXED BY standings_by_state",
            f"iif(q.served IN {SERVED}, q.served, 'other')",
            "q.stage = :stage AND q.state = 'waiting' AND q.verdict IS NULL",
            "q.first",
        ):
            return waiting, []
        if self._stage == FULL_TEXT:
            return self._find("standings AS q", "'other'", passed("q"), "q.first"), []
        return [], rounds.to_serve(self._view)

    def _find(
        self, source: str, served: str, where: str = "1", order: str = "1", **values: int
    ) -> list[Offer]:
        """The open ones among the publications of `source`, a table named q."""
        return self._view.run(
            f"""SELECT p.id, {served} FROM {source}
            CROSS JOIN publications AS p ON p.id = q.publication
            LEFT JOIN standings AS s ON s.stage = :stage AND s.publication = p.id
            WHERE {where} AND {self._open} ORDER BY {order} LIMIT {_OFFERS}""",
            **self._values,
            **values,
        ).fetchall()


_MY_LEASE = "q.stage = :stage AND q.reviewer = :me AND NOT q.stale"
