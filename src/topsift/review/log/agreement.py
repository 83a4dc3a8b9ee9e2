"""How well reviewers agree."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from topsift.review.stages import ABSTRACT
from topsift.review.storage.view import View, sent_to_full_text


@dataclass(frozen=True)
class Agreement:
    compared: int  # pairs of decisions on one publication
    agreed: int
    percent: float | None
    kappa: float | None
    conflicts: int
    resolved: int


def in_stage(stage: str, publication: str) -> str:
    """SQL: the publication belongs in this stage as things stand."""
    return "1" if stage == ABSTRACT else sent_to_full_text(publication)


def agreement(view: View, stage: str) -> Agreement:
    """Cohen's kappa, on each verdict as it stood before the colleague's became visible.

    A maybe counts as an inclusion. With more than two reviewers, each pair's observed and chance
    agreement are pooled, weighted by the publications that the pair shares.
    """
    tables: dict[tuple[int, int], Counter[tuple[str, str]]] = {}
    for first, second, a, b, count in view.run(
        f"""SELECT a.reviewer, b.reviewer, replace(a.independent, 'maybe', 'include'),
            replace(b.independent, 'maybe', 'include'), count(*)
        FROM votes AS a JOIN votes AS b
            ON b.stage = a.stage AND b.publication = a.publication AND b.reviewer > a.reviewer
        WHERE a.stage = :stage AND a.independent IS NOT NULL AND b.independent IS NOT NULL
            AND {in_stage(stage, "a.publication")} GROUP BY 1, 2, 3, 4""",
        stage=stage,
    ):
        tables.setdefault((first, second), Counter())[a, b] = count
    compared = sum(table.total() for table in tables.values())
    agreed = sum(n for table in tables.values() for (a, b), n in table.items() if a == b)
    by_chance = sum(map(_agreed_by_chance, tables.values()))
    conflicts, resolved = view.run(
        f"""SELECT total(state = 'conflict'), total(resolved) FROM standings
        WHERE stage = :stage AND {in_stage(stage, "standings.publication")}""",
        stage=stage,
    ).fetchone()
    return Agreement(
        compared=compared,
        agreed=agreed,
        percent=100 * agreed / compared if compared else None,
        kappa=(agreed - by_chance) / (compared - by_chance) if compared > by_chance else None,
        conflicts=int(conflicts),
        resolved=int(resolved),
    )


def _agreed_by_chance(table: Counter[tuple[str, str]]) -> float:
    cells = table.items()
    return sum(m * n for (a, _), m in cells for (_, b), n in cells if a == b) / table.total()
