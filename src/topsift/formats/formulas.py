"""Keeping text from becoming a formula when a spreadsheet opens it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import IO

# Leading apostrophes count too, so that removing one always gives the text back.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if not text[:1].isalnum() and _FORMULA.match(text) else text


def restore(text: str) -> str:
    """Undo `defuse`."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


class SafeCsvWriter:
    """Writes CSV in which text stays text and numbers stay numbers.

    All text is quoted, so a spreadsheet that expects another separator cannot split it either.
    """

    def __init__(self, file: IO[str], delimiter: str = ",") -> None:
        self._file, self._delimiter = file, delimiter

    def writerow(self, cells: Iterable[object]) -> None:
        self._file.write(self._delimiter.join(map(_cell, cells)) + "\r\n")

    def writerows(self, rows: Iterable[Iterable[object]]) -> None:
        for cells in rows:
            self.writerow(cells)


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    if not value or (len(value) < 40 and value.isidentifier()):
        return value
    return '"' + defuse(value).replace("\0", "").replace('"', '""') + '"'
