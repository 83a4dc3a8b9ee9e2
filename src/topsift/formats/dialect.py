"""Build a record from a file's fields, given which of its names mean what."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from topsift.formats import authors, values
from topsift.formats.reading import Entries, Fields
from topsift.records import Record, Screening

TEXT_FIELDS = (
    "title", "abstract", "doi", "journal", "volume", "issue", "pages", "pmid", "url", "language",
)  # fmt: skip
LIST_FIELDS = ("authors", "keywords", "publication_types")
MAPPABLE = (
    "title", "abstract", "authors", "keywords", "year", "doi", "journal", "volume", "issue",
    "pages", "pmid", "url", "language", "publication_types",
)  # fmt: skip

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


def _one_term_per_line(name: str, text: str) -> list[str]:
    return values.terms(text)


@dataclass(frozen=True)
class Dialect:
    """One source's vocabulary.

    `names` lists, for each field of a record, the tags or columns that may hold it, best first.
    It may also list `last_page`, and `links` in which to look for a DOI.
    """

    names: Mapping[str, tuple[str, ...]]
    split_authors: Callable[[str], list[str]] = authors.one_per_line
    split_terms: Callable[[str, str], list[str]] = _one_term_per_line
    # Put before a kept tag, which would otherwise be mistaken for the RIS tag of the same letters.
    prefix: str = ""
    # Puts right what a table of names cannot express.
    adjust: Callable[[Fields], None] | None = None
    _kept_names: dict[str, str] = field(default_factory=dict, init=False, compare=False)

    def with_names(self, chosen: Mapping[str, str]) -> Dialect:
        """This dialect, with the user's choice of name for some fields."""
        names = {
            role: tuple(name for name in known if name not in chosen.values())
            for role, known in self.names.items()
        }
        return replace(self, names=names | {role: (name,) for role, name in chosen.items()})

    @cached_property
    def _parsers(self) -> list[tuple[str, tuple[str, ...], Callable[[str], Any]]]:
        return [(r, self.names[r], parse) for r, parse in _PARSERS.items() if self.names.get(r)]

    def build(self, fields: Fields) -> Record:
        """Make a record, using up `fields`."""
        if self.adjust:
            self.adjust(fields)
        names, record = self.names, Record()
        for role, known, parse in self._parsers:
            if found := _take(fields, known, parse):
                setattr(record, role, found)
        if not record.doi:
            record.doi = _peek(fields, names.get("links", ()), values.linked_doi) or ""
        if record.pages and "-" not in record.pages:
            last = _take(fields, names.get("last_page", ()), values.pages)
            if last and last != record.pages:
                record.pages += "-" + last
        # A full date, or a list of links, says more than the record holds, so it is kept as well.
        record.year = _take(fields, names.get("year", ()), values.year, longest=7)
        record.url = _take(fields, names.get("url", ()), values.url, whole=True) or ""
        for name in names.get("abstract", ()):
            if name in fields and not record.abstract:
                parts = dict.fromkeys(map(values.abstract, fields.pop(name)))
                record.abstract = " ".join(filter(None, parts))
        for name in names.get("authors", ()):
            if name in fields and not record.authors:
                for text in fields.pop(name):
                    record.authors += self.split_authors(text)
        record.keywords = self._terms(fields, names.get("keywords", ()))
        record.publication_types = self._terms(fields, names.get("publication_types", ()))
        for name, texts in fields.items():
            if texts and (kept := list(filter(None, map(values.tidy_lines, texts)))):
                record.extra[self._kept_name(name) if self.prefix else name] = kept
        return record

    def _terms(self, fields: Fields, names: Iterable[str]) -> list[str]:
        found: list[str] = []
        for name in names:
            for text in fields.pop(name, ()):
                found += self.split_terms(name, text)
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    def _kept_name(self, name: str) -> str:
        return self._kept_names.setdefault(name, self.prefix + name if len(name) < 5 else name)


def _take(
    fields: Fields,
    names: Iterable[str],
    parse: Callable[[str], Any],
    longest: int | None = None,
    whole: bool = False,
) -> Any:
    for name in names:
        if name in fields:
            texts = fields[name]
            for text in texts:
                if found := parse(text):
                    if not (longest and len(text) > longest) and not (whole and text != found):
                        texts.remove(text)
                    return found
    return None


def _peek(fields: Fields, names: Iterable[str], parse: Callable[[str], Any]) -> Any:
    return _take(fields, names, parse, longest=1)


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
