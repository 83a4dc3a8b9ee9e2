"""From the decisions on one publication to its outcome. Nothing here touches the file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topsift.review.stages import FULL_TEXT, UNSERVED


class Logged(NamedTuple):
    """A line of the decision log."""

    id: int
    record: int
    reviewer: int
    action: str
    verdict: str
    reason: str
    served: str
    undoes: int | None
    covers: list[int]


@dataclass(frozen=True)
class Quorum:
    """Who must decide a publication: so many reviewers, and in a pilot every member."""

    count: int
    members: frozenset[int] = frozenset()

    def met(self, voters: set[int]) -> bool:
        return len(voters) >= self.count and self.members <= voters


@dataclass(frozen=True)
class Outcome:
    state: str
    verdict: str | None
    reason: str
    leaning: str
    resolved: bool


def not_undone(lines: Sequence[Logged]) -> list[Logged]:
    undone = {line.undoes for line in lines}
    return [line for line in lines if line.action != "undo" and line.id not in undone]


def standing_decisions(log: Iterable[Logged]) -> list[Logged]:
    """Those that nothing later replaces.

    A decision replaces the same reviewer's earlier ones, and a resolution everyone's, but only on
    the records that were merged when it was made. So a merge overwrites nothing, and an unmerge
    gives each record its own decisions back.
    """
    standing: list[Logged] = []
    for new in log:
        standing = [
            old
            for old in standing
            if old.record not in new.covers
            or (new.action != "resolve" and old.reviewer != new.reviewer)
        ]
        standing.append(new)
    return standing


def votes(log: Iterable[Logged]) -> dict[int, list[Logged]]:
    """Each reviewer's own standing decisions: several, if merged records were decided apart."""
    by_reviewer: dict[int, list[Logged]] = {}
    for decision in standing_decisions(entry for entry in log if entry.action == "decide"):
        by_reviewer.setdefault(decision.reviewer, []).append(decision)
    return by_reviewer


def independent_votes(lines: Sequence[Logged], quorum: Quorum) -> dict[int, list[Logged]]:
    """The votes that were cast blind. A change or undo once they were enough does not count."""
    voters = set()
    for count, line in enumerate(lines, 1):
        voters.add(line.reviewer)
        if len(voters) > 1 and quorum.met(voters):
            cast = votes(not_undone(lines[:count]))
            if len(cast) > 1 and quorum.met(set(cast)):
                # A record is served only while it is blind, as it was for a pilot's third member.
                later = (d for d in lines[count:] if d.served not in UNSERVED)
                return votes(not_undone(list(later))) | cast
    return {}


def shared_verdict(decisions: Iterable[Logged]) -> str | None:
    """What the decisions agree on. Include and maybe agree: both send a record to full text."""
    verdicts = {decision.verdict for decision in decisions}
    if verdicts == {"include", "maybe"}:
        return "include"
    return verdicts.pop() if len(verdicts) == 1 else None


def outcome(log: Sequence[Logged], stage: str, quorum: Quorum) -> Outcome:
    standing = standing_decisions(log)
    verdict = shared_verdict(standing)
    leaning = verdict or ("include" if any(d.verdict == "include" for d in standing) else "maybe")
    if not quorum.met({entry.reviewer for entry in log if entry.action == "decide"}):
        return Outcome("waiting", None, "", leaning, False)
    reasons = list(dict.fromkeys(d.reason for d in standing if d.reason and d.verdict == verdict))
    # PRISMA counts each excluded report under one reason, so reviewers must settle on one.
    if verdict is None or (stage == FULL_TEXT and verdict == "exclude" and len(reasons) > 1):
        return Outcome("conflict", "maybe", "", leaning, False)
    resolved = any(entry.action == "resolve" for entry in log)
    return Outcome("settled", verdict, "; ".join(reasons), leaning, resolved)
