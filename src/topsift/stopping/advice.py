"""The stopping advice, in plain words."""

from __future__ import annotations

from dataclasses import dataclass

from topsift.arrays import EXCLUDED, INCLUDED, MAYBE
from topsift.stopping.diagnostics import hypergeometric_p
from topsift.stopping.history import History, Served

TARGETS = (0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class Advice:
    can_stop: bool
    target: float
    found: int
    maybe: int
    screened: int
    unread: int
    left: tuple[int, int]
    recall: tuple[float, float]
    more: int | None
    rule: str
    headline: str
    details: list[str]
    basis: str
    verified: bool


def advise(history: History, target: float = 0.95) -> Advice:
    labels = history.labels
    found, unread = int((labels == INCLUDED).sum()), history.total - len(labels)
    evidence = labels[history.served != Served.CHOSEN] != EXCLUDED
    stop = history.total > 0 and hypergeometric_p(evidence, unread + len(evidence), target) < 0.05
    return Advice(
        can_stop=stop,
        target=target,
        found=found,
        maybe=int((labels == MAYBE).sum()),
        screened=len(labels),
        unread=unread,
        left=(0, unread),
        recall=(found / max(found + unread, 1), 1.0),
        more=0 if stop else None,
        rule="hypergeometric test",
        headline="You can stop." if stop else "Keep screening.",
        details=[f"You have found {found:,} relevant records; {unread:,} are unread."],
        basis="The hypergeometric test of Callaghan and Müller-Hansen (2020).",
        verified=False,
    )
