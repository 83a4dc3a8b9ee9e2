"""Screening as a team: modes, members, blinding and conflicts."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from topsift.checks import one_of, phrases
from topsift.errors import TopsiftError
from topsift.review.handle import SOLO, Part
from topsift.review.log import decisions, entries, notes, standings
from topsift.review.log.agreement import Agreement, agreement, in_stage
from topsift.review.log.decisions import Decision
from topsift.review.results import BlindError, Entry, Page, paged
from topsift.review.screening import samples
from topsift.review.stages import ABSTRACT, STAGES
from topsift.review.storage.view import IDS, View

MODES = ("single", "dual", "pilot")
_STAGE_NAMES = {"abstract": "title and abstract", "full_text": "full-text"}


@dataclass(frozen=True)
class ReviewerProgress:
    name: str
    decided: int
    last: str


@dataclass(frozen=True)
class Event:
    time: str
    reviewer: str
    kind: str
    detail: str


class Team(Part):
    def mode(self, stage: str = ABSTRACT) -> str:
        with self._reading() as view:
            return _mode(view, stage)

    def set_mode(
        self, mode: str, stage: str = ABSTRACT, size: int = 50, reveal: bool = False
    ) -> None:
        """One reviewer a record, two, or a pilot in which all members screen `size` records."""
        one_of("mode", mode, MODES)
        with self._writing() as view:
            if _mode(view, stage) == mode:
                return
            if mode == "pilot":
                change = f"pilot = {_draw_pilot(view, stage, size)}"
            else:
                change = f"required = {2 if mode == 'dual' else 1}"
            view.run(
                f"UPDATE stages SET mode = :mode, {change} WHERE name = :stage",
                mode=mode,
                stage=stage,
            )
            view.log_event("mode", f"Set {_STAGE_NAMES[stage]} screening to {mode}")
            if (exposed := standings.refresh_stage(view, stage)) and not reveal:
                raise BlindError(
                    f"This would show everyone the decisions on {exposed:,} records that are still "
                    "waiting for a colleague. Finish those first, or confirm the change."
                )
            _log_exposure(view, exposed, "a change of mode")
            if mode != "single":
                _reblind(view)
            view.expire_offers()

    def members(self) -> list[str]:
        with self._reading() as view:
            return view.column("SELECT name FROM reviewers WHERE member ORDER BY name")

    def set_members(self, names: Collection[str]) -> None:
        """Say who screens. A pilot waits for all of them; whoever leaves keeps their decisions."""
        names = sorted(phrases("reviewer", names, 1000, 200))
        if names == self.members():
            return
        with self._writing() as view:
            view.db.executemany("INSERT OR IGNORE INTO reviewers (name) VALUES (?)", zip(names))
            view.run(f"UPDATE reviewers SET member = name IN {IDS}", ids=names)
            view.run(
                "DELETE FROM leases WHERE reviewer IN (SELECT id FROM reviewers WHERE NOT member)"
            )
            view.log_event("members", f"Set the team to {', '.join(names) or 'nobody'}")
            for stage in view.column("SELECT name FROM stages WHERE mode = 'pilot'"):
                _log_exposure(view, standings.refresh_stage(view, stage), "a change of team")

    def adopt(self) -> None:
        """Make the solo reviewer's work this reviewer's, unless they have work of their own."""
        with self._writing() as view:
            solo = view.value("SELECT id FROM reviewers WHERE name = :name", name=SOLO)
            if solo in (None, view.me) or view.value(
                "SELECT 1 FROM decisions WHERE reviewer = :me"
            ):
                return
            # The log names reviewers by id and never changes, so the solo reviewer takes the name.
            member = view.value("SELECT member FROM reviewers WHERE id = :me")
            rename = "UPDATE reviewers SET name = :name, member = :member WHERE id = :id"
            view.run(rename, name=f"{view.reviewer} (earlier, {view.me})", member=0, id=view.me)
            with suppress(sqlite3.IntegrityError):  # kept only if an event or a note refers to it
                view.run("DELETE FROM reviewers WHERE id = :me")
            view.run(rename, name=view.reviewer, member=member, id=solo)
            view.me = solo
            view.log_event("adopted", "Took over the solo reviewer's decisions")
            for stage in STAGES:
                standings.refresh_stage(view, stage)

    @property
    def blind(self) -> bool:
        """Whether this reviewer sees colleagues' decisions only once a record has them all."""
        with self._reading() as view:
            return bool(view.blind)

    def hidden(self) -> int:
        """On how many publications colleagues have said things that this reviewer may not see."""
        with self._reading() as view:
            return hidden(view)

    def unblind(self, everyone: bool = False) -> None:
        """Show this reviewer, or everyone, all decisions. It is logged, and reported."""
        with self._writing() as view:
            if everyone:
                lifted = view.run("UPDATE review SET unblinded = 1 WHERE NOT unblinded")
            else:
                lifted = view.run(
                    "UPDATE reviewers SET unblinded = 1 WHERE id = :me AND NOT unblinded"
                )
            if lifted.rowcount:
                view.log_event("unblinded", f"Unblinded {'everyone' if everyone else 'themselves'}")

    def reblind(self) -> None:
        with self._writing() as view:
            _reblind(view)

    def conflicts(self, stage: str = ABSTRACT, page: int = 1, size: int = 20) -> Page[Entry]:
        with self._reading() as view:
            ids = view.column(
                f"""SELECT publication FROM standings WHERE stage = :stage AND state = 'conflict'
                AND {in_stage(stage, "standings.publication")} ORDER BY first""",
                stage=one_of("stage", stage, STAGES),
            )
            return paged(ids, page, size, lambda shown: entries.load(view, shown))

    def resolve(
        self,
        record_id: int,
        verdict: str,
        reason: str = "",
        *,
        stage: str = ABSTRACT,
        note: str | None = None,
        key: str | None = None,
    ) -> Decision:
        """Settle a conflict. The reviewers' own decisions stay in the log."""
        with self._writing() as view:
            resolution = decisions.decide(
                view, record_id, verdict, reason, stage, action="resolve", key=key
            )
            notes.annotate(view, record_id, note, None)
            return resolution

    def agreement(self, stage: str = ABSTRACT) -> Agreement:
        with self._reading() as view:
            return agreement(view, one_of("stage", stage, STAGES))

    def progress(self, stage: str = ABSTRACT) -> list[ReviewerProgress]:
        """How much each reviewer has decided, but not how."""
        with self._reading() as view:
            rows = view.run(
                """SELECT name, decided, coalesce((SELECT time FROM decisions WHERE id = last), '')
                FROM (SELECT name, member, count(decision) AS decided, max(decision) AS last
                    FROM reviewers LEFT JOIN votes ON stage = :stage AND reviewer = id GROUP BY id)
                WHERE member OR decided ORDER BY name""",
                stage=one_of("stage", stage, STAGES),
            )
            return [ReviewerProgress(*row) for row in rows]

    def events(self) -> list[Event]:
        """Imports, merges, changes of settings, unblindings and the like, oldest first."""
        with self._reading() as view:
            return events(view)


