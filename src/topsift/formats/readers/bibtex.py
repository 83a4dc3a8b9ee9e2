"""BibTeX as databases write it: with repeated keys and fields, and sometimes unbalanced braces.

BibTeX libraries drop such entries, so this reader does the splitting itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from sys import intern

from topsift.formats import latex, limits, native, values
from topsift.formats.dialect import Dialect, Parsed, names_of
from topsift.formats.reading import Entries, Fields
from topsift.formats.source import Source

# The name under which Topsift writes each field.
OWN_NAMES = {
    "title": "title", "authors": "author", "year": "year", "journal": "journal",
    "volume": "volume", "issue": "number", "pages": "pages", "doi": "doi", "pmid": "pmid",
    "url": "url", "language": "language", "publication_types": "type", "keywords": "keywords",
    "abstract": "abstract",
}  # fmt: skip
KEY = "citation_key"
# Links are not LaTeX: their ~ and % mean themselves.
LITERAL = frozenset({"url", "doi"})

_ENTRY = re.compile(r"[\s,\ufeff]*+@([A-Za-z]{2,30})[ \t]{0,9}([{(])")
# IEEE Xplore starts an entry on the last line of the one before.
_ENTRY_LINE = re.compile(r"(?:^[ \t]{0,16}|(?<=\}))@[A-Za-z]{2,30}[ \t]{0,9}[{(]")
_KEY = re.compile(r"\s*+([^=\n]{0,500}),|\s*+([^\s,{}]{0,500}+)\s*+(?=[,}])")
_NAME = re.compile(r"[\s,]*+(?:%[^\n]*+\s*+)*+([^\s=,{}\"%][^=,{}\"\n]{0,99})=\s*+")
_END = re.compile(r"[\s,]*+(?:%[^\n]*+\s*+)*+[})]")
_AFTER_VALUE = re.compile(r"\s*+(#\s*+)?")
_WORD = re.compile(r"[^\s,#{}\")]*")
_FIELD_LINE = re.compile(r"^[ \t]{0,16}([A-Za-z][\w\xa0 .:-]{0,60})=[ \t]{0,16}(?=[{\"\d])", re.M)
_DELIMITER = re.compile(r'\\.|[{}"]', re.DOTALL)
_AND = re.compile(r"\s(?:and|AND)\s|[{}]")
_TYPES = {
    "inproceedings": "Conference paper", "conference": "Conference paper", "book": "Book",
    "incollection": "Book chapter", "inbook": "Book chapter", "phdthesis": "Thesis",
    "mastersthesis": "Thesis", "thesis": "Thesis", "techreport": "Report", "report": "Report",
}  # fmt: skip

_NAMES = names_of(
    title="title chapter booktitle",
    abstract="abstract abstractnote",
    authors="author authors editor",
    keywords="author_keywords keywords keyword keywords-plus mesh",
    year="year date issue_date",
    doi="doi",
    links="url ee note",
    journal="journal journaltitle booktitle",
    volume="volume",
    issue="number issue",
    pages="pages",
    pmid="pmid pubmed_id pubmed-id",
    url="url ee link",
    language="language langid",
    publication_types="document_type type",
)
_LISTS = (*_NAMES["keywords"], *_NAMES["publication_types"])
DIALECT = Dialect(_NAMES, split_terms=dict.fromkeys(_LISTS, partial(values.terms, commas=True)))


def parse(source: Source) -> Parsed:
    return Parsed("BibTeX", _entries(source), DIALECT)


def _chunks(source: Source) -> Iterator[tuple[int, str]]:
    """The text from each line that opens an entry, so that one broken entry spoils no other."""
    lines: list[str] = []
    start, size = 1, 0
    for number, line in enumerate(source.lines(), 1):
        position = 0
        if "@" in line and not line.lstrip().startswith("%"):
            for match in _ENTRY_LINE.finditer(line):
                yield start, "".join([*lines, line[position : match.start()]])
                lines, start, size, position = [], number, 0, match.start()
        lines.append(line[position:])
        size += len(line) - position
        if size > limits.MAX_RECORD:
            raise source.error(limits.RECORD_TOO_LONG, start)
    yield start, "".join(lines)


def _entries(source: Source) -> Entries:
    macros: dict[str, str] = {}
    for line, text in _chunks(source):
        opening = _ENTRY.match(text)
        while opening:
            kind = opening[1].lower()
            if kind in ("comment", "preamble", "control"):
                break
            key = None if kind == "string" else _KEY.match(text, opening.end())
            start = key.end() if key else opening.end()
            pairs, end = _pairs(source, line, text, start, macros)
            following = _ENTRY.match(text, end) if end else None
            if kind == "string":
                macros.update(pairs)
            else:
                if not end or (not following and _FIELD_LINE.search(text, end)):
                    source.report(line, "the entry's braces or commas are wrong; read line by line")
                    pairs = _pairs_by_line(text[start:]) or pairs
                name = (key[1] or key[2] or "") if key else ""
                yield source.checked(line, _fields(kind, name, pairs))
            opening = following


def _pairs(
    source: Source, line: int, text: str, position: int, macros: dict[str, str]
) -> tuple[list[tuple[str, str]], int]:
    """An entry's names and values, and where it ends: 0 if it is malformed."""
    pairs: list[tuple[str, str]] = []
    while name := _NAME.match(text, position):
        position, parts, size = name.end(), [], 0
        while True:
            if text.startswith(("{", '"'), position):
                end = _closing(text, position)
                if not end:
                    return pairs, 0
                parts.append(text[position + 1 : end - 1])
            else:
                end = _WORD.match(text, position).end()  # type: ignore[union-attr]
                word = text[position:end]
                parts.append(macros.get(word.lower(), word))
                # Macros that build on each other could otherwise grow without bound.
                if (size := size + len(parts[-1])) > limits.MAX_MACRO:
                    raise source.error(limits.MACRO_TOO_LONG, line)
            after = _AFTER_VALUE.match(text, end)
            assert after
            position = after.end()
            if not after[1]:
                break
        pairs.append((intern(name[1].strip().lower()), "".join(parts)))
    closing = _END.match(text, position)
    return pairs, closing.end() if closing else 0


