"""The tagged formats other than RIS: each is a layout and a dialect."""

from __future__ import annotations

import re
from dataclasses import dataclass

from topsift.formats import authors, values
from topsift.formats.dialect import Dialect, Parsed, names_of
from topsift.formats.readers.tagged import Layout, entries
from topsift.formats.reading import Fields
from topsift.formats.source import Source


@dataclass(frozen=True)
class Tagged:
    format: str
    # The starts of lines that show the format, all of which must be near the start of the file.
    signs: tuple[str, ...]
    layout: Layout
    dialect: Dialect

    def position(self, head: str) -> int | None:
        """Where the first sign of this format stands, if the text has them all."""
        starts = []
        for sign in self.signs:
            # A search for the newline is much quicker than trying "^" at every character.
            if not (found := re.search(f"\n{sign}", f"\n{head}", re.MULTILINE)):
                return None
            starts.append(found.start())
        return min(starts)

    def parse(self, source: Source) -> Parsed:
        return Parsed(self.format, entries(source, self.layout), self.dialect)


def _adjust_medline(fields: Fields) -> None:
    identifiers = (*fields.get("LID", ()), *fields.get("AID", ()))
    if dois := [text for text in identifiers if text.endswith("[doi]")]:
        fields["doi"] = dois[:1]
    if "FAU" in fields:
        fields.pop("AU", None)


MEDLINE = Tagged(
    "MEDLINE",
    (r"(?:PMID ?- ?\d|OWN - )",),
    Layout(
        # Tags are padded to four characters. Text pasted from a web page loses the padding.
        re.compile(r"([A-Z][A-Z0-9]{1,3})[ \xa0]{0,2}[-–](?:\s|$|(?<=PMID-))"),
        starts=frozenset({"PMID", "OWN"}),
        once=frozenset({"TI", "DP"}),
        wraps=True,
    ),
    Dialect(
        names_of(
            title="TI BTI TT",
            abstract="AB OAB",
            authors="FAU AU CN FED ED",
            keywords="MH OT",
            year="DP DEP",
            doi="doi",
            links="LID AID",
            journal="JT TA BTI",
            volume="VI",
            issue="IP",
            pages="PG",
            pmid="PMID",
            language="LA",
            publication_types="PT",
        ),
        prefix="MEDLINE ",
        adjust=_adjust_medline,
    ),
)

WEB_OF_SCIENCE_NAMES = names_of(
    title="TI",
    abstract="AB",
    authors="AF AU CA GP BF BA BE",
    keywords="DE ID MH",
    year="PY EA PD",
    doi="DI D2",
    journal="SO",
    volume="VL",
    issue="IS",
    pages="BP",
    last_page="EP",
    pmid="PM",
    language="LA",
    publication_types="DT",
)
WEB_OF_SCIENCE = Tagged(
    "Web of Science",
    (r"(?:PT [A-Z]\s*$|FN (?:Clarivate|Thomson|ISI))", r"(?:AU|TI|AF) [^ -]"),
    Layout(
        re.compile(r"(?!EF|FN|VR)(?:null)?([A-Z][A-Z0-9])(?:\s|$)"),
        starts=frozenset({"PT"}),
        last="ER",
        wraps=True,
        lists=frozenset({"AF", "AU", "CA", "GP", "BF", "BA", "BE", "CR", "C1", "MH"}),
    ),
    Dialect(WEB_OF_SCIENCE_NAMES, prefix="WoS "),
)

ENDNOTE = Tagged(
    "EndNote tagged",
    (r"%[0A-Z] \S", r"%T \S", r"%[0ADJBUX] \S"),
    Layout(
        re.compile(r"(%[^\sa-z])(?:\s|$)"),
        starts=frozenset({"%0", "%T"}),
        once=frozenset({"%D", "%X", "%V"}),
    ),
    Dialect(
        names_of(
            title="%T %Q %!",
            abstract="%X",
            authors="%A %E",
            keywords="%K",
            year="%D %8",
            doi="%R",
            links="%U %1 %M",
            journal="%J %B",
            volume="%V",
            issue="%N",
            pages="%P",
            url="%U",
            language="%G",
            publication_types="%0 %9",
        ),
        split_terms={"%K": values.loose_terms},
    ),
)

REFWORKS = Tagged(
    "RefWorks tagged",
    (r"RT [A-Z]\w", r"T1 [^ -]"),
    Layout(
        re.compile(r"([A-Z][A-Z0-9]|PMID|PMCID)(?:\s|$)"),
        starts=frozenset({"RT"}),
        once=frozenset({"T1", "YR"}),
    ),
    Dialect(
        names_of(
            title="T1 OT",
            abstract="AB",
            authors="A1 A2",
            keywords="K1",
            year="YR FD",
            doi="DO",
            links="LK UL",
            journal="JF JO T2",
            volume="VO",
            issue="IS",
            pages="SP",
            last_page="OP",
            pmid="PMID",
            url="LK UL",
            language="LA",
            publication_types="RT",
        ),
        split_terms={"K1": values.loose_terms},
        prefix="RefWorks ",
    ),
)

COCHRANE = Tagged(
    "Cochrane Library text",
    (r"Record #\d+ of \d+", r"ID: ", r"TI: "),
    Layout(re.compile(r"([A-Z]{2,3}):(?:\s|$)"), starts=frozenset({"ID"}), once=frozenset({"TI"})),
    Dialect(
        names_of(
            title="TI",
            abstract="AB",
            authors="AU",
            keywords="KY",
            year="YR",
            doi="DOI",
            journal="SO",
            volume="VL",
            issue="NO",
            pages="PG",
            pmid="PM",
            url="US",
            publication_types="PT",
        ),
        split_authors=authors.in_one_cell,
        prefix="Cochrane ",
    ),
)


def _adjust_ovid(fields: Fields) -> None:
    if "medline" in " ".join(fields.get("DB", ())).lower() and "UI" in fields:
        fields.setdefault("PM", fields["UI"][:1])
    if "SO" in fields:  # "Journal. 12(3):45-67, 2020 Mar."
        citation = fields["SO"][0]
        if parts := _OVID_SOURCE.match(citation):
            fields.update({name: [text] for name, text in parts.groupdict("").items()})
        fields.setdefault("YR", _OVID_YEAR.findall(citation)[-1:])


_OVID_SOURCE = re.compile(
    r"(?P<journal>.{1,300}?)\. (?P<volume>\d+)(?:\((?P<issue>[^)]*)\))?:(?P<pages>[\w-]+)"
)
_OVID_YEAR = re.compile(r"(?<=[ (])(?:19|20)\d\d\b(?![-:(])")
OVID = Tagged(
    "Ovid text",
    (r"<\d+[.>]", r" ?(?:UI|AN)  - ", r" ?TI  - "),
    Layout(
        re.compile(r" ?([A-Z][A-Z0-9])\s\s[-–]\s"),
        starts=frozenset({"VN", "UI"}),
        once=frozenset({"TI", "AN"}),
        wraps=True,
    ),
    Dialect(
        names_of(
            title="TI OT",
            abstract="AB",
            authors="FA AU",
            keywords="MH KW ID",
            year="YR DP",
            doi="DO DI",
            journal="JN journal SO",
            volume="VO volume",
            issue="IP issue",
            pages="PG pages",
            pmid="PM",
            language="LG",
            publication_types="PT",
        ),
        prefix="Ovid ",
        adjust=_adjust_ovid,
    ),
)

FORMATS = (MEDLINE, WEB_OF_SCIENCE, ENDNOTE, REFWORKS, COCHRANE, OVID)