def events(view: View, kind: str | None = None) -> list[Event]:
    rows = view.run(
        """SELECT time, name, kind, detail FROM events JOIN reviewers ON reviewers.id = reviewer
        WHERE kind = coalesce(:kind, kind) ORDER BY events.id""",
        kind=kind,
    )
    return [Event(*row) for row in rows]


def hidden(view: View) -> int:
    said = " UNION ".join(
        f"""SELECT r.publication FROM {table} AS said JOIN records AS r ON r.id = record
        WHERE NOT {view.may_see("said.reviewer", "r.publication", stage)}"""
        for table, stage in [("decisions", "said.stage"), ("notes", None), ("tags", None)]
    )
    return view.value(f"SELECT count(*) FROM ({said})") if view.blind else 0


def _mode(view: View, stage: str) -> str:
    return view.value(
        "SELECT mode FROM stages WHERE name = :stage", stage=one_of("stage", stage, STAGES)
    )


def _draw_pilot(view: View, stage: str, size: int) -> int:
    if not isinstance(size, int) or size < 1:
        raise TopsiftError("A pilot needs a whole number of records, 1 or more.")
    undecided = view.column(
        f"""SELECT id FROM publications AS p WHERE {in_stage(stage, "p.id")}
        AND NOT EXISTS (SELECT 1 FROM votes WHERE stage = :stage AND publication = p.id)
        AND (:stage != 'abstract' OR round IN (SELECT id FROM rounds WHERE finished IS NULL))""",
        stage=stage,
    )
    if not undecided:
        raise TopsiftError("There are no unscreened records to draw a pilot from.")
    return samples.draw(view, "pilot", undecided, size)


def _log_exposure(view: View, exposed: int, cause: str) -> None:
    if exposed:
        view.log_event("unblinded", f"Showed the decisions on {exposed:,} records by {cause}")


def _reblind(view: View) -> None:
    restored = [
        view.run(f"UPDATE {table} SET unblinded = 0 WHERE unblinded").rowcount
        for table in ("review", "reviewers")
    ]
    if any(restored):
        view.log_event("reblinded", "Restored blinding for everyone")
