"""The audit: reading a random sample of the unread records, for a guarantee about this review."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from topsift.errors import TopsiftError
from topsift.review.handle import Part
from topsift.review.screening import rounds, samples
from topsift.review.screening.rounds import CURRENT, SCREENED
from topsift.review.storage import protocol
from topsift.review.storage.view import View, complete

if TYPE_CHECKING:
    from topsift.stopping.audit import Audit

_FOUND = f"FROM standings WHERE {SCREENED} AND verdict = 'include' AND round IN {CURRENT}"


class Auditing(Part):
    @property
    def active(self) -> bool:
        """Whether `next` is serving the sample."""
        with self._reading() as view:
            return samples.active_audit(view) is not None

    def size(self) -> int:
        """How many records an audit begun now would take, if none of them is relevant."""
        from topsift.stopping.audit import audit_size

        with self._reading() as view:
            unread = view.value(
                f"""SELECT (SELECT sum(publications) FROM rounds WHERE id IN {CURRENT}) - count(*)
                FROM standings WHERE {SCREENED} AND round IN {CURRENT}"""
            )
            found = view.value(f"SELECT count(*) {_FOUND}")
            return audit_size(found, unread, protocol.load(view.db).target)

    def start(self) -> None:
        """Put the unread records in a random order, and serve them in it."""
        with self._writing() as view:
            if samples.active_audit(view):
                return
            if rounds.finished(view):
                raise TopsiftError("Screening is finished. Reopen it to run an audit.")
            if paused := _resumable(view):
                view.run("UPDATE samples SET state = 'active' WHERE id = :id", id=paused)
                view.expire_offers()
                return
            unread = view.column(
                f"""SELECT id FROM publications AS p
                WHERE round IN {CURRENT} AND NOT {complete("abstract", "p.id")}"""
            )
            if not unread:
                raise TopsiftError("No record is unread, so there is nothing to audit.")
            samples.void_audits(view)
            samples.draw(view, "audit", unread, len(unread))
            view.log_event("audit", f"Began an audit of {len(unread):,} unread records")

    def stop(self) -> None:
        """Go back to the ranking. The result so far stands."""
        with self._writing() as view:
            pause(view)

    def result(self) -> Audit | None:
        """None if no audit has begun since the last search was added."""
        with self._reading() as view:
            return result(view)


def pause(view: View) -> None:
    view.run("UPDATE samples SET state = 'stopped' WHERE kind = 'audit' AND state = 'active'")
    view.expire_offers()


def result(view: View) -> Audit | None:
    row = view.run(
        "SELECT id, size FROM samples WHERE kind = 'audit' AND state != 'void'"
    ).fetchone()
    return row and view.store.remembered("audit", lambda: _assess(view, *row))


def _resumable(view: View) -> int | None:
    """A stopped audit with no ranked screening since. Drawing again would be a second try."""
    return view.value(
        """SELECT id FROM samples WHERE kind = 'audit' AND state = 'stopped' AND (
            SELECT served FROM decisions WHERE stage = 'abstract' AND action = 'decide'
            AND served != 'chosen' ORDER BY id DESC) = 'random'"""
    )


def _assess(view: View, sample: int, size: int) -> Audit:
    import numpy as np

    from topsift.stopping.audit import assess_audit

    rows = view.run(
        """SELECT verdict FROM drawn JOIN records ON id = record
        LEFT JOIN standings AS s ON stage = 'abstract' AND s.publication = records.publication
        WHERE sample = :sample ORDER BY position""",
        sample=sample,
    )
    # Only an unbroken start of the order is a random sample.
    relevant = [verdict != "exclude" for (verdict,) in takewhile(lambda row: row[0], rows)]
    rows.close()
    # Counted now, not at the start, in case an inclusion has been taken back since.
    found = view.value(
        f"""SELECT count(*) {_FOUND} AND NOT EXISTS (
            SELECT 1 FROM records CROSS JOIN drawn INDEXED BY drawn_by_record ON record = id
            WHERE records.publication = standings.publication AND sample = :sample)""",
        sample=sample,
    )
    return assess_audit(found, size, np.array(relevant, bool), protocol.load(view.db).target)
