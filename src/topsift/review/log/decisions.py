"""The append-only log of decisions: writing to it and reading it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from topsift.checks import limited, one_of
from topsift.errors import TopsiftError
from topsift.review.log import consensus, leases, standings
from topsift.review.results import AlreadyDecidedError, BlindError, NotFoundError
from topsift.review.stages import FULL_TEXT, STAGES, UNSERVED, VERDICTS
from topsift.review.storage.protocol import LONGEST_REASON
from topsift.review.storage.view import View, checked_id, complete, now, sent_to_full_text


@dataclass(frozen=True)
class Decision:
    """One line of the log. An undo carries the verdict that it took back."""

    id: int
    record_id: int
    title: str
    reviewer: str
    stage: str
    action: str
    verdict: str
    reason: str
    served: str
    time: str
    undoes: int | None


def read(view: View, where: str = "1", order: str = "d.id", **values: Any) -> list[Decision]:
    """The lines that the reviewer may see."""
    rows = view.run(
        f"""SELECT d.id, d.record, title, name, stage, action, verdict, reason, served, time, undoes
        FROM decisions AS d JOIN records AS r ON r.id = d.record
        JOIN contents AS c ON c.id = d.record JOIN reviewers AS who ON who.id = d.reviewer
        WHERE {where} AND {view.may_see("d.reviewer", "r.publication", "d.stage")}
        ORDER BY {order}""",
        **values,
    )
    return [Decision(*row) for row in rows]


def recent(view: View, count: int, stage: str | None) -> list[Decision]:
    """The reviewer's own latest decisions that could be undone, newest first."""
    return read(
        view,
        """d.reviewer = :me AND stage = coalesce(:stage, stage) AND served != 'imported'
        AND action != 'undo' AND NOT EXISTS (SELECT 1 FROM decisions WHERE undoes = d.id)""",
        "d.id DESC LIMIT :count",
        stage=stage and one_of("stage", stage, STAGES),
        count=max(count, 0),
    )


def retried(view: View, key: str | None) -> Decision | None:
    """The line that an earlier attempt with this key logged."""
    if not key:
        return None
    limited("key", key, 200)
    found = read(view, "d.reviewer = :me AND key = :key", key=key)
    return found[0] if found else None


def decide(
    view: View,
    record_id: int,
    verdict: str,
    reason: str,
    stage: str,
    *,
    action: str = "decide",
    key: str | None = None,
    first: bool = False,
) -> Decision:
    publication = view.publication(record_id)
    reason = _checked(view, publication, verdict, reason, stage)
    if earlier := retried(view, key):
        if (earlier.record_id, earlier.verdict, earlier.action) != (record_id, verdict, action):
            raise AlreadyDecidedError(
                f"This was already answered with {earlier.verdict!r}, so nothing was changed."
            )
        return earlier
    if action == "resolve" and not view.value(f"SELECT {complete(stage, ':id')}", id=publication):
        raise BlindError("This record is still waiting for a decision, so it cannot be resolved.")
    log = standings.logs(view, stage, [publication]).get(publication, [])
    standing = consensus.standing_decisions(log)
    replaced = [old for old in standing if action == "resolve" or old.reviewer == view.me]
    if [(d.action, d.verdict, d.reason) for d in replaced] == [(action, verdict, reason)]:
        return read(view, "d.id = :id", id=replaced[0].id)[0]
    if first and any(old.reviewer == view.me for old in log):
        raise AlreadyDecidedError("You have already decided this record, so nothing was changed.")
    decision = view.insert(
        "decisions",
        record=int(record_id),
        reviewer=view.me,
        stage=stage,
        action=action,
        verdict=verdict,
        reason=reason,
        served=leases.settle(view, stage, publication),
        time=now(),
        covers=json.dumps(view.members(publication)),
        key=key or None,
    )
    standings.refresh(view, [publication], [stage])
    return read(view, "d.id = :id", id=decision)[0]


def undo(
    view: View, decision_id: int | None, stage: str | None, key: str | None
) -> Decision | None:
    """Take back one of the reviewer's own decisions, and return it."""
    if earlier := retried(view, key):
        if earlier.undoes is None:
            raise TopsiftError("This key was used for a decision, so nothing was undone.")
        decision_id = earlier.undoes
    if decision_id is None:
        found = recent(view, 1, stage)
        if not found:
            return None
    else:
        own = "d.id = :id AND d.reviewer = :me AND action != 'undo'"
        found = read(view, own, id=checked_id("decision", decision_id))
        if not found:
            raise NotFoundError(f"You have made no decision {decision_id}.")
    decision = found[0]
    if view.value("SELECT 1 FROM decisions WHERE undoes = :id", id=decision.id):
        return decision
    view.run(
        """INSERT INTO decisions
        SELECT NULL, record, reviewer, stage, 'undo', verdict, '', served, :time, '[]', id, :key
        FROM decisions WHERE id = :id""",
        id=decision.id,
        time=now(),
        key=key or None,
    )
    publication = view.publication(decision.record_id)
    standings.refresh(view, [publication], [decision.stage])
    leases.settle(view, decision.stage, publication)
    if decision.served not in UNSERVED:
        leases.grant(view, decision.stage, publication, decision.served)
    return decision


def adopt(view: View, imported: Iterable[tuple[int, str, str, str]]) -> int:
    """Log (record, stage, verdict, reason) from a file as the reviewer's, and count the new ones.

    They replace nothing, so one that differs from a decision made here shows as a conflict.
    """
    last = view.last_decision()
    view.db.executemany(
        """INSERT INTO decisions
        SELECT NULL, :record, :me, :stage, 'decide', :verdict, :reason, 'imported', :time, '[]',
            NULL, NULL
        WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE record = :record AND stage = :stage
            AND verdict = :verdict AND (served = 'imported' OR +reviewer = :me))""",
        (
            {"record": record, "stage": stage, "verdict": verdict, "reason": reason} | common
            for common in [{"me": view.me, "time": now()}]
            for record, stage, verdict, reason in imported
        ),
    )
    touched = view.column(
        """SELECT publication FROM decisions AS d JOIN records AS r ON r.id = d.record
        WHERE d.id > :last""",
        last=last,
    )
    standings.refresh(view, set(touched))
    return len(touched)


def _checked(view: View, publication: int, verdict: str, reason: str, stage: str) -> str:
    one_of("verdict", verdict, VERDICTS[one_of("stage", stage, STAGES)])
    reason = limited("reason", reason or "", LONGEST_REASON)
    if stage == FULL_TEXT:
        if not view.value(f"SELECT {sent_to_full_text(':id')}", id=publication):
            raise TopsiftError("This record has not passed title and abstract screening.")
        if verdict == "exclude" and not reason:
            raise TopsiftError("Give a reason: PRISMA asks for one for each excluded full text.")
    return reason
