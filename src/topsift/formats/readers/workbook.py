"""Excel workbooks."""

from __future__ import annotations

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

from topsift.errors import TopsiftError
from topsift.formats import limits
from topsift.formats.dialect import Parsed
from topsift.formats.readers import table
from topsift.formats.reading import quoted
from topsift.formats.source import BLOCK, Source

_EXCEL_ROWS = 2**20
_UNREAD_PARTS = re.compile("xl/(?:pivot|calcChain|media/|drawings/|embeddings/|externalLinks/)")


def parse(source: Source, archive: zipfile.ZipFile, chosen: Mapping[str, str]) -> Parsed:
    """Read the sheet that looks most like records, and name any other that does too."""
    from openpyxl import load_workbook

    with _damage_reported(source), warnings.catch_warnings(action="ignore"):
        _check_parts(source, archive)
        book = load_workbook(source.file, read_only=True, data_only=True, keep_links=False)
        sheets = book.worksheets
    scores = []
    for sheet in sheets:
        top = list(islice(_rows(source, sheet), table.HEADER_WITHIN))
        header = top[table.find_header(top, chosen)][1] if top else []
        score = table.header_score(header, chosen)
        scores.append(score._replace(filled=min(score.filled, 2)))  # on a tie, the first sheet
    if not sheets:
        raise source.error("the workbook has no sheets")
    best = max(range(len(sheets)), key=lambda index: scores[index])
    for index, sheet in enumerate(sheets):
        if index != best and scores[index].has_title:
            cause = f"only the sheet {quoted(sheets[best].title)} was read"
            source.report(None, f"{cause}; save {quoted(sheet.title)} as a file to add it too")
    return table.parse(source, "XLSX", _rows(source, sheets[best]), chosen)


def _check_parts(source: Source, archive: zipfile.ZipFile) -> None:
    """openpyxl holds a whole row, string or style sheet in memory, at many times its size."""
    for member in archive.infolist():
        if member.file_size > limits.MAX_RECORD and not _UNREAD_PARTS.match(member.filename):
            with archive.open(member) as part:
                size = 0
                while block := part.read(BLOCK):
                    size = 0 if b"row>" in block or b"si>" in block else size + len(block)
                    if size > limits.MAX_RECORD:
                        raise source.error(limits.RECORD_TOO_LONG)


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
