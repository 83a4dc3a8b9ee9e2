"""Rows of cells, from delimited text or a workbook: find the header and name the cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from topsift.formats import limits, native, values
from topsift.formats.dialect import LIST_FIELDS, MAPPABLE, Parsed
from topsift.formats.formulas import restore
from topsift.formats.readers import columns
from topsift.formats.reading import Entries, Fields, NoTitleColumnError
from topsift.formats.source import Source

Row = tuple[int, list[str]]
# Embase prints the whole search strategy above the header.
HEADER_WITHIN = 200
# Rows of Embase's field-per-row layout that the first records may lack.
_RARE = ["ABSTRACT", "AUTHOR KEYWORDS", "DOI", "MEDLINE PMID", "VOLUME", "ISSUE", "FIRST PAGE"]


class Score(NamedTuple):
    """How much a row looks like the header. The best has a title and most other known names."""

    has_title: bool = False
    known: int = 0
    filled: int = 0


def header_score(cells: Sequence[str], chosen: Mapping[str, str]) -> Score:
    cells = cells[: limits.MAX_COLUMNS]
    roles = columns.roles(cells)
    if chosen:
        keys = set(map(columns.key, cells))
        roles |= {role for role, name in chosen.items() if columns.key(name) in keys}
    filled = sum(1 for cell in cells if cell.strip())
    if "title" in roles and (filled < 3 or len(roles) > 1):
        return Score(True, len(roles), filled)
    return Score(False, len(roles), min(filled, 2))


def parse(source: Source, format: str, rows: Iterable[Row], chosen: Mapping[str, str]) -> Parsed:
    rows = (row for row in rows if any(map(str.strip, row[1])))
    top = list(islice(rows, HEADER_WITHIN))
    if not top:
        raise source.error("the file is empty")
    if _has_a_field_per_row(top):
        entries = _field_rows(source, chain(top, rows))
        return Parsed(format, entries, columns.dialect([cells[0] for _, cells in top] + _RARE))
    position = find_header(top, chosen)
    line, cells = top[position]
    if len(cells) > limits.MAX_COLUMNS:
        raise source.error(limits.TOO_MANY_COLUMNS, line)
    own = columns.key(native.DECISION) in map(columns.key, cells)
    header = [_name(cell, index, own) for index, cell in enumerate(cells)]
    dialect = columns.dialect(header)
    shown = list(dict.fromkeys(header))
    if not dialect.names["title"] and "title" not in chosen:
        raise NoTitleColumnError(source.name, shown, line)
    for above, row in top[:position]:
        if sum(map(bool, row)) > max(2, len(cells) // 2):
            source.report(above, "this row stands above the header and was not read")
    entries = _entries(source, chain(top[position + 1 :], rows), cells, header, own)
    if own and "title" in header and not chosen:
        entries = ((line, _own_fields(fields)) for line, fields in entries)
    return Parsed(format, entries, dialect, shown)


def find_header(rows: Sequence[Row], chosen: Mapping[str, str]) -> int:
    best, position = Score(), 0
    for index, (_, cells) in enumerate(rows):
        score = header_score(cells, chosen)
        if score > best:
            best, position = score, index
        if best.has_title and best.known > 2:
            break
    return position


def _has_a_field_per_row(top: Sequence[Row]) -> bool:
    """Embase's other layout: "TITLE","..." and under it "AUTHOR NAMES","...","..."."""
    return {"TITLE", "AUTHOR NAMES"} <= {cells[0] for _, cells in top}


def _field_rows(source: Source, rows: Iterable[Row]) -> Entries:
    start, size = 0, 0
    fields: Fields = {}
    for line, (name, *cells) in rows:
        if name == "TITLE":
            if start:
                yield start, fields
            start, size, fields = line, 0, {}
        fields.setdefault(name, []).append("\n".join(cells) + "\n")
        if (size := size + len(name) + len(fields[name][-1])) > limits.MAX_RECORD:
            raise source.error(limits.RECORD_TOO_LONG, start)
    yield start, fields


def _name(cell: str, index: int, own: bool) -> str:
    name = values.tidy(restore(cell) if own else _plain(cell))
    lower = re.sub("[ -]", "_", name.lower(), count=3) if "(" not in name else name.lower()
    if lower.startswith(("topsift_", "asreview_")) or (own and lower in MAPPABLE):
        return lower
    return name or f"Column {index + 1}"


def _plain(cell: str) -> str:
    """EBSCO writes ="0123" to stop a spreadsheet from reading a number."""
    return cell[2:-1] if cell[:2] == '="' and cell[-1] == '"' else cell


def _entries(
    source: Source, rows: Iterable[Row], header_cells: list[str], header: list[str], own: bool
) -> Iterator[tuple[int, Fields]]:
    width, unwrap = len(header), restore if own else _plain
    for line, cells in rows:
        if cells == header_cells:  # exports joined end to end
            continue
        names = header
        if len(cells) > width and any(map(str.strip, cells[width:])):
            if len(cells) > limits.MAX_COLUMNS:
                raise source.error(limits.TOO_MANY_COLUMNS, line)
            cause = f"the row has {len(cells)} cells but the header has {width}"
            source.report(line, f"{cause}; some may be in the wrong column")
            names = header + [f"Column {index + 1}" for index in range(width, len(cells))]
        fields: Fields = {}
        for name, cell in zip(names, cells, strict=False):
            if cell:
                text = unwrap(cell) if cell[0] in "='" else cell
                if name in fields:
                    fields[name].append(text)
                else:
                    fields[name] = [text]
        yield line, fields


def _own_fields(cells: Fields) -> Fields:
    """Undo what the table writer does to fit a record into cells."""
    texts: dict[str, str] = {}
    for name, parts in cells.items():
        if name[-1] == ")" and (continued := native.CONTINUED.fullmatch(name)):
            name = continued[1]
        texts[name] = texts.get(name, "") + "\n\n".join(parts)
    fields: Fields = {native.VERBATIM: [], native.DECISION: []}
    for name, text in texts.items():
        if name in LIST_FIELDS:
            fields[name] = native.split(text)
        elif name in MAPPABLE or name.startswith(("topsift_", "asreview_")):
            fields[name] = [text]
        else:
            fields[name] = text.split("\n\n")
    return fields
