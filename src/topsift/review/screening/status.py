"""The counts that sum a review up."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass
from time import monotonic
from typing import TYPE_CHECKING, Any

from topsift.review.handle import SharedFile
from topsift.review.screening import progress, rounds
from topsift.review.storage.view import View

if TYPE_CHECKING:
    from topsift.stopping import Advice

FAR_OFF = 1000


@dataclass(frozen=True)
class Status:
    """Included, excluded, maybe and unscreened add up to the publications."""

    records: int
    publications: int
    duplicates: int
    included: int
    excluded: int
    maybe: int
    unscreened: int
    can_stop: bool
    screened: int
    waiting: int  # for a colleague's decision; counted as unscreened
    conflicts: int  # counted as maybe
    mine: int
    finished: bool
    mode: str
    advice: Advice

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def quick_status(view: View, file: SharedFile) -> Status:
    """Exact counts, with advice that is shared for a moment while the end is far off."""
    given_at, advice = file.last_advice
    if advice and not advice.can_stop and advice.unread > FAR_OFF and monotonic() < given_at + 1:
        return status(view, advice)
    fresh = status(view)
    file.last_advice = monotonic(), fresh.advice
    return fresh


def status(view: View, advice: Advice | None = None) -> Status:
    states: Counter[str] = Counter()
    verdicts: Counter[str] = Counter()
    for state, verdict, count in view.run(
        """SELECT state, verdict, count(*) FROM standings WHERE stage = 'abstract'
        GROUP BY state, verdict"""
    ):
        states[state] += count
        verdicts[verdict] += count
    records = view.count_records()
    publications = view.count_publications()
    screened = states["settled"] + states["conflict"]
    advice = advice or progress.advice(view)
    return Status(
        records=records,
        publications=publications,
        duplicates=records - publications,
        included=verdicts["include"],
        excluded=verdicts["exclude"],
        maybe=verdicts["maybe"],
        unscreened=publications - screened,
        can_stop=bool(advice.can_stop),
        screened=screened,
        waiting=states["waiting"],
        conflicts=states["conflict"],
        mine=view.value("SELECT count(*) FROM votes WHERE stage = 'abstract' AND reviewer = :me"),
        finished=rounds.finished(view),
        mode=view.value("SELECT mode FROM stages WHERE name = 'abstract'"),
        advice=advice,
    )
