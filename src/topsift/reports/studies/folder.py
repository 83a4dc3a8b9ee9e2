"""Writing a study's output folder: the report, and a file for each table and figure."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from topsift.formats.formulas import SafeCsvWriter
from topsift.formats.output import atomic_write
from topsift.reports import figures
from topsift.reports.studies.page import page
from topsift.reports.studies.parts import Figure, Part, Rows, Table, Text, rounded

# Lists what the last run wrote, so that no table from other settings is left among the new ones.
_MANIFEST = "files.json"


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
            figures.save(part.figure, out / written[-1], part.title)
    with atomic_write(out / "report.html") as file:
        file.write(page(title, source, parts))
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
    return [header, *([rounded(value, 4) for value in row] for row in rows)]
