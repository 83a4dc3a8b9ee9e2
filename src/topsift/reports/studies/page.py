"""A study's tables and figures, as one HTML page."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any

from topsift import __version__
from topsift.reports import figures
from topsift.reports.studies.parts import Figure, Part, Table, Text, rounded


def page(title: str, source: str, parts: Sequence[Part]) -> str:
    style = files(__package__).joinpath("study.css").read_text(encoding="utf-8")
    links = "".join(
        f'<li><a href="#part-{at}">{escape(part.title)}</a></li>' for at, part in enumerate(parts)
    )
    sections = "\n".join(
        f'<section id="part-{at}"><h2>{escape(part.title)}</h2>{_body(part)}</section>'
        for at, part in enumerate(parts)
    )
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(title)}</title><style>{style}</style></head>
<body><main><h1>{escape(title)}</h1>
<nav aria-label="Contents"><ul>{links}</ul></nav>
{sections}
<details><summary>The study file, run by Topsift {__version__}</summary>
<pre>{escape(source)}</pre></details></main></body></html>
"""


def _body(part: Part) -> str:
    if isinstance(part, Text):
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in part.paragraphs)
    name = escape(part.name)
    note = f'<p class="note">{escape(part.note)} <a href="{name}.csv">{name}.csv</a></p>'
    if isinstance(part, Figure):
        return note + figures.to_svg(part.figure, part.title, part.name)
    return f'{note}<div class="scroll" tabindex="0">{_table(part)}</div>'


def _table(table: Table) -> str:
    kinds = [
        "text" if any(isinstance(row[column], str) for row in table.rows) else "number"
        for column in range(len(table.header))
    ]
    head = "".join(
        f'<th scope="col" class="{kind}">{escape(name)}</th>'
        for kind, name in zip(kinds, table.header, strict=True)
    )
    lines = []
    for at, row in enumerate(table.rows):
        cells = []
        for column, value in enumerate(row):
            text = _shown(value, table.digits) + ("†" if (at, column) in table.coarse else "")
            if table.published and (paper := table.published[at][column]) is not None:
                text += f' <span class="paper">({_shown(paper, table.digits)})</span>'
            cells.append(f'<td class="{kinds[column]}">{text}</td>')
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(lines)}</tbody></table>"


def _shown(value: Any, digits: int) -> str:
    value = rounded(value, digits)
    return f"{value:.{digits}f}" if isinstance(value, float) else escape(str(value))
