"""A random sample of the unread records: a guarantee for one review, whatever the ranking.

If the unread records hold `left` relevant ones, the likelihood of the sample under any other
belief, divided by its likelihood under `left`, is a martingale. By Ville's inequality it reaches
1 / (1 - confidence) with a chance of at most 1 - confidence, however often it is looked at
(Waudby-Smith and Ramdas 2020). The belief that bets against `left` here is that fewer remain.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from topsift.arrays import Mask, Scores
from topsift.metrics import whole_percent
from topsift.stopping.urn import fewest_to_miss


@dataclass(frozen=True)
class Audit:
    passed: bool
    read: int
    hits: int
    most_left: int
    recall_at_least: float
    more: int  # to read before it passes, if none of them is relevant
    summary: str


def audit_size(found: int, unread: int, target: float = 0.95, confidence: float = 0.95) -> int:
    """How many random records the audit takes if none of them is relevant."""
    return assess_audit(found, unread, np.zeros(0, bool), target, confidence).more


def assess_audit(
    found: int, unread: int, relevant: Mask, target: float = 0.95, confidence: float = 0.95
) -> Audit:
    """`found` and `unread` are the counts when the audit began; `relevant` is its sample."""
    read, hits = len(relevant), int(np.count_nonzero(relevant))
    failing = fewest_to_miss(found + hits, target)
    enough = -math.log1p(-confidence)

    def passes(sample: int) -> bool:
        return _log_evidence(unread, sample, hits, hits + failing)[-1] >= enough

    ruled_out = _log_evidence(unread, read, hits, hits + unread - read)[hits:] >= enough
    most_left = int(np.append(ruled_out, True).argmax())
    more = bisect_left(range(read, unread), True, key=passes)
    everything = found + hits + most_left
    recall = (found + hits) / everything if everything else 1.0
    summary = (
        f"{hits:,} of {read:,} randomly drawn records were relevant. With {confidence:.0%} "
        f"confidence, at most {most_left:,} relevant records are unread, and recall is at "
        f"least {whole_percent(recall)}%."
    )
    return Audit(more == 0, read, hits, most_left, recall, more, summary)


def _log_evidence(unread: int, read: int, hits: int, most: int) -> Scores:
    """The log likelihood ratio against "the unread held n relevant", for n from 1 to `most`."""
    held = np.arange(most + 1.0)
    # Each likelihood follows from the one before, and none below `hits` is possible.
    steps = np.maximum(unread - read + hits - held[hits:-1], 0) * held[hits + 1 :]
    steps /= (held[hits + 1 :] - hits) * np.maximum(unread - held[hits:-1], 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        likelihood = np.concatenate([np.full(hits, -np.inf), [0], np.log(steps).cumsum()])
        likelihood -= likelihood.max()
        # Half the belief on none at all, with a long tail so that a few finds do not ruin the bet.
        belief = 1 / ((held[:-1] + 1) * (held[:-1] + 2))
        fewer = (belief * np.exp(likelihood[:-1])).cumsum() / belief.cumsum()
        return np.log(fewer) - likelihood[1:]
