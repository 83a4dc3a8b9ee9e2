"""CSV and its relatives, whatever the separator."""

from __future__ import annotations

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice

from topsift.formats import limits
from topsift.formats.dialect import Parsed
from topsift.formats.readers import table
from topsift.formats.source import Source

_MOST_LINES_REPAIRED = 30


def find_header(head: str, chosen: Mapping[str, str]) -> tuple[tuple[bool, int, int], str, int]:
    """The score, separator and line of the likeliest header."""
    csv.field_size_limit(limits.MAX_FIELD)
    best = (False, -1, 0), ",", 1
    # In a table of one column, commas are part of the titles: on a tie, the tab wins.
    for delimiter in "\t,;|":
        if delimiter != "\t" and delimiter not in head:
            continue
        rows = list(islice(_lenient_rows(head, delimiter), table.HEADER_WITHIN))
        if rows:
            line, cells = rows[table.find_header(rows, chosen)]
            if (score := table.header_score(cells, chosen)) > best[0]:
                best = score, delimiter, line
    return best


def _lenient_rows(head: str, delimiter: str) -> Iterator[table.Row]:
    """Each line as a row by itself, so that a stray quote in a title line hides nothing."""
    for number, line in enumerate(io.StringIO(head), 1):
        if line.strip():
            yield number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def parse(source: Source, chosen: Mapping[str, str]) -> Parsed:
    _, delimiter, header_line = find_header(source.head, chosen)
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

    for number, line in enumerate(islice(lines, header_line - 1), 1):
        yield from ((number, cells) for _, cells in _lenient_rows(line, delimiter))
    number, width = header_line, 0
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                if len(taken) > 1 and width and not width // 2 < len(cells) <= width + 1:
                    if _repair(taken[0], delimiter, width):
                        break  # a quote that is only text has swallowed the rows after it
                width = width or len(cells)
                yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error as error:
            if "field limit" in str(error) and max(map(len, taken)) > limits.MAX_FIELD:
                raise source.error(limits.FIELD_TOO_LONG, number) from error
        again.extendleft(reversed(taken))
        taken.clear()
        text = ""
        for line in islice(feed(), _MOST_LINES_REPAIRED):
            text += line
            if repaired := _repair(text, delimiter, width):
                break
        else:
            cause = "a quotation mark is not closed or not doubled, so the columns are uncertain"
            raise source.error(f"{cause} (or a field is over {limits.MAX_FIELD:,} long)", number)
        if report and delimiter != "\t":
            source.report(number, "quotation marks inside a cell are not doubled; read as text")
        width = width or len(repaired)
        yield number, repaired
        number += len(taken)
        taken.clear()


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
