"""How far screening has come, and when it ends."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from topsift.errors import TopsiftError
from topsift.records import Record
from topsift.review.handle import Part
from topsift.review.screening import audit, rounds, samples
from topsift.review.screening.rounds import CURRENT, SCREENED, Round
from topsift.review.stages import ABSTRACT, UNSERVED
from topsift.review.storage import catalogue, protocol
from topsift.review.storage.view import View, complete

if TYPE_CHECKING:
    from topsift.stopping import Advice


@dataclass(frozen=True)
class Curve:
    found_at: list[int]
    screened: int
    total: int
    stop: int | None


@dataclass(frozen=True)
class HeldBack:
    record: Record
    found_at: int | None


class Progress(Part):
    def advice(self) -> Advice:
        with self._reading() as view:
            return advice(view)

    def diagnostics(self) -> dict[str, bool]:
        """Whether each published rule would stop now. They never set `can_stop`."""
        from topsift.stopping.diagnostics import diagnose

        with self._reading() as view:
            history = rounds.history(view, rounds.deciding(view))
            return diagnose(history, protocol.load(view.db).target)

    def rounds(self) -> list[Round]:
        with self._reading() as view:
            return rounds.every(view)

    def curve(self) -> Curve:
        """Where the inclusions came among the fully screened publications, counting from 1."""
        with self._reading() as view:
            verdicts = view.column(f"SELECT verdict FROM standings WHERE {SCREENED} ORDER BY first")
            return Curve(
                found_at=[at for at, verdict in enumerate(verdicts, 1) if verdict == "include"],
                screened=len(verdicts),
                total=view.count_publications(),
                stop=len(verdicts) if rounds.finished(view) else None,
            )

    @property
    def finished(self) -> bool:
        with self._reading() as view:
            return rounds.finished(view)

    def finish(self) -> None:
        """End title and abstract screening. Unread records stay unread: none is excluded."""
        with self._writing() as view:
            if rounds.finished(view):
                return
            total = view.count_publications()
            if not total:
                raise TopsiftError("This review has no records yet, so there is nothing to finish.")
            screened = view.value(f"SELECT count(*) FROM standings WHERE {SCREENED}")
            event = view.log_event(
                "finished",
                f"Finished screening with {total - screened:,} of {total:,} records unread",
                screened=screened,
                unread=total - screened,
                can_stop=advice(view).can_stop,
                round=view.value("SELECT max(id) FROM rounds WHERE finished IS NULL"),
            )
            view.run("UPDATE rounds SET finished = :event WHERE finished IS NULL", event=event)
            audit.pause(view)

    def reopen(self, everything: bool = False) -> None:
        """Take back the last `finish`. With `everything`, earlier rounds are served again too."""
        with self._writing() as view:
            earlier = view.value(f"SELECT count(*) FROM rounds WHERE id NOT IN {CURRENT}")
            if everything and earlier:
                samples.void_audits(view)
            ids = view.column(
                f"SELECT id FROM rounds WHERE :all OR id IN {CURRENT}", all=everything
            )
            reopened = view.db.executemany(
                "UPDATE rounds SET finished = NULL WHERE id = ? AND finished", zip(ids)
            )
            if reopened.rowcount > 0:
                view.log_event("reopened", "Reopened screening")
                view.expire_offers()

    def hold_back(self, record_id: int) -> None:
        """Mark a paper as known to be relevant without telling the ranking, to test it."""
        with self._writing() as view:
            publication = view.publication(record_id)
            if view.value(
                "SELECT leaning FROM standings WHERE stage = 'abstract' AND publication = :id",
                id=publication,
            ):
                raise TopsiftError("This record has been screened, so it cannot be held back.")
            view.insert_many("held_back", 2, [(publication, view.me)])

    def release(self, record_id: int) -> None:
        """Take back the reviewer's own `hold_back`."""
        with self._writing() as view:
            view.run(
                """DELETE FROM held_back WHERE reviewer = :me
                AND record IN (SELECT id FROM records WHERE publication = :id)""",
                id=view.publication(record_id),
            )

    def held_back(self) -> list[HeldBack]:
        with self._reading() as view:
            found_at = held_back(view, view.may_see("h.reviewer", "r.publication", f"'{ABSTRACT}'"))
            records = catalogue.merged(view.db, list(found_at))
            return list(map(HeldBack, records, found_at.values()))


def held_back(view: View, condition: str = "1") -> dict[int, int | None]:
    """Where each held-back publication came up. One that was picked by hand tests nothing."""
    return dict(
        view.run(
            f"""SELECT r.publication, CASE WHEN {complete(ABSTRACT, "r.publication")}
                THEN (SELECT count(*) FROM standings WHERE {SCREENED} AND first <= s.first) END
            FROM held_back AS h CROSS JOIN records AS r ON r.id = h.record
            LEFT JOIN standings AS s ON s.stage = 'abstract' AND s.publication = r.publication
            WHERE {condition} AND (s.verdict IS NULL OR s.served NOT IN {UNSERVED})"""
        )
    )


def advice(view: View) -> Advice:
    """The advice of the round that matters now, unless an audit has shown that it is enough."""
    number = rounds.deciding(view)
    given = rounds.advice(view, number)
    sizes = dict(view.run("SELECT id, publications FROM rounds WHERE publications"))
    if len(sizes) > 1:
        which = "first searched" if number == min(sizes) else "that a later search added"
        scope = f"This advice is about the {sizes[number]:,} publications {which}."
        given = replace(given, details=[scope, *given.details])
    checked = audit.result(view)
    if checked is None or not checked.passed:
        return given
    return replace(
        given,
        can_stop=True,
        more=0,
        left=(0, checked.most_left),
        recall=(checked.recall_at_least, 1.0),
        rule="audit",
        headline="You can stop: the audit has confirmed your recall target.",
        details=[checked.summary],
        basis="A random sample of this review's unread records, which holds whatever the ranking.",
        verified=True,
    )
