"""From the decisions on one publication to its outcome. Nothing here touches the file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topsift.review.results import FULL_TEXT


class Logged(NamedTuple):
    """A decision or resolution that has not been undone."""

    id: int
    record: int
    reviewer: int
    action: str
    verdict: str
    reason: str
    served: str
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


def independent_votes(log: Sequence[Logged], quorum: Quorum) -> dict[int, list[Logged]]:
    """The votes at the moment when they were enough, after which they are no longer blind."""
    voters = set()
    for count, entry in enumerate(log, 1):
        voters.add(entry.reviewer)
        if len(voters) > 1 and quorum.met(voters):
            return votes(log[:count])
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
