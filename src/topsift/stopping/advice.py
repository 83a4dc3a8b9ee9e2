"""The stopping advice, in plain words."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from topsift.arrays import EXCLUDED, MAYBE
from topsift.metrics import whole_percent
from topsift.stopping import rule
from topsift.stopping.history import History
from topsift.stopping.remainder import RANGE_LEVEL, Constants, shipped
from topsift.stopping.rule import Doubt
from topsift.wording import counted

ESTIMATE, STRICT_TEST, ALL_READ = "fitted estimate", "strict hypergeometric test", "all read"

_DOUBTS = {
    Doubt.OTHER_ORDER: "The quicker rule was validated only on the default ranking, so a "
    "stricter one applies here. An audit can also show that it is safe to stop.",
    Doubt.FEW_FINDS: f"An estimate of what is left needs at least {rule.FEWEST_FINDS} inclusions "
    "found by the ranking. Until then a stricter rule applies.",
    Doubt.STILL_FINDING: "Relevant records have not thinned out enough yet to estimate how many "
    "are left.",
}


@dataclass(frozen=True)
class Advice:
    can_stop: bool
    target: float
    found: int
    maybe: int
    screened: int
    unread: int
    # Relevant records still unread, and recall, from low to high. A likely range if `estimated`.
    left: tuple[int, int]
    recall: tuple[float, float]
    estimated: bool
    # About how many more records to read before the stop; None while that cannot be told.
    more: int | None
    rule: str
    headline: str
    details: list[str]
    basis: str
    # Whether the rule's reliability at this target has been shown.
    verified: bool


def advise(history: History, target: float = 0.95, constants: Constants | None = None) -> Advice:
    rule.check_target(target)
    constants = constants or shipped()
    found, unread = history.found, history.unread
    maybe = int(np.count_nonzero(history.labels == MAYBE))
    curve = rule.ranked_curve(history)
    doubt = rule.doubt(history, curve)
    estimated = doubt is None and unread > 0
    can_stop = rule.says_stop(history, target, constants)
    by_test = can_stop and unread > 0 and rule.urn_says_stop(history, target)

    low, high = 0, _most_left(history) if can_stop or estimated else unread
    if estimated:
        high = min(high, constants.quantile(curve, RANGE_LEVEL))
        low = min(high, constants.quantile(curve, 1 - RANGE_LEVEL))
    recall = (found / (found + high) if high else 1.0, found / (found + low) if low else 1.0)
    more = 0 if can_stop else None
    if estimated and not can_stop:
        more = max(_least_to_read(history, target, constants), constants.to_read(curve, target))
        more = min(_rounded(more), unread)

    details = [f"{counted(found, 'record')} included, of {len(history.labels):,} screened."]
    if unread and (estimated or can_stop):
        details.append(_what_is_left(low, high, unread, recall))
    elif unread and doubt:
        details.append(_DOUBTS[doubt])
    if maybe and not can_stop:
        enough = rule.says_stop(history.resolved(EXCLUDED), target, constants)
        details.append(
            f"{counted(maybe, 'open maybe')} may be relevant, which delays the stop."
            + (" Resolving them may be all that is needed." if enough else "")
        )
    strict = by_test or doubt in (Doubt.OTHER_ORDER, Doubt.FEW_FINDS)
    name = ALL_READ if history.total and not unread else STRICT_TEST if strict else ESTIMATE
    verified = name != ESTIMATE or constants.verified(target)
    return Advice(
        can_stop=can_stop,
        target=target,
        found=found,
        maybe=maybe,
        screened=len(history.labels),
        unread=unread,
        left=(low, high),
        recall=recall,
        estimated=estimated,
        more=more,
        rule=name,
        headline=_headline(name, more, target),
        details=details,
        basis=_basis(name, target, constants),
        verified=verified,
    )


def _most_left(history: History) -> int:
    """The most unread relevant records that the strict test allows, up to twice those found."""
    curve, counts = rule.offered_curve(history), range(1, 2 * history.found + 2)
    most = bisect_left(counts, True, key=lambda n: curve.chance_missing(n) < rule.STRICT_LEVEL)
    return most if most < len(counts) else history.unread


def _least_to_read(history: History, target: float, constants: Constants) -> int:
    screened = len(history.labels)
    stop = rule.first_stop(history.run_dry(), target, constants, since=screened)
    return (stop or history.total) - screened


def _headline(name: str, more: int | None, target: float) -> str:
    if name == ALL_READ:
        return "Every record has been screened."
    if more == 0:
        return (
            f"You can stop: you have very likely found at least {target:.0%} of what is relevant."
        )
    return "Keep screening." if more is None else f"Keep screening: about {more:,} more to read."


def _what_is_left(low: int, high: int, unread: int, recall: tuple[float, float]) -> str:
    if not high:
        return f"Of the {unread:,} unread, probably none is relevant."
    count = f"{low:,} to {high:,}" if low < high else f"about {high:,}"
    least, most = map(whole_percent, recall)
    return (
        f"Of the {unread:,} unread, probably {count} are relevant: recall of {least}% to {most}%."
    )


def _basis(name: str, target: float, constants: Constants) -> str:
    if name == ALL_READ:
        return "No record was left unread, so no stopping rule was needed."
    if name == STRICT_TEST:
        return (
            "The advice rests on the hypergeometric test of Callaghan and Müller-Hansen (2020), "
            f"at p < {rule.STRICT_LEVEL} to allow for being consulted after every decision. It "
            "assumes that records came in an order no worse than chance."
        )
    return (
        "The advice rests on how finds thinned out in finished reviews. On "
        f"{constants.reviews} reviews, each held out from fitting, it reached {target:.0%} recall "
        f"in {whole_percent(constants.reliability[str(target)])}% of runs"
        + (". " if constants.verified(target) else ", and this target is unverified. ")
        + "That is reliability measured across reviews, not a guarantee for this one."
    )


def _rounded(number: int) -> int:
    """Up to two figures, since more would claim too much."""
    unit = 10 ** max(1, len(str(number)) - 2)
    return math.ceil(number / unit) * unit
