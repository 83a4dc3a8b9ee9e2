"""What a reviewer types into the search box, as SQL. No text is a syntax error.

OR joins its neighbours, and all else must hold together: `pain OR ache adult` needs adult and
either of the others. Brackets group, NOT or a minus excludes, and a star ends a prefix.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from topsift.checks import limited
from topsift.errors import TopsiftError

MOST_TERMS, DEEPEST = 200, 5

# A DOI may hold brackets, so it is taken whole.
_TOKEN = re.compile(r'["“”][^"“”]*["“”]?\*?|[-()]|[^\s"“”()]*10\.\d{4,}/\S+|[^\s"“”()]+')
_LABEL = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi:|pmid:)", re.IGNORECASE)
# Scripts in which the index cannot tell where words end.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


@dataclass
class _Group:
    operator: str
    parts: list[_Group | str]


class Query:
    """`match` is the part that FTS5 can rank by; `conditions` on a publication p are the rest."""

    def __init__(self, text: str) -> None:
        tokens = _TOKEN.findall(limited("search text", text, 5000).replace("\0", " "))
        if len(tokens) > MOST_TERMS:
            raise TopsiftError(f"The search has {len(tokens)} parts; the limit is {MOST_TERMS}.")
        parts = _parse(iter(tokens), 0)
        self.values: dict[str, Any] = {}
        self.match = " AND ".join(filter(None, map(_fts, parts)))
        # A prefix of a letter or two matches nearly everything, which is slow to rank.
        self.vague = bool(re.search(r'"\w\w?"\*', self.match))
        self.conditions = [self._sql(part) for part in parts if not _fts(part)]

    def _sql(self, part: _Group | str) -> str:
        if not (match := _fts(part)) and isinstance(part, _Group):
            inner = f" {part.operator} ".join(map(self._sql, part.parts))
            return f"(NOT {inner})" if part.operator == "NOT" else f"({inner})"
        name = f"term{len(self.values)}"
        self.values[name] = match or str(part).rstrip("*")
        hits = (
            f"SELECT rowid FROM words(:{name})"
            if match
            else f"SELECT id FROM contents WHERE instr(title || abstract || keywords, :{name})"
        )
        return f"p.id IN (SELECT publication FROM records WHERE id IN ({hits}))"


def _parse(tokens: Iterator[str], depth: int) -> list[_Group | str]:
    """The parts that must all hold, up to a closing bracket or the end."""
    if depth > DEEPEST:
        raise TopsiftError(f"The search has brackets more than {DEEPEST} deep.")
    alternatives: list[list[_Group | str]] = []
    either = negated = False
    for token in tokens:
        if token == ")" and depth:
            break
        either |= token == "OR"
        negated |= token in ("NOT", "-")
        if token == "(":
            inner = _parse(tokens, depth + 1)
            part = _joined("AND", inner) if inner else None
        else:
            term = _LABEL.sub("", re.sub('["“”]', "", token))
            wordy = token not in ("AND", "OR", "NOT") and re.search(r"[^\W_]", term)
            part = term if wordy else None
        if part:
            if not (either and alternatives):
                alternatives.append([])
            alternatives[-1].append(_Group("NOT", [part]) if negated else part)
            either = negated = False
    return [_joined("OR", parts) for parts in alternatives]


def _joined(operator: str, parts: list[_Group | str]) -> _Group | str:
    return parts[0] if len(parts) == 1 else _Group(operator, parts)


def _fts(part: _Group | str) -> str:
    """The part as an FTS5 query with every term quoted, or "" if it cannot be one."""
    if isinstance(part, str):
        star = "*" if part.endswith("*") else ""
        return "" if _UNSPACED.search(part) else f'"{part.rstrip("*")}"{star}'
    inner = list(map(_fts, part.parts))
    return f"({f' {part.operator} '.join(inner)})" if part.operator != "NOT" and all(inner) else ""
