"""The sheets of an Excel workbook as rows of text.

Spreadsheet libraries make an object of every cell, which takes several times as long, and have
none of the limits that `markup` keeps to.
"""

from __future__ import annotations

import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import cache
from xml.etree.ElementTree import Element

from topsift.formats import limits
from topsift.formats.readers import markup
from topsift.formats.readers.table import Row
from topsift.formats.source import Source

WORKBOOK = "xl/workbook.xml"
_BUILT_IN_DATES = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}
_NOT_DATE_CODE = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_].')
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


class Workbook:
    """`sheets` lists the name and the XML of each sheet, for `rows`."""

    def __init__(self, source: Source, archive: zipfile.ZipFile) -> None:
        self._source, self._archive = source, archive
        self._strings: list[str] = []
        self._date_styles: set[str] = set()
        self._day_zero = datetime(1899, 12, 30)
        self.sheets: list[tuple[str, Source]] = []
        with self._damage_reported():
            sheet_parts, other_parts = {}, {}
            for link in self._elements("xl/_rels/workbook.xml.rels", "Relationship"):
                kind = posixpath.basename(link.attrib["Type"])
                part = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")
                if kind == "worksheet":
                    sheet_parts[link.attrib["Id"]] = part
                else:
                    other_parts[kind] = part
            # Some programs link to these parts without writing them.
            present = set(archive.namelist())
            if (strings := other_parts.get("sharedStrings", "xl/sharedStrings.xml")) in present:
                self._strings = list(map(_rich_text, self._elements(strings, "si")))
            if (styles := other_parts.get("styles", "xl/styles.xml")) in present:
                self._read_styles(styles)
            if len(set(sheet_parts.values())) < len(sheet_parts):  # one part, unpacked many times
                raise ValueError
            for element in self._elements(WORKBOOK, "workbookPr", "sheet"):
                if element.get("date1904") in ("1", "true"):
                    self._day_zero = datetime(1904, 1, 1)
                for name, value in element.items():
                    if name.endswith("}id") and value in sheet_parts:
                        sheet = source.member(archive, sheet_parts.pop(value))
                        self.sheets.append((element.get("name", ""), sheet))

    def rows(self, sheet: Source) -> Iterator[Row]:
        """The rows that hold anything, each with its number."""
        number = 0
        with self._damage_reported():
            for _, row in markup.records(sheet, ("row",)):
                number = int(row.get("r") or number + 1)
                if cells := self._cells(row, number):
                    yield number, cells

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        column, value_tag = -1, row.tag.removesuffix("row") + "v"
        for cell in row[:]:
            place = cell.get("r")
            column = _column(place.rstrip("0123456789")) if place else column + 1
            if len(cell) and (text := self._text(cell, value_tag)):
                if column >= limits.MAX_COLUMNS:
                    raise self._source.error(limits.TOO_MANY_COLUMNS, number)
                if len(text) > limits.MAX_FIELD:
                    raise self._source.error(limits.FIELD_TOO_LONG, number)
                if column == len(cells):
                    cells.append(text)
                else:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
        return cells

    def _text(self, cell: Element, value_tag: str) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr" and (inline := cell.find(value_tag[:-1] + "is")) is not None:
            return _rich_text(inline)
        value = cell.findtext(value_tag)
        if not value:
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value in ("1", "true"))
        if kind != "n":
            return _unescape(value)
        amount = float(value)
        if cell.get("s", "0") in self._date_styles:
            with suppress(OverflowError):
                moment = self._day_zero + timedelta(seconds=round(amount * 86400))
                return str(moment).removesuffix(" 00:00:00")
        return value if value.isdigit() else str(int(amount) if amount.is_integer() else amount)

    def _read_styles(self, part: str) -> None:
        """A date is a number whose style shows it as one."""
        is_date = dict.fromkeys(map(str, _BUILT_IN_DATES), True)
        for group in self._elements(part, "numFmts", "cellXfs"):
            for index, style in enumerate(group):
                format_id = style.get("numFmtId", "0")
                if markup.name_of(style) == "numFmt":
                    code = _NOT_DATE_CODE.sub("", style.get("formatCode", "")[:255])
                    is_date[format_id] = bool(re.search("[dmyhs]", code, re.IGNORECASE))
                elif is_date.get(format_id):
                    self._date_styles.add(str(index))

    def _elements(self, part: str, *names: str) -> Iterator[Element]:
        found = markup.records(self._source.member(self._archive, part), names)
        return (element for _, element in found)

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except (markup.DamagedXmlError, LookupError, ValueError) as error:
            cause = "the workbook is damaged; open it and save it again"
            raise self._source.error(cause) from error


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters[::-1])) - 1


def _rich_text(string: Element) -> str:
    """A text, or its runs in several styles, without any guide to its pronunciation."""
    if len(string) == 1 and not len(string[0]):
        return _unescape(string[0].text or "")
    runs = (run for run in string if markup.name_of(run) in ("r", "t"))
    parts = (part for run in runs for part in run.iter() if markup.name_of(part) == "t")
    return _unescape("".join(part.text or "" for part in parts))


def _unescape(text: str) -> str:
    if "_" not in text:
        return text
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
