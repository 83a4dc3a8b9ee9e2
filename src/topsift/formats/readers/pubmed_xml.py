"""PubMed's XML, for articles and books, read into the tags of its MEDLINE format."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from topsift.formats.dialect import Parsed
from topsift.formats.readers import markup
from topsift.formats.readers.citations import MEDLINE
from topsift.formats.readers.markup import text_of
from topsift.formats.reading import Fields
from topsift.formats.source import Source

# Elements that mean the same wherever they stand, outside the lists of other papers.
_TAGS = {
    "ArticleTitle": "TI", "BookTitle": "BTI", "VernacularTitle": "TT", "Title": "JT",
    "ISOAbbreviation": "TA", "Volume": "VI", "Issue": "IP", "ISSN": "IS", "Isbn": "ISBN",
    "Language": "LA", "PublicationType": "PT", "Keyword": "OT", "PublisherName": "PB",
    "NameOfSubstance": "RN", "Country": "PL", "CoiStatement": "COIS", "MedlinePgn": "PG",
    "CopyrightInformation": "CI", "PublicationStatus": "PST", "NlmUniqueID": "JID",
    "AccessionNumber": "SI", "SupplMeshName": "OT", "CollectionTitle": "CTI",
}  # fmt: skip
_PARENTS = frozenset(
    """MedlineCitation Article Journal JournalIssue Pagination PublicationTypeList KeywordList
    MeshHeadingList ChemicalList Chemical MedlineJournalInfo PubmedData ArticleIdList BookDocument
    Book Publisher PubmedBookData DataBankList DataBank AccessionNumberList GrantList
    SupplMeshList""".split()  # noqa: SIM905
)


def parse(source: Source) -> Parsed:
    entries = (
        source.checked(line, _fields(article))
        for line, article in markup.records(source, ("PubmedArticle", "PubmedBookArticle"))
    )
    return Parsed("PubMed XML", entries, MEDLINE.dialect)


def _fields(article: Element) -> Fields:
    fields: Fields = {}
    for tag, text in _walk(article):
        if text:
            fields.setdefault(tag, []).append(text.replace("\n", " "))
    if "PG" not in fields and (first := article.findtext(".//Pagination/StartPage")):
        fields["PG"] = [f"{first}-{article.findtext('.//Pagination/EndPage', '')}"]
    return fields


def _walk(parent: Element) -> Iterator[tuple[str, str]]:
    for element in parent:
        name = element.tag
        if name in _TAGS:
            yield _TAGS[name], text_of(element)
        elif name in _PARENTS:
            yield from _walk(element)
        elif name == "PMID":
            yield "PMID", text_of(element)
        elif name == "MeshHeading":
            starred = "*{}".format
            yield (
                "MH",
                "/".join(
                    (starred if part.get("MajorTopicYN") == "Y" else str)(text_of(part))
                    for part in element
                ),
            )
        elif name in ("Abstract", "OtherAbstract"):
            yield "AB" if name == "Abstract" else "OAB", _abstract(element)
            yield "CI", text_of(element.find("CopyrightInformation"))
        elif name == "AuthorList":
            yield from _authors(element, "FED" if element.get("Type") == "editors" else "FAU")
        elif name in ("PubDate", "ArticleDate"):
            yield "DP" if name == "PubDate" else "DEP", " ".join(map(text_of, element))
        elif name in ("ArticleId", "ELocationID"):
            kind = element.get("IdType") or element.get("EIdType")
            yield "AID" if name == "ArticleId" else "LID", f"{text_of(element)} [{kind}]"
        elif name == "Grant":
            yield "GR", "/".join(map(text_of, element))


def _abstract(abstract: Element) -> str:
    parts = []
    for part in abstract.findall("AbstractText"):
        label = part.get("Label", "")
        heading = f"{label}: " if label and label != "UNLABELLED" else ""
        parts.append(heading + text_of(part))
    return " ".join(parts)


def _authors(authors: Element, tag: str) -> Iterator[tuple[str, str]]:
    for author in authors:
        forename = author.findtext("ForeName") or author.findtext("Initials")
        name = ", ".join(filter(None, (author.findtext("LastName"), forename)))
        yield tag, name or text_of(author.find("CollectiveName"))
        for affiliation in author.iter("Affiliation"):
            yield "AD", text_of(affiliation)
