"""Keeps the `standings` and `votes` tables in step with the log, the merges and the modes."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from topsift.review.log import consensus
from topsift.review.log.consensus import Logged, Quorum
from topsift.review.stages import STAGES
from topsift.review.storage.view import IDS, View


def logs(view: View, stage: str, publications: Iterable[int]) -> dict[int, list[Logged]]:
    """Each publication's decisions that are not undone, oldest first. Not blinded."""
    whole = _whole_logs(view, stage, publications)
    return {n: log for n, lines in whole.items() if (log := consensus.not_undone(lines))}


def _whole_logs(view: View, stage: str, publications: Iterable[int]) -> dict[int, list[Logged]]:
    found = defaultdict(list)
    rows = view.run(
        f"""SELECT r.publication, d.id, record, reviewer, action, verdict, reason, served,
            undoes, covers
        FROM records AS r JOIN decisions AS d ON d.record = r.id
        WHERE r.publication IN {IDS} AND d.stage = :stage ORDER BY d.id""",
        ids=publications,
        stage=stage,
    )
    for publication, *entry, covers in rows:
        found[publication].append(Logged._make((*entry, json.loads(covers))))
    return dict(found)


def refresh(view: View, ids: Collection[int], stages: Iterable[str] = STAGES) -> None:
    """Work out the standing of these publications, or former publications, anew."""
    revision = view.value("SELECT revision FROM review")
    rounds = dict(view.run(f"SELECT id, round FROM publications WHERE id IN {IDS}", ids=ids))
    for stage in stages:
        these = f"stage = :stage AND publication IN {IDS}"
        # Rows are blanked, never deleted, so that a ranker that follows them sees the change.
        view.run(
            f"""UPDATE standings SET state = 'unscreened', verdict = NULL, reason = '',
            leaning = NULL, voters = 0, resolved = 0, first = NULL, last = NULL, served = NULL,
            round = NULL, revision = :revision WHERE {these}""",
            stage=stage,
            ids=ids,
            revision=revision,
        )
        view.run(f"DELETE FROM votes WHERE {these}", stage=stage, ids=ids)
        quorum_of = _quorums(view, stage)
        standings, votes = [], []
        for publication, lines in _whole_logs(view, stage, ids).items():
            if not (log := consensus.not_undone(lines)):
                continue
            quorum = quorum_of(publication)
            result, voters = consensus.outcome(log, stage, quorum), consensus.votes(log)
            standings.append(
                (
                    *(stage, publication, result.state, result.verdict, result.reason),
                    *(result.leaning, len(voters), result.resolved, log[0].id, log[-1].id),
                    *(log[0].served, rounds[publication], revision),
                )
            )
            blind = consensus.independent_votes(lines, quorum) if result.verdict else {}
            for reviewer, own in voters.items():
                verdict = consensus.shared_verdict(own) or "maybe"
                independent = consensus.shared_verdict(blind.get(reviewer, ()))
                votes.append((stage, publication, reviewer, verdict, independent, own[-1].id))
        view.insert_many("standings", 13, standings)
        view.insert_many("votes", 6, votes)


def refresh_stage(view: View, stage: str) -> int:
    """Apply a new mode or team. Returns how many publications no longer wait for a decision."""
    in_state = "SELECT publication FROM standings WHERE stage = :stage AND state"
    waiting = set(view.column(f"{in_state} = 'waiting'", stage=stage))
    refresh(view, view.column(f"{in_state} != 'unscreened'", stage=stage), [stage])
    return len(waiting - set(view.column(f"{in_state} = 'waiting'", stage=stage)))


def _quorums(view: View, stage: str) -> Callable[[int], Quorum]:
    mode, required, pilot = view.run(
        "SELECT mode, required, pilot FROM stages WHERE name = :stage", stage=stage
    ).fetchone()
    usual = Quorum(required)
    if mode != "pilot":
        return lambda publication: usual
    everyone = Quorum(2, frozenset(view.column("SELECT id FROM reviewers WHERE member")))
    sample = set(
        view.column(
            "SELECT publication FROM drawn JOIN records ON id = record WHERE sample = :pilot",
            pilot=pilot,
        )
    )
    return lambda publication: everyone if publication in sample else usual
