"""RIS, in the dialects of databases and reference managers."""

from __future__ import annotations

import re

from topsift.formats import decisions, native, ris, values
from topsift.formats.dialect import LIST_FIELDS, Dialect, Parsed, names_of
from topsift.formats.readers import tagged
from topsift.formats.reading import Entries, Fields
from topsift.formats.source import Source

_KNOWN = "|".join(
    sorted({*ris.TAGS.values(), *ris.OTHER_TAGS, "TY", "T1", "A1", "N2", "EP", "DOI"})
)
# Wrapped text can look like a loosely spaced tag ("CI - 0.2", "ER - negative", "AD-related"),
# so only known tags may be spaced loosely, and ER only on a line of its own.
_TAG = (
    rf"([A-Z][A-Z0-9](?=  -)|(?:{_KNOWN})(?=[^\S\n]{{0,4}}[-–]\s)|ER(?=\s*+[-–]?\s*+$))"
    r"[^\S\n]{0,4}[-–]?"
)
START = re.compile(r"^([ \t]{0,16})TY[^\S\n]{0,4}[-–][^\S\n][\w /-]{0,40}$", re.MULTILINE)
_PUBMED = re.compile(r"medline|pubmed|\bnlm\b", re.IGNORECASE)
_NAMED_PMID = re.compile(r"\b(?:PMID|PUBMED):? ?(\d{1,9})\b")
_TYPES = {
    "CONF": "Conference paper", "CPAPER": "Conference paper", "CHAP": "Book chapter",
    "BOOK": "Book", "THES": "Thesis", "RPRT": "Report",
}  # fmt: skip


def _adjust(fields: Fields) -> None:
    kind = fields["TY"][0] if "TY" in fields else "JOUR"
    if kind == "JOUR":
        fields.pop("TY", None)
    if "M3" in fields and values.linked_doi(fields["M3"][0]):  # older exports from publishers
        fields.setdefault("DO", []).extend(fields.pop("M3"))
    if kind in _TYPES and "M3" not in fields and "PT" not in fields:
        fields["M3"] = [_TYPES[kind]]
    if len(keywords := fields.get("KW", [])) == 1 and keywords[0].count(",") > 2:
        fields["KW"] = values.terms(keywords[0], commas=True)
    if "PM" not in fields and (pmid := _find_pmid(fields)):
        fields["PM"] = [pmid]


def _find_pmid(fields: Fields) -> str:
    """Each source has its own place for it, where others put numbers of their own."""
    origin = " ".join([*fields.get("DB", ()), *fields.get("DP", ())]).lower()
    if "scopus" in origin:
        places: tuple[str, ...] = ("C2",)
    elif "embase" in origin:
        places = ("C5",)
    else:
        places = ("AN", "ID") if "ovid medline" in origin else ("AN",)
        places = places if _PUBMED.search(origin) and "pubmed central" not in origin else ()
    for tag in places:
        if fields.get(tag) and (pmid := values.pmid(fields[tag][0])):
            return pmid
    for tag in ("C3", "AN", "U2", "N1"):
        for text in fields.get(tag, ()):
            if len(text) < 60 and (named := _NAMED_PMID.search(text)):
                return named[1]
    return ""


DIALECT = Dialect(
    names_of(
        title="TI T1 TT CT ST BT OP",
        abstract="AB N2",
        authors="AU A1",
        keywords="KW K1 MH DE",
        year="PY Y1 YR DA",
        doi="DO DOI DI",
        links="L3 UR L2 L1 LK M1 N1 ID AN",
        journal="JF T2 JO JA J2 J1 BT",
        volume="VL VO",
        issue="IS CP",
        pages="SP",
        last_page="EP",
        pmid="PM",
        url="UR L2 LK",
        language="LA",
        publication_types="M3 PT",
    ),
    adjust=_adjust,
)


def parse(source: Source) -> Parsed:
    start = START.search(source.head)
    indent = f"(?:{start[1]})?" if start and start[1] else ""
    tag = re.compile(indent + _TAG)
    layout = tagged.Layout(tag, starts=frozenset({"TY"}), last="ER")
    return Parsed("RIS", with_notes(tagged.entries(source, layout)), DIALECT)


def with_notes(entries: Entries) -> Entries:
    for line, fields in entries:
        if "N1" in fields:
            # A tool that has joined or wrapped Topsift's notes will have moved other tags too.
            intact = any(
                note.startswith(native.DECISION) and "\n" not in note for note in fields["N1"]
            )
            decisions.lift_notes(fields, "N1")
            if intact and "T1" not in fields:
                _use_own_names(fields)
        yield line, fields


def _use_own_names(fields: Fields) -> None:
    fields[native.VERBATIM] = []
    if fields.get("TY") == [ris.reference_type(fields.get("M3", []))]:
        del fields["TY"]
    if "SP" in fields and "EP" in fields:
        fields["SP"][0] += "-" + fields["EP"].pop(0)
    for name, tag in ris.TAGS.items():
        if tag in fields and (tag != "AN" or fields[tag][0].isdigit()):
            whole = name in LIST_FIELDS or name == "abstract"
            fields[name] = fields.pop(tag) if whole else [fields[tag].pop(0)]
