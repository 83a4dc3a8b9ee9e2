"""An Excel workbook of one sheet, streamed. Every text is a string cell, never a formula.

The few parts are written directly, which is much quicker than going through openpyxl.
"""

from __future__ import annotations

import re
import zipfile
from itertools import chain
from typing import IO

from topsift.formats.formulas import defuse
from topsift.formats.writers import Screened, table

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def _relationships(*targets: tuple[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels"'
    ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": _relationships(("officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": _relationships(
        ("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")
    ),
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">'
    "<bookViews><workbookView/></bookViews>"
    '<sheets><sheet name="Records" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/styles.xml": f'<styleSheet {_MAIN}><fonts count="1"><font><sz val="11"/>'
    '<name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/>'
    '</fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="1"><xf xfId="0"/></cellXfs><cellStyles count="1">'
    '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}
# The header stays in view; title and abstract are wide enough to read.
_SHEET = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '</sheetView></sheetViews><sheetFormatPr defaultColWidth="16" defaultRowHeight="15"/>'
    '<cols><col min="3" max="4" width="70" customWidth="1"/></cols><sheetData>'
)
# What XML cannot hold is spelled _x000B_, and so is the start of any text that looks like that.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write(file: IO[bytes], entries: Screened) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in _PARTS.items():
            archive.writestr(name, _HEAD + part)
        with (
            table.laid_out(entries) as (count, rows),
            archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
        ):
            header, size = next(rows), 0
            letters = [_letters(index) for index in range(len(header))]
            extent = f'<dimension ref="A1:{letters[-1]}{count}"/>'
            sheet.write(f"{_HEAD}<worksheet {_MAIN}>{extent}{_SHEET}".encode())
            for number, row in enumerate(chain([header], rows), 1):
                cells = "".join(
                    _cell(f"{column}{number}", value)
                    for column, value in zip(letters, row, strict=True)
                    if value is not None and value != ""
                )
                xml = f'<row r="{number}">{cells}</row>'.encode()
                # Past this, a zip file needs an extension that Excel does not always accept.
                if (size := size + len(xml)) > zipfile.ZIP64_LIMIT - 2**20:
                    raise OSError("too much text for one workbook; export it as CSV")
                sheet.write(xml)
            sheet.write(b"</sheetData></worksheet>")


def _letters(index: int) -> str:
    higher, last = divmod(index, 26)
    return (_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def _cell(place: str, value: str | float) -> str:
    if not isinstance(value, str):
        return f'<c r="{place}"><v>{value}</v></c>'
    # Defused too, since the sheet may be saved as CSV, and editing a cell evaluates it afresh.
    text = defuse(value).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if "_" in text or not text.isprintable():
        text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
