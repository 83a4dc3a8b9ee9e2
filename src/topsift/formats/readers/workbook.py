"""Which sheet of an Excel workbook holds the records."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from itertools import islice

from topsift.formats.dialect import Parsed
from topsift.formats.readers import table
from topsift.formats.readers.xlsx import Workbook
from topsift.formats.reading import quoted
from topsift.formats.source import Source


def parse(source: Source, archive: zipfile.ZipFile, chosen: Mapping[str, str]) -> Parsed:
    """Read the sheet that looks most like records, and name any other that does too."""
    book = Workbook(source, archive)
    if not book.sheets:
        raise source.error("the workbook has no sheets")
    scores = []
    for _, sheet in book.sheets:
        top = list(islice(book.rows(sheet), table.HEADER_WITHIN))
        header = top[table.find_header(top, chosen)][1] if top else []
        score = table.header_score(header, chosen)
        scores.append(score._replace(filled=min(score.filled, 2)))  # on a tie, the first sheet
    best_name, best = book.sheets[scores.index(max(scores))]
    for (name, sheet), score in zip(book.sheets, scores, strict=True):
        if sheet is not best and score.has_title:
            cause = f"only the sheet {quoted(best_name)} was read"
            source.report(None, f"{cause}; save {quoted(name)} as a file to add it too")
    return table.parse(source, "XLSX", book.rows(best), chosen)
