"""A study's tables and figures, as CSV files and one HTML report."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topsift import __version__
from topsift.formats.output import SafeCsvWriter, atomic_write
from topsift.reports import figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Drawing

Rows = Sequence[Sequence[Any]]
# Lists what the last run wrote, so that no table from other settings is left among the new ones.
_MANIFEST = "files.json"


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    header: Sequence[str]
    rows: Rows
    note: str = ""
    digits: int = 2
    # A paper's values, in the shape of `rows`; None where it has none.
    published: Rows | None = None
    # The (row, column) of each cell that comes from coarser batches than the protocol's.
    coarse: frozenset[tuple[int, int]] = field(default_factory=frozenset)


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    figure: Drawing
    header: Sequence[str]
    rows: Rows
    note: str = ""


@dataclass(frozen=True)
class Text:
    title: str
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Finding:
    claim: str
    # None if these results cannot tell.
    reproduced: bool | None
    evidence: str


Part = Table | Figure | Text


def findings_table(findings: Sequence[Finding]) -> Table:
    rows = [
        [
            f.claim,
            "not tested" if f.reproduced is None else "yes" if f.reproduced else "no",
            f.evidence,
        ]
        for f in findings
    ]
    return Table("findings", "The paper's findings", ["finding", "reproduced", "evidence"], rows)


def write_study(out: Path, title: str, source: str, parts: Sequence[Part]) -> Path:
    """Write every file, and return the report's path. `source` is the study file's text."""
    written = []
    for part in parts:
        if isinstance(part, Text):
            continue
        written.append(f"{part.name}.csv")
        with atomic_write(out / written[-1], encoding="utf-8-sig") as file:
            SafeCsvWriter(file).writerows(_csv_rows(part))
        if isinstance(part, Figure):
            written.append(f"{part.name}.svg")
            with atomic_write(out / written[-1], binary=True) as file:
                file.write(figures.to_image(part.figure, "svg", part.title))
    with atomic_write(out / "report.html") as file:
        file.write(_page(title, source, parts))
    _drop_stale(out, written)
    return out / "report.html"


def _drop_stale(out: Path, written: list[str]) -> None:
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        earlier = json.loads((out / _MANIFEST).read_text(encoding="utf-8"))["topsift"]
        for path in out.iterdir():
            if path.name in earlier and path.name not in written:
                path.unlink()
    with atomic_write(out / _MANIFEST) as file:
        json.dump({"topsift": written}, file)


def _csv_rows(part: Table | Figure) -> Rows:
    header, rows = list(part.header), [list(row) for row in part.rows]
    if isinstance(part, Table):
        for column, name in enumerate(part.header):
            published = [row[column] for row in part.published or []]
            if any(value is not None for value in published):
                header.append(f"{name} (paper)")
                rows = [[*row, value] for row, value in zip(rows, published, strict=True)]
        if part.coarse:
            header.append("coarser batch")
            coarse = {row for row, _ in part.coarse}
            rows = [[*row, "yes" if at in coarse else "no"] for at, row in enumerate(rows)]
    return [header, *([_rounded(value, 4) for value in row] for row in rows)]


def _rounded(value: Any, digits: int) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        # Adding 0 turns -0.0 into 0.0.
        return "" if math.isnan(value) else round(value, digits) + 0.0
    return "" if value is None else value


def _shown(value: Any, digits: int) -> str:
    value = _rounded(value, digits)
    return f"{value:.{digits}f}" if isinstance(value, float) else escape(str(value))


def _page(title: str, source: str, parts: Sequence[Part]) -> str:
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