def _closing(text: str, start: int) -> int:
    """The position after the brace or quote that closes the one at `start`, or 0."""
    braced = text[start] == "{"
    end = text.find("}", start) if braced else -1
    if end > 0 and text.find("{", start + 1, end) < 0 and text[end - 1] != "\\":
        return end + 1
    depth = int(braced)
    for match in _DELIMITER.finditer(text, start + 1):
        mark = match[0]
        depth += (mark == "{") - (mark == "}")
        if depth == 0 and mark == ("}" if braced else '"'):
            return match.end()
    return 0


def _pairs_by_line(text: str) -> list[tuple[str, str]]:
    pieces = _FIELD_LINE.split(text)
    return [
        (name.strip().lower(), value.strip('{}", \t\n'))
        for name, value in zip(pieces[1::2], pieces[2::2], strict=True)
    ]


def _fields(kind: str, key: str, pairs: list[tuple[str, str]]) -> Fields:
    own = any(name == native.DECISION for name, _ in pairs)
    fields: Fields = {}
    for name, value in pairs:
        texts = fields.setdefault(name, [])
        if name in ("author", "authors", "editor") and not (own and name != "author"):
            texts += map(latex.decode, _names(value))
        elif name in LITERAL and "\\" not in value and "{" not in value:
            texts.append(value)
        elif own or name in ("affiliation", "cited-references", "note", "annote"):
            texts.append(latex.decode(value))
        else:
            texts.append(latex.decode(value).replace("\n", " "))
    if own:
        return _own_fields(fields)
    if kind in _TYPES and "document_type" not in fields:
        fields.setdefault("type", []).append(_TYPES[kind])
    if key.strip():
        fields[KEY] = [key]
    return fields


def _names(text: str) -> list[str]:
    """Split at each "and" that no braces protect."""
    names, depth, start = [], 0, 0
    for match in _AND.finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0 and len(match[0]) > 1:
            names.append(text[start : match.start()])
            start = match.end()
    return [name.replace("\n", " ") for name in (*names, text[start:])]


def _own_fields(fields: Fields) -> Fields:
    if "booktitle" in fields and "journal" not in fields:
        fields["journal"] = fields.pop("booktitle")
    own: Fields = {native.VERBATIM: []}
    for role, name in OWN_NAMES.items():
        if name in fields:
            texts = fields.pop(name)
            own[role] = native.split(texts[0]) if name in ("keywords", "type") else texts
    for name in native.SCREENING_NAMES:
        if name in fields:
            own[name] = [native.from_line(" ".join(fields.pop(name)[0].split()))]
    return fields | own
