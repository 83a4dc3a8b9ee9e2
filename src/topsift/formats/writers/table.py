"""Records as the rows of a table, for CSV, TSV and XLSX."""

from __future__ import annotations

import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO

from topsift.formats import native, values
from topsift.formats.dialect import MAPPABLE
from topsift.formats.formulas import SafeCsvWriter
from topsift.formats.writers import Screened
from topsift.records import Record, Screening

Cell = str | float | None

# Rank and decision, then the record, then the rest of the screening.
COLUMNS = (*native.SCREENING_NAMES[:2], *MAPPABLE, *native.SCREENING_NAMES[2:], "asreview_label")
# ASReview reads these whatever their case, and "included" in preference to its own label.
_TAKEN = {
    *MAPPABLE, "included", "record_id", "group_id", "dataset_id", "dataset_row", "duplicate_of",
}  # fmt: skip
# Half of what a spreadsheet cell holds, since a character may take two of its units.
_CELL = 16_000
_described = attrgetter(*MAPPABLE)


@contextmanager
def laid_out(entries: Screened) -> Iterator[tuple[int, Iterator[list[Cell]]]]:
    """The number of rows, and the rows, header first. They wait on disk for the last new column."""
    positions = {name: index for index, name in enumerate(COLUMNS)}
    rows = (_row(record, screening, positions) for record, screening in entries)
    with TemporaryFile() as waiting:
        count, sizes = 1, []
        while batch := list(islice(rows, 200)):
            sizes.append(waiting.write(marshal.dumps(batch)))
            count += len(batch)
        waiting.seek(0)
        stored = chain.from_iterable(marshal.loads(waiting.read(size)) for size in sizes)
        padded = (row + [None] * (len(positions) - len(row)) for row in stored)
        yield count, chain([list(positions)], padded)


def _row(record: Record, screening: Screening, positions: dict[str, int]) -> list[Cell]:
    state = native.screening_values(screening)
    described = [native.join(v) if isinstance(v, list) else v for v in _described(record)]
    label = native.ASREVIEW_LABELS.get(screening.verdict or "")
    cells: list[Cell] = [*state[:2], *described, *state[2:], label]

    def put(name: str, text: str) -> None:
        for part, start in enumerate(range(0, len(text), _CELL), 1):
            column = name if part == 1 else f"{name} (continued {part})"
            position = positions.setdefault(column, len(positions))
            cells.extend([None] * (position + 1 - len(cells)))
            cells[position] = text[start : start + _CELL]

    for name, cell in zip(COLUMNS, cells, strict=False):
        if isinstance(cell, str) and len(cell) > _CELL:
            put(name, cell)
    for name, texts in record.extra.items():
        put(_column(name), "\n\n".join(texts))
    return cells


@values.remembered
def _column(name: str) -> str:
    lower = name.lower()
    reserved = lower in _TAKEN or lower.startswith(("topsift_", "asreview_", native.ORIGINAL))
    return native.ORIGINAL + name if reserved else name


def write_delimited(file: IO[str], entries: Screened, delimiter: str = ",") -> None:
    file.write("\ufeff")  # without it, Excel does not read UTF-8
    with laid_out(entries) as (_, rows):
        SafeCsvWriter(file, delimiter).writerows(rows)
