"""EndNote's XML, which Zotero and Mendeley also write, read into the tags of its RIS export."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from topsift.formats.dialect import Parsed
from topsift.formats.readers import markup, ris
from topsift.formats.reading import Fields
from topsift.formats.source import Source

_TAGS = {
    "title": "TI", "secondary-title": "T2", "tertiary-title": "T3", "alt-title": "J2",
    "short-title": "ST", "translated-title": "TT", "full-title": "JO", "abbr-1": "JA",
    "authors": "AU", "secondary-authors": "A2", "tertiary-authors": "A3",
    "subsidiary-authors": "A4", "translated-authors": "TA", "auth-address": "AD",
    "abstract": "AB", "keywords": "KW", "year": "PY", "pub-dates": "DA", "pages": "SP",
    "volume": "VL", "number": "IS", "issue": "IS", "edition": "ET", "publisher": "PB",
    "pub-location": "CY", "isbn": "SN", "accession-num": "AN", "electronic-resource-num": "DO",
    "notes": "N1", "research-notes": "RN", "work-type": "M3", "language": "LA", "label": "LB",
    "related-urls": "UR", "web-urls": "UR", "pdf-urls": "L1", "call-num": "CN",
    "remote-database-name": "DB", "remote-database-provider": "DP", "rec-number": "ID",
    **{f"custom{number}": f"C{number}" for number in range(1, 9)},
}  # fmt: skip
_GROUPS = frozenset({"contributors", "titles", "periodical", "dates", "urls"})
_LISTS = frozenset({"AU", "A2", "A3", "A4", "TA", "KW", "DA", "UR", "L1"})
# These describe the library that the record came from, not the publication.
_SKIPPED = frozenset({"database", "source-app", "foreign-keys", "alt-periodical"})


def parse(source: Source) -> Parsed:
    entries = (
        source.checked(line, _fields(record))
        for line, record in markup.records(source, ("record",))
    )
    return Parsed("EndNote XML", ris.with_notes(entries), ris.DIALECT)


def _fields(record: Element) -> Fields:
    fields: Fields = {}
    for child in record:
        for element in child if child.tag in _GROUPS else (child,):
            tag = _TAGS.get(element.tag, element.tag)
            if tag in _SKIPPED or tag == "ref-type":
                continue
            for item in element if tag in _LISTS and len(element) else (element,):
                if text := markup.text_of(item).replace("\r", "\n").strip():
                    fields.setdefault(tag, []).append(text)
    if "IS" in fields:
        fields["IS"] = list(dict.fromkeys(fields["IS"]))
    kind = record.find("ref-type")
    if kind is not None and kind.get("name", "Generic") != "Generic":
        fields["PT"] = [kind.attrib["name"]]
    return fields
