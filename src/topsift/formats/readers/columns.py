"""The names that databases and screening tools give their columns."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from topsift.formats import authors, values
from topsift.formats.dialect import Dialect
from topsift.formats.readers.citations import WEB_OF_SCIENCE_NAMES

# Best first. Case, accents, spaces and punctuation do not count.
_KNOWN = {
    "title": """title, article title, document title, primary title, item title, study title,
        paper title, record title, reference title, titles, ti, t1, titel, titre, titulo, titolo,
        tytul, brief title, public title, official title, scientific title, display name,
        translated title, original title, 标题, 题名, 篇名, title 题名""",
    "abstract": """abstract, abstract note, notes abstract, abstract text, abstracts, ab, n2,
        summary, brief summary, zusammenfassung, resume, resumen, resumo, samenvatting, riassunto,
        original abstract, description, 摘要, summary 摘要""",
    "authors": """author full names, authors, author, author names, author name, first authors,
        au, a1, contributors, creators, creator, autor, autoren, autores, auteur, auteurs, autori,
        book authors, group authors, first author, 作者, author 作者""",
    "keywords": """keywords, keyword, author keywords, index keywords, indexed keywords,
        keywords plus, mesh terms, mesh, mesh headings, mesh subject headings, subjects, subject,
        subject terms, subject headings, descriptors, identifier keywords, ieee terms,
        inspec controlled terms, inspec non controlled terms,
        emtree drug index terms major focus, emtree medical index terms major focus,
        emtree drug index terms, emtree medical index terms, manual tags, automatic tags, kw, mh,
        schlagworter, mots cles, palabras clave, palavras chave, trefwoorden,
        关键词, keyword 关键词""",
    "year": """year, publication year, pub year, published year, year published, py, yr,
        year of publication, jahr, annee, ano, anno, jaar, publication date, date of publication,
        date published, pub date, published, cover date, y1, date, year 年""",
    "doi": "doi, item doi, digital object identifier, do, di, doi link, doi url",
    "journal": """journal, journal title, journal name, source title, publication title,
        journal book, secondary title, pub title, publication name, source title anthology title,
        parent title, alternate title3, jn, jf, t2,
        jo, periodical, venue, booktitle, zeitschrift, revue, revista, tijdschrift,
        alternate title1, alternate title2, publication, so, source""",
    "volume": "volume, journal volume, vol, vl, vo",
    "issue": "issue, issue number, journal issue, number, is, ip",
    "pages": """pages, pagination, page range, start page, page start, first page, starting page,
        pg, sp, page""",
    "last_page": "end page, page end, last page, ending page, ep",
    "pmid": "pmid, pubmed id, medline pmid, pubmed, pm",
    "url": """url, urls, link, external url, article url, study url, document url, plink, ur,
        embase link, full text link, pdf link, source urls""",
    "language": """language, languages, language of original document, article language, la, lg""",
    "publication_types": """publication types, document type, publication type, doc type,
        doc types, pub types, type of work, item type, content type, article type,
        reference type, pt""",
}
_NOT_WORD = re.compile(r"[\W_]+")


def key(name: str) -> str:
    return _NOT_WORD.sub("", unicodedata.normalize("NFKD", name[:100]).lower())


_KEYS = {role: [key(name) for name in names.split(",")] for role, names in _KNOWN.items()}
_ROLES = {name: role for role, names in _KEYS.items() for name in names}


def roles(cells: Sequence[str]) -> set[str]:
    """The fields that a row would name, were it the header."""
    return {
        _ROLES[name] for name in (key(cell) for cell in cells if len(cell) < 60) if name in _ROLES
    }


def dialect(header: Sequence[str]) -> Dialect:
    by_key: dict[str, list[str]] = {}
    for name in header:
        by_key.setdefault(key(name), []).append(name)
    from_web_of_science = {"pt", "ti", "so", "bp"} <= by_key.keys()
    known = WEB_OF_SCIENCE_NAMES if from_web_of_science else _KEYS
    names = {
        role: tuple(name for alias in aliases for name in by_key.get(key(alias), ()))
        for role, aliases in known.items()
    }
    if from_web_of_science:
        return Dialect(names, prefix="WoS ")
    # Beside a journal column, "Source" is the database or a whole citation.
    if len(names["journal"]) > 1:
        names["journal"] = tuple(name for name in names["journal"] if key(name) != "source")
    names["links"] = names["url"]
    loose = {name: values.loose_terms for name in header if "mesh" not in name.lower()}
    return Dialect(names, authors.in_one_cell, loose)
