"""The numbers in the PRISMA 2020 flow diagram."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from topsift.review.collection import searches
from topsift.review.collection.searches import MAIN_ARM, Search
from topsift.review.screening import full_text, rounds
from topsift.review.screening.full_text import SENT
from topsift.review.storage.view import View


@dataclass(frozen=True)
class Arm:
    identified: int
    duplicates: int
    publications: int
    unread: int
    screened: int
    in_progress: int  # waiting for a colleague, or in conflict
    excluded: int
    sought: int
    not_retrieved: int
    awaiting: int  # sought, with no outcome yet
    assessed: int
    excluded_reasons: dict[str, int]
    included: int
    studies: int


@dataclass(frozen=True)
class Flow:
    """A publication or study that both arms found belongs to `databases`."""

    databases: Arm
    other: Arm
    searches: list[Search]
    studies: int
    reports: int
    finished: bool


def flow(view: View) -> Flow:
    # The other arm is small, so it is listed, and the main arm is the rest.
    of_searches = "search IN (SELECT id FROM searches WHERE {})"
    other = set(
        view.column(
            f"""SELECT publication FROM records AS r WHERE {of_searches.format(f"NOT {MAIN_ARM}")}
            AND NOT EXISTS (SELECT 1 FROM records
                WHERE publication = r.publication AND +{of_searches.format(MAIN_ARM)})"""
        )
    )
    fates: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    reasons: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for publication, fate, reason in view.run(
        f"""SELECT a.publication, CASE WHEN a.state != 'settled' THEN 'in_progress'
            WHEN a.verdict = 'exclude' THEN 'excluded'
            WHEN f.state IS NOT 'settled' THEN 'awaiting' ELSE f.verdict END, f.reason
        FROM {SENT} WHERE a.stage = 'abstract' AND a.state != 'unscreened'"""
    ):
        fates[publication in other][fate] += 1
        if fate == "exclude":
            reasons[publication in other][reason or "No reason given"] += 1
    studies = Counter(other.issuperset(reports) for _, reports in full_text.studies(view))
    identified = dict(view.run(f"SELECT NOT {MAIN_ARM}, sum(records) FROM searches GROUP BY 1"))
    sizes = [view.count_publications() - len(other), len(other)]
    main, rest = (
        _arm(identified.get(side, 0), sizes[side], fates[side], reasons[side], studies[side])
        for side in (False, True)
    )
    return Flow(
        databases=main,
        other=rest,
        searches=searches.every(view),
        studies=studies.total(),
        reports=main.included + rest.included,
        finished=rounds.finished(view),
    )


def _arm(
    identified: int, publications: int, fates: Counter[str], reasons: Counter[str], studies: int
) -> Arm:
    assessed = fates["include"] + fates["exclude"]
    return Arm(
        identified=identified,
        duplicates=identified - publications,
        publications=publications,
        unread=publications - fates.total(),
        screened=fates.total(),
        in_progress=fates["in_progress"],
        excluded=fates["excluded"],
        sought=assessed + fates["not_retrieved"] + fates["awaiting"],
        not_retrieved=fates["not_retrieved"],
        awaiting=fates["awaiting"],
        assessed=assessed,
        excluded_reasons=dict(reasons.most_common()),
        included=fates["include"],
        studies=studies,
    )
