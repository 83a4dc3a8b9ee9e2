"""The facts that a methods paragraph states (PRISMA 2020, item 8)."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from topsift import __version__
from topsift.review.collection import duplicates
from topsift.review.log.agreement import Agreement, agreement, in_stage
from topsift.review.screening import audit, progress, rounds, team
from topsift.review.screening.rounds import SCREENED, Round
from topsift.review.screening.status import Status, status
from topsift.review.screening.team import Event
from topsift.review.stages import SERVED, STAGES, UNSERVED
from topsift.review.storage import protocol
from topsift.review.storage.protocol import Protocol
from topsift.review.storage.view import View

if TYPE_CHECKING:
    from topsift.stopping.audit import Audit


@dataclass(frozen=True)
class StageFacts:
    mode: str
    reviewers: list[str]  # who decided here: imported decisions make nobody a reviewer
    decided: dict[str, int]
    screened: int
    twice: int  # of the screened, those that two or more people decided
    pilot: int
    agreement: Agreement


@dataclass(frozen=True)
class Finish:
    time: str
    screened: int
    unread: int
    can_stop: bool
    round: int


@dataclass(frozen=True)
class Methods:
    version: str
    protocol: Protocol
    recipes: list[str]
    queries: list[str]
    status: Status
    rounds: list[Round]
    finishes: list[Finish]  # those that were not taken back
    served: dict[str, int]
    stages: dict[str, StageFacts]
    audit: Audit | None
    audits: int
    held_back: int
    held_back_found: int
    merged_by_hand: int
    doubtful: int
    unblindings: list[Event]


def methods(view: View) -> Methods:
    counts = status(view)
    finishes = [
        Finish(time, **json.loads(facts))
        for time, facts in view.run(
            "SELECT time, facts FROM events WHERE id IN (SELECT finished FROM rounds) ORDER BY id"
        )
    ]
    served = view.run(f"SELECT served, count(*) FROM standings WHERE {SCREENED} GROUP BY served")
    held_back = progress.held_back(view)
    by_hand = view.value("SELECT count(reviewer) FROM links WHERE state = 'merged'")
    by_hand = min(by_hand, counts.duplicates)
    return Methods(
        version=__version__,
        protocol=protocol.load(view.db),
        recipes=_used(view, "recipe"),
        queries=_used(view, "query"),
        status=counts,
        rounds=rounds.every(view),
        finishes=finishes,
        served=dict.fromkeys(SERVED + UNSERVED, 0) | dict(served),
        stages={stage: _stage_facts(view, stage) for stage in STAGES},
        audit=audit.result(view),
        audits=len(team.events(view, "audit")),
        held_back=len(held_back),
        held_back_found=sum(at is not None for at in held_back.values()),
        merged_by_hand=by_hand,
        doubtful=len(duplicates.doubtful(view)),
        unblindings=team.events(view, "unblinded"),
    )


def _used(view: View, setting: str) -> list[str]:
    """The values of a setting under which the ranking served records, and its present value."""
    value, since, used = getattr(Protocol(), setting), 0, []
    for (text,) in view.run("SELECT facts FROM events WHERE kind = 'configured' ORDER BY id"):
        facts = json.loads(text)
        if setting in facts:
            if view.value(
                f"""SELECT 1 FROM decisions WHERE id > :since AND id <= :until
                AND stage = 'abstract' AND served IN {SERVED}""",
                since=since,
                until=facts["after_decision"],
            ):
                used.append(value)
            value, since = facts[setting], facts["after_decision"]
    return list(dict.fromkeys([*used, value]))


def _stage_facts(view: View, stage: str) -> StageFacts:
    mode, pilot = view.run(
        "SELECT mode, size FROM stages LEFT JOIN samples ON id = pilot WHERE name = :stage",
        stage=stage,
    ).fetchone()
    decided = dict(
        view.run(
            """SELECT name, count(*) FROM votes AS v JOIN decisions AS d ON d.id = v.decision
            JOIN reviewers AS who ON who.id = v.reviewer
            WHERE v.stage = :stage AND served != 'imported' GROUP BY name ORDER BY name""",
            stage=stage,
        )
    )
    screened, twice = view.run(
        f"""SELECT count(*), coalesce(sum(voters > 1), 0) FROM standings WHERE stage = :stage
        AND verdict IS NOT NULL AND {in_stage(stage, "standings.publication")}""",
        stage=stage,
    ).fetchone()
    return StageFacts(
        mode, list(decided), decided, screened, twice, pilot or 0, agreement(view, stage)
    )
