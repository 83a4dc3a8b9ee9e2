"""Write records and their screening in the format that a file name asks for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from topsift.errors import FileError, StrPath
from topsift.formats.output import atomic_write, check_target
from topsift.formats.writers import Screened, bibtex, json_lines, ris, table, workbook
from topsift.records import Record, Screening

_WRITERS: dict[str, Callable[[IO[Any], Screened], None]] = {
    ".ris": ris.write,
    ".csv": table.write_delimited,
    ".tsv": partial(table.write_delimited, delimiter="\t"),
    ".xlsx": workbook.write,
    ".bib": bibtex.write,
    ".jsonl": json_lines.write,
}
EXPORT_SUFFIXES = tuple(_WRITERS)


def check_export(path: StrPath, protected: Iterable[StrPath] = ()) -> None:
    """Raise FileError now if `write` would refuse this path."""
    check_target(path, protected)
    if Path(path).suffix.lower() not in EXPORT_SUFFIXES:
        raise FileError(path, f"the name must end in one of {', '.join(EXPORT_SUFFIXES)}")


def write(
    path: StrPath,
    entries: Screened,
    *,
    protected: Iterable[StrPath] = (),
) -> int:
    """Write the entries, all or nothing, and count them. No file in `protected` is replaced."""
    check_export(path, protected)
    suffix = Path(path).suffix.lower()
    count = 0

    def counted() -> Iterator[tuple[Record, Screening]]:
        nonlocal count
        for entry in entries:
            count += 1
            yield entry

    with atomic_write(path, binary=suffix == ".xlsx") as file:
        _WRITERS[suffix](file, counted())
    return count
