"""BibTeX in UTF-8, with the screening in fields that bibliography styles ignore."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import IO

from topsift.formats import latex, native, ris, values
from topsift.formats.readers.bibtex import KEY, LITERAL, OWN_NAMES
from topsift.formats.writers import Screened
from topsift.records import Record, Screening

_KINDS = {
    "CONF": "inproceedings", "CHAP": "incollection", "BOOK": "book", "THES": "phdthesis",
    "RPRT": "techreport",
}  # fmt: skip
_FIELD_NAME = re.compile(r"(?!topsift_|asreview_)[a-z][a-z0-9_-]{0,60}")
_TAKEN = {*OWN_NAMES, *OWN_NAMES.values(), "booktitle"}
_USABLE_KEY = re.compile(r"[\w:./+-]{1,200}", re.ASCII)
_AND = re.compile(r"(?:^|\s)and(?:\s|$)", re.IGNORECASE)


def write(file: IO[str], entries: Screened) -> None:
    keys: Counter[str] = Counter()
    for record, screening in entries:
        kind = _KINDS.get(ris.reference_type(record.publication_types), "article")
        key = stem = _key(record)
        while keys[key.lower()]:
            keys[stem.lower()] += 1
            key = f"{stem}-{keys[stem.lower()]}"
        keys[key.lower()] = 1
        lines = [f"  {name} = {{{text}}},\n" for name, text in _fields(record, screening, kind)]
        file.write(f"@{kind}{{{key},\n{''.join(lines)}}}\n\n")


def _key(record: Record) -> str:
    original = "".join(record.extra.get(KEY, ()))
    if _USABLE_KEY.fullmatch(original):
        return original
    name = unicodedata.normalize("NFKD", record.authors[0][:100] if record.authors else "")
    words = re.findall("[A-Za-z]{2,}", name.encode("ascii", "ignore").decode())
    return f"{words[0] if words else 'record'}{record.year or ''}"


def _fields(record: Record, screening: Screening, kind: str) -> Iterator[tuple[str, str]]:
    for role, name in OWN_NAMES.items():
        value = getattr(record, role)
        if not value:
            continue
        if role == "authors":
            yield name, " and ".join(map(_author, value))
            continue
        text = values.tidy(native.join(value) if isinstance(value, list) else str(value))
        if name == "journal" and kind in ("inproceedings", "incollection"):
            name = "booktitle"
        plain = name in LITERAL and not any(mark in text for mark in "\\{}")
        yield name, text if plain else latex.encode(text)
    overflow = {}
    for name, texts in record.extra.items():
        one_line = len(texts) == 1 and "\n" not in texts[0]
        if one_line and name not in _TAKEN and _FIELD_NAME.fullmatch(name):
            yield name, latex.encode(texts[0])
        else:
            overflow[name] = texts
    for name, text in native.screening_lines(screening):
        yield name, latex.encode(text)
    if overflow:
        yield native.OVERFLOW, latex.encode(native.to_json(overflow))


def _author(name: str) -> str:
    text = latex.encode(values.tidy(name))
    return f"{{{text}}}" if _AND.search(text) else text
