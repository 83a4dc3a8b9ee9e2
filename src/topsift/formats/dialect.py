"""Build a record from a file's fields, given which of its names mean what."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from topsift.formats import authors, values
from topsift.formats.reading import Entries, Fields
from topsift.records import Record, Screening

LIST_FIELDS = ("authors", "keywords", "publication_types")
MAPPABLE = (
    "title", "abstract", "authors", "keywords", "year", "doi", "journal", "volume", "issue",
    "pages", "pmid", "url", "language", "publication_types",
)  # fmt: skip
TEXT_FIELDS = tuple(name for name in MAPPABLE if name not in (*LIST_FIELDS, "year"))

# The first value that parses is taken; the others stay among the record's extra fields.
_PARSERS: dict[str, Callable[[str], Any]] = {
    "title": values.prose,
    "journal": values.term,
    "volume": values.number,
    "issue": values.number,
    "pages": values.pages,
    "language": values.term,
    "doi": values.doi,
    "pmid": values.pmid,
}
_terms = values.remembered(values.terms)


@dataclass(frozen=True)
class Dialect:
    """One source's vocabulary.

    `names` lists, for each field of a record, the tags or columns that may hold it, best first.
    It may also list `last_page`, and `links` in which to look for a DOI.
    """

    names: Mapping[str, tuple[str, ...]]
    split_authors: Callable[[str], list[str]] = authors.one_per_line
    # For the names whose keywords are not separated in the usual way.
    split_terms: Mapping[str, Callable[[str], list[str]]] = field(default_factory=dict)
    # Put before a kept tag, which would otherwise be mistaken for the RIS tag of the same letters.
    prefix: str = ""
    # Puts right what a table of names cannot express.
    adjust: Callable[[Fields], None] | None = None

    def with_names(self, chosen: Mapping[str, str]) -> Dialect:
        """This dialect, with the user's choice of name for some fields."""
        names = {
            role: tuple(name for name in known if name not in chosen.values())
            for role, known in self.names.items()
        }
        return replace(self, names=names | {role: (name,) for role, name in chosen.items()})

    @cached_property
    def _sources(self) -> dict[str, tuple[str, ...]]:
        return dict.fromkeys((*MAPPABLE, "last_page", "links"), ()) | dict(self.names)

    @cached_property
    def _parsers(self) -> list[tuple[str, tuple[str, ...], Callable[[str], Any]]]:
        return [(r, self.names[r], parse) for r, parse in _PARSERS.items() if self.names.get(r)]

    @cached_property
    def _kept_name(self) -> Callable[[str], str]:
        return values.remembered(lambda name: self.prefix + name if len(name) < 5 else name)

    def build(self, fields: Fields) -> Record:
        """Make a record, using up `fields`."""
        if self.adjust:
            self.adjust(fields)
        names, record = self._sources, Record()
        for role, known, parse in self._parsers:
            if found := _take(fields, known, parse):
                setattr(record, role, found)
        if not record.doi:
            record.doi = _take(fields, names["links"], values.linked_doi, _always) or ""
        if record.pages and "-" not in record.pages:
            last = _take(fields, names["last_page"], values.pages)
            if last and last != record.pages:
                record.pages += "-" + last
        record.year = _take(fields, names["year"], values.year, _is_full_date)
        record.url = _take(fields, names["url"], values.url, operator.ne) or ""
        for name in names["abstract"]:
            if name in fields and not record.abstract:
                record.abstract = _abstract(fields.pop(name))
        for name in names["authors"]:
            if name in fields and not record.authors:
                for text in fields.pop(name):
                    record.authors += self.split_authors(text)
        if names["keywords"]:
            record.keywords = self._terms(fields, names["keywords"])
        if names["publication_types"]:
            record.publication_types = self._terms(fields, names["publication_types"])
        for name, texts in fields.items():
            if texts and (kept := values.tidy_each(texts)):
                record.extra[self._kept_name(name)] = kept
        return record

    def _terms(self, fields: Fields, names: Iterable[str]) -> list[str]:
        found: list[str] = []
        for name in names:
            if name in fields:
                found += chain.from_iterable(
                    map(self.split_terms.get(name, _terms), fields.pop(name))
                )
        return list(dict.fromkeys(found)) if len(found) > 1 else found


def _take(
    fields: Fields,
    names: Iterable[str],
    parse: Callable[[str], Any],
    says_more: Callable[[str, Any], bool] | None = None,
) -> Any:
    """The first value that parses. Its text is used up, unless that says more than the value."""
    for name in names:
        if name in fields:
            texts = fields[name]
            for text in texts:
                if found := parse(text):
                    if not (says_more and says_more(text, found)):
                        texts.remove(text)
                    return found
    return None


def _always(text: str, value: object) -> bool:
    return True


def _is_full_date(text: str, year: int) -> bool:
    return len(text) > len("2021///")


def _abstract(texts: list[str]) -> str:
    if len(texts) == 1:
        return values.abstract(texts[0])
    return " ".join(filter(None, dict.fromkeys(map(values.abstract, texts))))


def names_of(**roles: str) -> dict[str, tuple[str, ...]]:
    """A dialect's names, from lists separated by spaces."""
    return {role: tuple(names.split()) for role, names in roles.items()}


@dataclass
class Parsed:
    """A file's records before their fields are given a meaning, each with its first line."""

    format: str
    entries: Entries
    dialect: Dialect
    columns: list[str] = field(default_factory=list)
    # Screening that is kept apart from the records, by position.
    screenings: dict[int, Screening] = field(default_factory=dict)
