"""What readers hand on, and what comes of reading a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from topsift.errors import FileError, StrPath
from topsift.records import Record, Screening

# One record as its file spells it: the values under each tag or column name.
Fields = dict[str, list[str]]
# A file's records, each with the line on which it starts.
Entries = Iterator[tuple[int | None, Fields]]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something in a file that a reviewer should look at, though the rest could be read."""

    line: int | None
    cause: str

    def __str__(self) -> str:
        return self.cause if self.line is None else f"line {self.line}: {self.cause}"


@dataclass(slots=True)
class Reading:
    """Everything found in one file."""

    format: str = ""
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # Earlier work on the records, by position in `records`.
    screenings: dict[int, Screening] = field(default_factory=dict)
    # Columns that look like decisions but were not taken as such.
    decision_columns: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)


class NoTitleColumnError(FileError):
    """A table has no column known to hold titles. `columns` are the names to choose from."""

    def __init__(self, path: StrPath, columns: Iterable[str], line: int | None = None) -> None:
        self.columns = list(columns)
        cause = f"no title column among {listing(self.columns)}; say which column holds the titles"
        super().__init__(path, cause, line)
        self.args = (path, self.columns, line)


def quoted(text: str, width: int = 40) -> str:
    """A file's own text, made short and harmless enough for a one-line message."""
    shown = "".join(c if c.isprintable() else " " for c in text[:width]).strip()
    return f'"{shown}…"' if len(text) > width else f'"{shown}"'


def listing(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more
