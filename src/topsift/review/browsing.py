"""Finding publications by their words, decision, tag, search or topic."""

from __future__ import annotations

import re
from typing import Any

from topsift.errors import TopsiftError
from topsift.review import notes
from topsift.review.results import limited, one_of
from topsift.review.view import View, checked_id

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
MOST_TERMS = 100

_TERM = re.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?(\*?)|([^\s"“”]+))')
# Scripts written without spaces, in which the index cannot tell where words end.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_DOI_PREFIX = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi:|pmid:)", re.IGNORECASE)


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
    wanted, conditions, values = _parse(limited("search text", text or "", 5000))
    if wanted:
        values["wanted"] = wanted
        quality = "0" if order else "bm25(words, 5)"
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


def _parse(text: str) -> tuple[str, list[str], dict[str, Any]]:
    """An FTS5 query, and further SQL conditions with their values.

    Every term is quoted, so nothing that a reviewer types is a syntax error. OR joins its two
    neighbours, and all else must hold together: `pain OR ache adult` needs adult and either.
    """
    terms = _TERM.findall(text.replace("\0", " "))
    if len(terms) > MOST_TERMS:
        raise TopsiftError(f"The search has {len(terms)} terms; the limit is {MOST_TERMS}.")
    groups: list[list[str]] = []
    unwanted: list[str] = []
    operator = ""
    for minus, phrase, star, word in terms:
        if word in ("AND", "OR", "NOT"):
            operator = word
            continue
        term = _DOI_PREFIX.sub("", phrase + star or word.strip("()"))
        if not re.search(r"[^\W_]", term):
            continue
        if minus or operator == "NOT":
            unwanted.append(term)
        elif operator == "OR" and groups:
            groups[-1].append(term)
        else:
            groups.append([term])
        operator = ""
    values: dict[str, Any] = {}

    def holds(term: str) -> str:
        name = f"term{len(values)}"
        if _UNSPACED.search(term):
            values[name] = term.rstrip("*")
            hits = f"SELECT id FROM contents WHERE instr(title || abstract || keywords, :{name})"
        else:
            values[name] = _quoted(term)
            hits = f"SELECT rowid FROM words(:{name})"
        return f"p.id IN (SELECT publication FROM records WHERE id IN ({hits}))"

    indexed, conditions = [], [f"NOT {holds(term)}" for term in unwanted]
    for group in groups:
        if any(map(_UNSPACED.search, group)):
            conditions.append(f"({' OR '.join(map(holds, group))})")
        else:
            indexed.append(f"({' OR '.join(map(_quoted, group))})")
    return " AND ".join(indexed), conditions, values


def _quoted(term: str) -> str:
    return f'"{term.rstrip("*")}"{"*" if term.endswith("*") else ""}'
