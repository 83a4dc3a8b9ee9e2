"""Excel workbooks."""

from __future__ import annotations

import datetime
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

from topsift.errors import TopsiftError
from topsift.formats import limits
from topsift.formats.dialect import Parsed
from topsift.formats.readers import table
from topsift.formats.reading import quoted
from topsift.formats.source import Source

_EXCEL_ROWS = 2**20


def parse(source: Source, chosen: Mapping[str, str]) -> Parsed:
    """Read the sheet that looks most like records, and name any other that does too."""
    from openpyxl import load_workbook

    with _damage_reported(source), warnings.catch_warnings(action="ignore"):
        book = load_workbook(source.file, read_only=True, data_only=True, keep_links=False)
        sheets = book.worksheets
    scores = []
    for sheet in sheets:
        top = list(islice(_rows(source, sheet), table.HEADER_WITHIN))
        header = top[table.find_header(top, chosen)][1] if top else []
        scores.append(table.header_score(header, chosen))
    if not sheets:
        raise source.error("the workbook has no sheets")
    best = max(range(len(sheets)), key=lambda index: (*scores[index][:2], scores[index][2] > 0))
    for index, sheet in enumerate(sheets):
        if index != best and scores[index][0]:
            cause = f"only the sheet {quoted(sheets[best].title)} was read"
            source.report(None, f"{cause}; save {quoted(sheet.title)} as a file to add it too")
    return table.parse(source, "XLSX", _rows(source, sheets[best]), chosen)


@contextmanager
def _damage_reported(source: Source) -> Iterator[None]:
    try:
        yield
    except (TopsiftError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its parsing runs into
        raise source.error("the workbook is damaged; open it and save it again") from error


def _rows(source: Source, sheet: Any) -> Iterator[table.Row]:
    with _damage_reported(source):
        sheet.reset_dimensions()  # some programs declare too few rows
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _EXCEL_ROWS:
                raise source.error(limits.TOO_MANY_RECORDS)
            if row.count(None) == len(row):
                continue
            cells = [_text(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            if max(map(len, cells), default=0) > limits.MAX_FIELD:
                raise source.error(limits.FIELD_TOO_LONG, number)
            yield number, cells


def _text(value: object) -> str:
    if isinstance(value, str):
        if "_x" in value:
            from openpyxl.utils.escape import unescape

            return unescape(value).encode(errors="replace").decode()
        return value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
