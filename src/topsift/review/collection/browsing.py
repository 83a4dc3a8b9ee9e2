"""Finding publications by their words, decision, tag, search or topic."""

from __future__ import annotations

from topsift.checks import one_of
from topsift.review.collection.search_text import Query
from topsift.review.log import notes
from topsift.review.storage.view import View, checked_id

# What the reviewer may take for the verdict: the outcome, or their own while it is waiting.
_VERDICT = "coalesce(s.verdict, v.verdict)"
DECISIONS = {
    "include": f"{_VERDICT} = 'include'",
    "exclude": f"{_VERDICT} = 'exclude'",
    "maybe": f"{_VERDICT} = 'maybe'",
    "unscreened": f"{_VERDICT} IS NULL",
    "conflict": "s.state = 'conflict'",
}
ORDERS = {
    "rank": "p.id",  # the model sorts these afterwards
    "recent": "iif(s.verdict IS NULL, v.decision, s.last) DESC, p.id",
    "year": "(SELECT year FROM contents WHERE id = p.id) DESC, p.id",
    "title": "(SELECT title FROM contents WHERE id = p.id) COLLATE NOCASE, p.id",
}


def find(
    view: View,
    text: str = "",
    decision: str | None = None,
    tag: str | None = None,
    search: int | None = None,
    topic: int | None = None,
    order: str | None = None,
) -> list[int]:
    """The ids of the matching publications."""
    source, sort = "publications AS p", "p.id"
    query = Query(text or "")
    conditions, values = list(query.conditions), dict(query.values)
    if query.match:
        values["wanted"] = query.match
        quality = "0" if order or query.vague else "bm25(words, 5)"
        # The LIMIT keeps SQLite from moving bm25 into the aggregate, where it is not allowed.
        source = f"""(SELECT publication, min(quality) AS quality
            FROM (SELECT rowid, {quality} AS quality FROM words(:wanted) LIMIT -1) AS hit
            CROSS JOIN records ON id = hit.rowid GROUP BY publication) AS m
            CROSS JOIN publications AS p ON p.id = m.publication"""
        sort = "m.quality, p.id"
    if decision:
        conditions.append(DECISIONS[one_of("decision", decision, DECISIONS)])
    if tag:
        values["tag"] = tag
        tagged = f"SELECT publication FROM {notes.visible(view, 'tags')} WHERE text = :tag"
        conditions.append(f"p.id IN ({tagged})")
    if search is not None:
        values["search"] = checked_id("search", search)
        conditions.append("p.id IN (SELECT publication FROM records WHERE search = :search)")
    if topic is not None:
        values["topic"] = checked_id("topic", topic)
        conditions.append("(SELECT topic FROM topic_members WHERE record = p.id) = :topic")
    if order:
        sort = ORDERS[one_of("order", order, ORDERS)]
    return view.column(
        f"""SELECT p.id FROM {source}
        LEFT JOIN standings AS s ON s.stage = 'abstract' AND s.publication = p.id
        LEFT JOIN votes AS v ON v.stage = 'abstract' AND v.publication = p.id AND v.reviewer = :me
        WHERE {" AND ".join(conditions) or 1} ORDER BY {sort}""",
        **values,
    )
