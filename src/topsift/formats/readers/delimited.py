"""CSV and its relatives, whatever the separator."""

from __future__ import annotations

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from topsift.formats import limits
from topsift.formats.dialect import Parsed
from topsift.formats.readers import table
from topsift.formats.source import Source

_MOST_LINES_REPAIRED = 30


class Header(NamedTuple):
    score: table.Score
    agreeing: float  # the share of rows with as many cells as it has
    delimiter: str
    line: int


def find_header(head: str, chosen: Mapping[str, str]) -> Header:
    """The likeliest header, under any separator."""
    csv.field_size_limit(limits.MAX_FIELD)
    candidates = []
    # In a table of one column, commas are part of the titles: on a tie, the tab wins.
    for delimiter in "\t,;|":
        if delimiter == "\t" or delimiter in head:
            rows = list(islice(_lenient_rows(head, delimiter), table.HEADER_WITHIN)) or [(1, [])]
            line, cells = rows[table.find_header(rows, chosen)]
            agreeing = sum(len(row) == len(cells) for _, row in rows) / len(rows)
            candidates.append(Header(table.header_score(cells, chosen), agreeing, delimiter, line))
    return max(candidates, key=lambda header: (header.score, header.agreeing))


def _lenient_rows(head: str, delimiter: str) -> Iterator[table.Row]:
    """Rows, where a line with a stray quote stands by itself and so cannot hide the header."""
    lines = list(io.StringIO(head))
    position = 0
    while position < len(lines):
        reader = _reader(lines[position : position + _MOST_LINES_REPAIRED], delimiter)
        try:
            cells, count = next(reader), reader.line_num
        except csv.Error:
            cells, count = next(_reader(lines[position : position + 1], delimiter, False)), 1
        if any(map(str.strip, cells)):
            yield position + 1, cells
        position += count


def _reader(lines: Iterable[str], delimiter: str, strict: bool = True) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def parse(source: Source, header: Header, chosen: Mapping[str, str]) -> Parsed:
    delimiter, header_line = header.delimiter, header.line
    if source.line_count > limits.MAX_RECORDS:
        filled = (1 for _, cells in _rows(source, delimiter, header_line, False) if any(cells))
        if next(islice(filled, limits.MAX_RECORDS + table.HEADER_WITHIN, None), 0):
            raise source.error(limits.TOO_MANY_RECORDS)
    rows = _rows(source, delimiter, header_line, True)
    single = delimiter not in source.head
    return table.parse(source, "TSV" if delimiter == "\t" and not single else "CSV", rows, chosen)


def _rows(source: Source, delimiter: str, header_line: int, report: bool) -> Iterator[table.Row]:
    lines = source.lines()
    again: deque[str] = deque()  # lines that a failed row took from the rows after it
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, ""):
            size = size + len(line) if taken else len(line)
            if size > limits.MAX_RECORD:
                raise source.error(limits.RECORD_TOO_LONG, number)
            taken.append(line)
            yield line

    yield from _lenient_rows("".join(islice(lines, header_line - 1)), delimiter)
    number, width = header_line, 0
    while True:
        too_long = False
        try:
            for cells in _reader(feed(), delimiter):
                if len(taken) > 1 and _swallows_rows(taken, cells, delimiter, width):
                    break
                width = width or len(cells)
                yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error as error:
            too_long = "field limit" in str(error)
        again.extendleft(reversed(taken))
        taken.clear()
        repaired = None
        for line in islice(feed(), _MOST_LINES_REPAIRED):
            if len(taken) > 1 and _repair(line, delimiter, width):
                break  # a whole row, which must not vanish into the one before
            if repaired := _repair("".join(taken), delimiter, width):
                break
        if max(map(len, repaired)) > limits.MAX_FIELD if repaired else too_long:
            raise source.error(f"{limits.FIELD_TOO_LONG}, or a quotation mark is open", number)
        if not repaired:
            cause = "a quotation mark is not closed or not doubled, so the columns are uncertain"
            raise source.error(cause, number)
        if report and delimiter != "\t":
            source.report(number, "quotation marks inside a cell are not doubled; read as text")
        width = width or len(repaired)
        yield number, repaired
        number += len(taken)
        taken.clear()


def _swallows_rows(lines: list[str], cells: list[str], delimiter: str, width: int) -> bool:
    """Whether a row spans lines only because a quote that is mere text was taken to open a cell."""
    if width < 2:
        return False
    if delimiter == "\t" and all(line.count("\t") >= width - 1 for line in lines):
        return True
    misfit = not width // 2 < len(cells) <= width + 1
    return misfit and _repair(lines[0], delimiter, width) is not None


def _repair(text: str, delimiter: str, width: int) -> list[str] | None:
    """Read a row's stray quotes as text, provided that this gives just the header's columns."""
    text = text.rstrip("\n")
    if delimiter == "\t" and "\n" not in text:  # Web of Science never quotes
        cells = text.split("\t")
        if not width or width <= len(cells) <= width + 1:
            return cells
    closing = re.compile(f'" *(?:{re.escape(delimiter)}|\\Z)')
    cells, position = [], 0
    while position <= len(text) and len(cells) <= (width or limits.MAX_COLUMNS):
        if text.startswith('"', position):
            end = closing.search(text, position + 1)
            if end is None:
                return None
            cells.append(text[position + 1 : end.start()].replace('""', '"'))
            position = end.end() + (not end[0].endswith(delimiter))
        else:
            stop = text.find(delimiter, position)
            stop = len(text) if stop < 0 else stop
            cells.append(text[position:stop])
            position = stop + 1
    return cells if position > len(text) and len(cells) == (width or len(cells)) else None
