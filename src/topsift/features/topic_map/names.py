"""Readable descriptions of topics."""

from __future__ import annotations

import numpy as np

from topsift.arrays import Scores

# What abstracts say whatever their subject: headings, statistics and publishers' notices.
BOILERPLATE = frozenset(
    """
    abstract abstracts aim aims analyses analysis article author authors available average
    background baseline case cases ci conclusion conclusions confidence copyright current data day
    days design difference differences different discussion effect effects elsevier evidence
    findings group groups high important inc interval intervals introduction iqr kg level levels
    low ltd main major materials mean measure measures median method methods mg ml mm month months
    new non number objective objectives odds outcome outcomes overall paper participants patient
    patients percent period possible potential present previous psycinfo purpose range rate rates
    ratio recent record references reserved result results rights rr sd setting significance
    significant similar springer statistical studies study subjects time total transl truncated
    use value values versus vs week weeks wiley year years
    """.split()  # noqa: SIM905
)
TERMS_SHOWN = 10

_NAME_LENGTH = 45  # characters
_CONSIDERED = 80


def describe(chances: Scores, overall: Scores, names: list[str]) -> list[str]:
    """The words and terms that set a topic apart, best first and without repetition."""
    telling = chances * np.log(chances / np.maximum(overall, 1e-12))
    best = np.argsort(-telling, kind="stable")[:_CONSIDERED]
    best = best[: max(1, np.count_nonzero(telling[best] > 0))]
    stems = {column: _stems(names[column]) for column in best}
    # A term is also in use wherever a longer one holds it.
    use = {one: sum(chances[other] for other in best if stems[one] < stems[other]) for one in best}
    use = {one: chances[one] + (nested if " " in names[one] else 0) for one, nested in use.items()}

    def fullest(column: int) -> int:
        # "beam" gives way to "proton beam" where that term accounts for much of its use.
        longer = (other for other in best if stems[column] < stems[other])
        term = max(longer, key=use.__getitem__, default=None)
        return column if term is None or use[term] < 0.25 * use[column] else term

    chosen: list[int] = []
    for column in map(fullest, best):
        if not any(stems[column] <= stems[other] for other in chosen):
            chosen.append(column)
        if len(chosen) == TERMS_SHOWN:
            break
    return [names[column] for column in chosen]


def name_topics(descriptions: list[list[str]]) -> list[str]:
    """A short name for each topic: its first terms, with more where two names would be alike."""
    names: list[str] = []
    for terms in descriptions:
        parts = terms[:1]
        for term in terms[1:]:
            name = ", ".join(parts)
            if _stems(term) & _stems(name):
                continue
            full = len(parts) >= 3 or (len(parts) == 2 and len(name + term) > _NAME_LENGTH)
            if full and name not in names:
                break
            parts.append(term)
        names.append(", ".join(parts))
    return names


def _stems(text: str) -> frozenset[str]:
    """Crude stems, enough to see that "tumors" repeats "tumor" and "genetic" "genetics"."""
    return frozenset(word.removesuffix("s")[:7] for word in text.lower().replace(",", "").split())
