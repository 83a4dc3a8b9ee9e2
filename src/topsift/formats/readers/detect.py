"""Tell a file's format from its content."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from topsift.formats import limits
from topsift.formats.dialect import Parsed
from topsift.formats.readers import bibtex, citations, delimited, json_lines, ris
from topsift.formats.source import Source

_INSTEAD = "export the search as RIS, CSV or another format that Topsift reads"
_NOT_EXPORTS = {
    b"%PDF": f"this is a PDF, not a search export; {_INSTEAD}",
    b"\xd0\xcf\x11\xe0": "this is an .xls or a locked Office file; save it as .xlsx or CSV",
    b"SQLite format 3": "this is a review or another database, not a search export",
    b"{\\rtf": "this is a rich-text document; save it as plain text",
}
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_BIBTEX = re.compile(r"^[ \t]{0,16}@[A-Za-z]{2,30}[ \t]{0,9}[{(]", re.MULTILINE)
# What each record of a format has once, to count them before any is held in memory.
_MARKERS = (
    b"\nTY  - ",
    b"\nPMID- ",
    b"\nPT ",
    b"\n%T ",
    b"\n@",
    b"\n{",
    b"</record>",
    b"</PubmedArticle>",
)


def parse(source: Source, chosen: Mapping[str, str]) -> Parsed:
    for magic, cause in _NOT_EXPORTS.items():
        if source.magic.startswith(magic):
            raise source.error(cause)
    if source.magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from topsift.formats.readers import archive

        return archive.parse(source, chosen, parse_text)
    return parse_text(source, chosen)


def parse_text(source: Source, chosen: Mapping[str, str]) -> Parsed:
    head = source.head
    start = head.lstrip()
    if not start:
        raise source.error("the file is empty")
    if len(_BINARY.findall(head[:4096])) > max(4, len(head[:4096]) // 25):
        raise source.error(f"this is not a text file or a workbook; {_INSTEAD}")
    if source.line_count > limits.MAX_LINES:
        raise source.error(limits.TOO_MANY_LINES)
    for marker in _MARKERS if source.size > limits.MAX_RECORDS else ():
        if marker.decode() in head and source.count(marker) > limits.MAX_RECORDS:
            raise source.error(limits.TOO_MANY_RECORDS)
    if re.match(r"<[?!A-Za-z]", start):
        return _parse_xml(source)
    if re.match(r'\[?\s*\{\s*"', start):
        return json_lines.parse(source, chosen)

    # A cell or an abstract may quote another format, so the one that shows itself first wins.
    found: list[tuple[int, Callable[[Source], Parsed]]] = []
    if match := ris.START.search(head) or re.search(r"^ER  -", head, re.MULTILINE):
        found.append((match.start(), ris.parse))
    if match := _BIBTEX.search(head):
        found.append((match.start(), bibtex.parse))
    for tagged in citations.FORMATS:
        if (position := tagged.position(head)) is not None:
            found.append((position, tagged.parse))
    position, reader = min(found, key=lambda pair: pair[0], default=(len(head), None))
    header = delimited.find_header(head[:position], chosen)
    if reader and not (header.score.has_title and header.score.known > 1):
        return reader(source)
    tabular = header.score.filled > 1 and header.agreeing > 0.5
    if not (header.score.known or tabular):
        raise source.error(f"no records or title column found in it; {_INSTEAD}")
    return delimited.parse(source, header, chosen)


def _parse_xml(source: Source) -> Parsed:
    from topsift.formats.readers import endnote_xml, pubmed_xml

    head = source.head
    if "<PubmedArticle" in head or "<PubmedBookArticle" in head:
        return pubmed_xml.parse(source)
    if re.search(r"<records[\s/>]", head) and ("<titles" in head or "<ref-type" in head):
        return endnote_xml.parse(source)
    if "<html" in head[:1000].lower():
        raise source.error(f"this is a web page, not a search export; {_INSTEAD}")
    raise source.error(f"this XML holds no PubMed or EndNote records; {_INSTEAD}")
