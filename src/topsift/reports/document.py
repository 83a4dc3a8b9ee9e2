"""The report as one HTML file that needs nothing else. All of users' text is escaped here."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING

from topsift.reports import diagram
from topsift.reports.flow import SOURCES, chart, is_complete
from topsift.reports.methods import paragraph

if TYPE_CHECKING:
    from topsift.reports.recall import RecallCurve
    from topsift.review import Flow, Methods

_STYLE = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
CSP = f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'"


def document(title: str, facts: Methods, flow: Flow, curve: RecallCurve) -> str:
    draft = "Draft: selection is not complete, so the counts and the methods will change."
    sections = {
        "Question and criteria": _definitions(
            [("Question", facts.protocol.question), ("Criteria", facts.protocol.criteria)]
        ),
        "Methods": f'<p id="methods">{escape(paragraph(facts, flow))}</p>',
        "Study selection": f"<figure>{diagram.svg(chart(flow))}</figure>",
        "Searches": _searches(flow),
        "Reports excluded at full text": _reasons(flow),
        "Screening progress": _progress(curve),
    }
    body = "\n".join(f"<h2>{name}</h2>\n{part}" for name, part in sections.items() if part)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{CSP}">
<title>{escape(title)}: screening report</title>
<style>{_STYLE}</style>
</head>
<body><main>
<h1>{_text(title)}</h1>
<p class="muted">Screening report, made on {date.today()} with Topsift {escape(facts.version)}</p>
{"" if is_complete(flow) else f'<p class="draft">{draft}</p>'}
{body}
</main></body>
</html>
"""


def _searches(flow: Flow) -> str:
    names = [f"{number}. {s.database or s.name}" for number, s in enumerate(flow.searches, 1)]
    rows = [
        (name, SOURCES[s.arm], s.date or "not recorded", s.records, s.duplicates)
        for name, s in zip(names, flow.searches, strict=True)
    ]
    queries = [(name, s.query) for name, s in zip(names, flow.searches, strict=True)]
    header = ("Search", "Kind", "Date searched", "Records", "Duplicates")
    return _table(header, rows) + _definitions(queries, "code")


def _reasons(flow: Flow) -> str:
    arms = {"Databases and registers": flow.databases, "Other methods": flow.other}
    counts = {name: arm.excluded_reasons for name, arm in arms.items() if arm.identified}
    reasons = dict.fromkeys(reason for arm in counts.values() for reason in arm)
    by_arm = {reason: [arm.get(reason, 0) for arm in counts.values()] for reason in reasons}
    commonest = sorted(by_arm, key=lambda reason: -sum(by_arm[reason]))
    return _table(("Reason", *counts), [(reason, *by_arm[reason]) for reason in commonest])


def _progress(curve: RecallCurve) -> str:
    if not curve.screened:
        return ""
    return f"<figure>{curve.svg()}<figcaption>{escape(curve.description)}</figcaption></figure>"


def _table(header: Sequence[str], rows: Sequence[Sequence[str | int]]) -> str:
    if not rows:
        return ""
    styles = [' class="number"' if isinstance(cell, int) else "" for cell in rows[0]]

    def row(tag: str, cells: Sequence[str | int]) -> str:
        shown = (f"{cell:,}" if isinstance(cell, int) else _text(cell) for cell in cells)
        pairs = zip(styles, shown, strict=True)
        return f"<tr>{''.join(f'<{tag}{style}>{cell}</{tag}>' for style, cell in pairs)}</tr>\n"

    body = "".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"


def _definitions(pairs: Iterable[tuple[str, str]], tag: str = "span") -> str:
    items = "".join(
        f'<dt>{_text(term)}</dt><dd class="typed" dir="auto"><{tag}>{escape(text)}</{tag}></dd>\n'
        for term, text in pairs
        if text
    )
    return f"<dl>{items}</dl>" if items else ""


def _text(text: str) -> str:
    return f"<bdi>{escape(text)}</bdi>"
