"""The grown search as each database would export it."""

import csv
from html import escape
from zlib import crc32

from topsift import formats
from topsift.records import Record, Screening


def _tagged(line, tags, start="", end=""):
    def entry(row):
        pairs = ((tag, value) for field, tag in tags.items() for value in _values(row, field))
        return start + "".join(line.format(*pair) for pair in pairs) + end + "\n"

    return entry


def _values(row, field):
    values = row[field].split(";") if field in ("authors", "keywords") else [row[field]]
    return [" ".join(value.split()) for value in values if value.strip()]


def _tags(text):
    fields = "title abstract authors keywords year journal volume issue pages doi"
    return dict(zip(fields.split(), text.split(), strict=True))


def _xml(template, author, keyword):
    def entry(row):
        text = {field: escape(value) for field, value in row.items()}
        for field, element in (("authors", author), ("keywords", keyword)):
            text[field] = "".join(element.format(escape(value)) for value in _values(row, field))
        return template.format(**text)

    return entry


_pubmed_xml = _xml(
    "<PubmedArticle><MedlineCitation><Article><Journal><JournalIssue><Volume>{volume}</Volume>"
    "<Issue>{issue}</Issue><PubDate><Year>{year}</Year></PubDate></JournalIssue>"
    "<Title>{journal}</Title></Journal><ArticleTitle>{title}</ArticleTitle>"
    "<Pagination><MedlinePgn>{pages}</MedlinePgn></Pagination>"
    '<ELocationID EIdType="doi">{doi}</ELocationID><Abstract><AbstractText>{abstract}'
    "</AbstractText></Abstract><AuthorList>{authors}</AuthorList></Article>"
    "<KeywordList>{keywords}</KeywordList></MedlineCitation></PubmedArticle>\n",
    "<Author><LastName>{}</LastName></Author>",
    "<Keyword>{}</Keyword>",
)
_endnote_xml = _xml(
    "<record><contributors><authors>{authors}</authors></contributors><titles><title>{title}"
    "</title><secondary-title>{journal}</secondary-title></titles><pages>{pages}</pages>"
    "<volume>{volume}</volume><number>{issue}</number><keywords>{keywords}</keywords>"
    "<dates><year>{year}</year></dates><abstract>{abstract}</abstract>"
    "<electronic-resource-num>{doi}</electronic-resource-num></record>\n",
    "<author>{}</author>",
    "<keyword>{}</keyword>",
)
_ris = _tagged("{}  - {}\n", _tags("TI AB AU KW PY JO VL IS SP DO"), "TY  - JOUR\n", "ER  - \n")
_medline_fields = _tagged("{:<4}- {}\n", _tags("TI AB FAU MH DP JT VI IP PG AID"))
_wos = _tagged("{} {}\n", _tags("TI AB AU DE PY SO VL IS BP DI"), "PT J\n", "ER\n")
_enw = _tagged("%{} {}\n", _tags("T X A K D J V N P R"), "%0 Journal Article\n")


def _medline(row):
    # Copies of one record get the same PMID.
    pmid = crc32("{year} {volume} {issue} {pages} {authors:.4}".format(**row).encode()) % 10**9
    return f"PMID- {pmid}\n" + _medline_fields(row | {"doi": row["doi"] and f"{row['doi']} [doi]"})


# What goes before the records, each record's text, and what goes after them.
LAYOUTS = {
    "ris": ("", _ris, ""),
    "nbib": ("", _medline, ""),
    "wos.txt": ("FN Clarivate Analytics Web of Science\nVR 1.0\n", _wos, "EF\n"),
    "enw": ("", _enw, ""),
    "pubmed.xml": ("<PubmedArticleSet>\n", _pubmed_xml, "</PubmedArticleSet>\n"),
    "endnote.xml": ("<xml><records>\n", _endnote_xml, "</records></xml>\n"),
}


def convert(table, kind, path):
    """Write the CSV file `table` to `path` in another format."""
    csv.field_size_limit(2**30)
    with table.open(encoding="utf-8", newline="") as source:
        rows = csv.DictReader(source)
        if kind not in LAYOUTS:
            formats.write(path, ((_record(row), Screening()) for row in rows))
            return
        start, entry, end = LAYOUTS[kind]
        with path.open("w", encoding="utf-8") as file:
            file.write(start)
            file.writelines(map(entry, rows))
            file.write(end)


def _record(row):
    lists = {field: _values(row, field) for field in ("authors", "keywords")}
    del row["label"]
    return Record(**row | lists | {"year": int(row["year"])})
