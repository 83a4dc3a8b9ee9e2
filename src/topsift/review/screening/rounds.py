"""Rounds of screening and their stopping advice.

A search added once screening is under way starts a round of its own, since decisions made before
it say nothing about what it holds. If each round reaches the recall target, so does the review.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from topsift.review.screening import samples
from topsift.review.storage import protocol
from topsift.review.storage.view import View, complete
from topsift.wording import counted

if TYPE_CHECKING:
    from topsift.stopping import Advice, History

# A round with fewer decisions has little evidence to keep, so a new search joins it instead.
UNDER_WAY = 50

SCREENED = "stage = 'abstract' AND state IN ('settled', 'conflict')"
# The rounds being screened, or those that were finished last.
CURRENT = """(SELECT id FROM rounds WHERE finished IS NULL OR (
    finished = (SELECT max(finished) FROM rounds)
    AND NOT EXISTS (SELECT 1 FROM rounds WHERE finished IS NULL)))"""


@dataclass(frozen=True)
class Round:
    number: int
    publications: int
    finished: bool
    advice: Advice


def finished(view: View) -> bool:
    return not view.value("SELECT count(*) FROM rounds WHERE finished IS NULL")


def for_new_search(view: View, grows: bool) -> int:
    """The round that a search joins. It `grows` the review if it has new publications."""
    latest, size, done = view.run(
        "SELECT id, publications, finished FROM rounds ORDER BY id DESC"
    ).fetchone()
    if not grows:
        return int(latest)
    samples.void_audits(view)
    screened = view.value(
        f"SELECT count(*) FROM standings WHERE {SCREENED} AND round = :round", round=latest
    )
    if done or screened >= UNDER_WAY or screened == size > 0:
        return view.insert("rounds", id=latest + 1)
    view.run("UPDATE rounds SET grown = :last WHERE id = :id", last=view.last_decision(), id=latest)
    return int(latest)


def history(view: View, number: int) -> History:
    """The round's fully screened publications. An open conflict counts as a maybe."""
    import numpy as np

    from topsift.arrays import EXCLUDED, INCLUDED, MAYBE
    from topsift.stopping import History, Served

    total, grown = view.run(
        "SELECT publications, grown FROM rounds WHERE id = :round", round=number
    ).fetchone()
    kinds = " ".join(f"WHEN '{kind.name.lower()}' THEN {kind:d}" for kind in Served)
    # One number a row, in one text: many times quicker than a Python tuple for each.
    packed = view.value(
        f"""SELECT group_concat(first * 64
            + 8 * CASE verdict WHEN 'include' THEN {INCLUDED} WHEN 'exclude' THEN {EXCLUDED}
                ELSE {MAYBE} END
            + coalesce(CASE iif(first > :grown, served, NULL) {kinds} END, {Served.CHOSEN:d}))
        FROM standings WHERE {SCREENED} AND round = :round""",
        round=number,
        grown=grown,
    )
    codes = np.sort(np.fromstring(packed or "", np.int64, sep=","))
    dual = view.value("SELECT mode = 'dual' FROM stages WHERE name = 'abstract'")
    return History(total, (codes // 8 % 8).astype(np.int8), (codes % 8).astype(np.int8), bool(dual))


def advice(view: View, number: int) -> Advice:
    return view.store.remembered(("advice", number), lambda: _advice(view, number))


def every(view: View) -> list[Round]:
    rows = view.run("SELECT id, publications, finished FROM rounds WHERE publications").fetchall()
    return [Round(number, size, bool(done), advice(view, number)) for number, size, done in rows]


def deciding(view: View) -> int:
    """The round whose advice is the review's: the latest current one that cannot stop yet."""
    current = view.column(f"SELECT id FROM rounds WHERE publications AND id IN {CURRENT}")
    return max([n for n in current if not advice(view, n).can_stop] or current or [1])


def to_serve(view: View) -> list[tuple[int, ...]]:
    """Sets of rounds to take records from, in order: first those that cannot stop yet."""
    unfinished = tuple(view.column("SELECT id FROM rounds WHERE publications AND finished IS NULL"))
    if len(unfinished) < 2:
        return [unfinished] if unfinished else []
    pressing = tuple(n for n in unfinished if not advice(view, n).can_stop)
    return list(dict.fromkeys([pressing or unfinished, unfinished]))


def _advice(view: View, number: int) -> Advice:
    from topsift.stopping import advise

    given = advise(history(view, number), protocol.load(view.db).target)
    if not given.can_stop:
        return given
    missed = view.value(
        f"""SELECT count(DISTINCT p.id) FROM held_back CROSS JOIN records AS r ON r.id = record
        JOIN publications AS p ON p.id = r.publication
        WHERE p.round = :round AND NOT {complete("abstract", "p.id")}""",
        round=number,
    )
    if not missed:
        return given
    papers = counted(missed, "held-back paper has", "held-back papers have")
    return replace(
        given,
        can_stop=False,
        more=None,
        headline=f"Keep screening: {papers} not come up yet.",
        details=[
            "The ranking has missed what you know to be relevant, and may miss others like it."
        ],
    )
