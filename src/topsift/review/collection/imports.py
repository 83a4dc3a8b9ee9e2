"""Adding searches to a review: all of them or none, without their duplicates."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topsift.checks import one_of
from topsift.errors import FileError, StrPath, TopsiftError
from topsift.memory import collector_paused
from topsift.records import Record, Screening
from topsift.review.collection import links, searches
from topsift.review.handle import Handle
from topsift.review.log import decisions, notes
from topsift.review.results import Report
from topsift.review.screening import rounds
from topsift.review.stages import ABSTRACT, FULL_TEXT, VERDICTS
from topsift.review.storage import catalogue, schema
from topsift.review.storage.view import View, now

if TYPE_CHECKING:
    from topsift.duplicates import Duplicates

MOST_RECORDS = 1_000_000


@dataclass
class Source:
    """A file's contents, or records from elsewhere."""

    name: str
    records: Sequence[Record]
    screenings: Mapping[int, Screening]
    format: str = ""
    problems: list[str] = field(default_factory=list)
    decision_columns: list[str] = field(default_factory=list)
    fingerprints: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for row, screening in self.screenings.items():
            if not 0 <= row < len(self.records):
                raise TopsiftError(f"{self.name} has a decision for row {row}, but no such record.")
            one_of("verdict", screening.verdict or "maybe", VERDICTS[ABSTRACT])


@dataclass(frozen=True)
class FileSummary:
    name: str
    search_id: int
    format: str
    read: int
    missing_abstracts: int
    already_imported: bool
    decision_columns: list[str]  # that look like decisions, but were not taken as such


@dataclass(frozen=True)
class ImportSummary:
    """Each record `read` is either `added` as a new publication or one of the `duplicates`."""

    read: int
    added: int
    duplicates: int
    possible: int
    missing_abstracts: int
    decisions: int
    problems: list[str]
    files: list[FileSummary]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def read_sources(
    review: Path,
    paths: Sequence[StrPath],
    names: Sequence[str] | None,
    report: Report,
    columns: Mapping[str, str] | None = None,
    decisions: str | None = None,
) -> list[Source]:
    # If loaded later, its objects would fill the gaps among the records and pin their memory.
    import_module("topsift.duplicates")
    sources = []
    for done, path in enumerate(paths):
        name = names[done] if names else None
        report(done, len(paths), f"Reading {name or Path(path).name}")
        sources.append(_read(review, path, name, columns=columns, decisions=decisions))
    return sources


def _read(review: Path, path: StrPath, name: str | None, **options: Any) -> Source:
    from topsift.formats import read_file

    if Path(path).exists() and review.samefile(path):
        raise FileError(path, "this is the review itself, not a search to add to it")
    reading = read_file(path, name=name, **options)
    # A name from the file system need not be valid Unicode.
    shown = (name or Path(path).name).encode(errors="replace").decode()
    return Source(
        shown,
        reading.records,
        reading.screenings,
        reading.format,
        [str(problem) for problem in reading.problems],
        reading.decision_columns,
        fingerprints(Path(path)),
    )


def problems(sources: Sequence[Source]) -> list[str]:
    return [f"{source.name}: {problem}" for source in sources for problem in source.problems]


def fingerprints(path: Path) -> list[str]:
    """Digests of a file's place and of its bytes, so that it is known even if one has changed."""
    if not path.is_file():
        return []
    with path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256")
    place = hashlib.sha256(os.fsencode(os.path.normcase(path.resolve())))
    return [place.hexdigest(), content.hexdigest()]


@collector_paused()
def add(
    handle: Handle, sources: Sequence[Source], details: dict[str, str], report: Report
) -> ImportSummary:
    handle.file.make_room()
    digests = [_digest(source.records) for source in sources]
    # Matching is slow, so it holds no lock. It starts again if the records changed meanwhile.
    while True:
        report(0, None, "Looking for duplicates")
        with handle.reading() as view:
            schema.check(view.db, view.store.path)
            layout = view.value("SELECT layout FROM review")
            seen = set(view.column("SELECT digest FROM searches"))
            fresh: dict[str, Source] = {}
            for digest, source in zip(digests, sources, strict=True):
                if digest not in seen:
                    fresh.setdefault(digest, source)
            known, found = match(view, [r for source in fresh.values() for r in source.records])
        report(0, None, "Saving")
        with handle.writing() as view:
            if view.value("SELECT layout FROM review") == layout:
                added = _store(view, fresh, known, found, details) if fresh else 0
                return _summary(view, sources, digests, fresh, added, len(found.possible))


def match(view: View, new: Sequence[Record]) -> tuple[list[int], Duplicates]:
    """The review's publications, and the duplicates in a list of those followed by `new`."""
    from topsift.duplicates import find_duplicates

    total = view.count_records() + len(new)
    if total > MOST_RECORDS:
        raise TopsiftError(f"That would make {total:,} records; the limit is {MOST_RECORDS:,}.")
    known = catalogue.publication_ids(view.db) if new else []
    return known, find_duplicates([*catalogue.stream(view.db, known), *new], known=len(known))


def _store(
    view: View,
    fresh: Mapping[str, Source],
    known: list[int],
    found: Duplicates,
    details: dict[str, str],
) -> int:
    """Write the new searches, and return the number of new publications."""
    read = sum(len(source.records) for source in fresh.values())
    added = read - sum(len(group) - 1 for group in found.groups)
    number = rounds.for_new_search(view, grows=added > 0)
    ids = list(known)
    for digest, source in fresh.items():
        search = view.insert(
            "searches",
            name=source.name,
            format=source.format,
            records=len(source.records),
            added=now(),
            round=number,
            problems=json.dumps(source.problems),
            fingerprints=" ".join(source.fingerprints),
            digest=digest,
            **details,
        )
        ids += catalogue.insert(view.db, search, source.records)
        view.log_event("imported", f"Added {len(source.records):,} records from {source.name}")
    merges = [(ids[first], ids[row]) for first, *others in found.groups for row in others]
    links.put(view, merges, "merged")
    links.put(view, ((ids[a], ids[b]) for a, b in found.possible), "doubtful")
    merged = {n for pair in merges for n in pair}
    new = zip(ids[len(known) :], chain(*(source.records for source in fresh.values())), strict=True)
    links.regroup(view, merged, {n: record for n, record in new if n in merged})
    searches.records_changed(view, f"{ids[len(known) :][:1]} {list(fresh)} {merges}")
    return added


def _summary(
    view: View,
    sources: Sequence[Source],
    digests: Sequence[str],
    fresh: Mapping[str, Source],
    added: int,
    possible: int,
) -> ImportSummary:
    files, taken = [], 0
    for source, digest in zip(sources, digests, strict=True):
        search = view.value("SELECT id FROM searches WHERE digest = :digest", digest=digest)
        # Also for a file that is already there: its decisions may be wanted only now.
        taken += _adopt_work(view, search, source.screenings)
        files.append(
            FileSummary(
                name=source.name,
                search_id=search,
                format=source.format,
                read=len(source.records),
                missing_abstracts=sum(not record.abstract for record in source.records),
                already_imported=fresh.get(digest) is not source,
                decision_columns=source.decision_columns,
            )
        )
    read = sum(file.read for file in files)
    return ImportSummary(
        read=read,
        added=added,
        duplicates=read - added,
        possible=possible,
        missing_abstracts=sum(file.missing_abstracts for file in files),
        decisions=taken,
        problems=problems(sources),
        files=files,
    )


def _adopt_work(view: View, search: int, screenings: Mapping[int, Screening]) -> int:
    if not screenings:
        return 0
    first = view.value("SELECT min(id) FROM records WHERE search = :search", search=search)
    # Read in the order of an earlier tool's ranks, where the file has them.
    rows = sorted(screenings, key=lambda row: (screenings[row].rank or 0, row))
    for row in rows:
        notes.adopt(view, first + row, screenings[row].note, screenings[row].tags)
    view.expire_offers()
    return decisions.adopt(
        view, ((first + row, *decision) for row in rows for decision in _verdicts(screenings[row]))
    )


def _verdicts(screening: Screening) -> Iterator[tuple[str, str, str]]:
    if screening.verdict:
        yield ABSTRACT, screening.verdict, screening.reason
    full_text = screening.full_text.lower().replace(" ", "_")
    if full_text in VERDICTS[FULL_TEXT]:
        yield FULL_TEXT, full_text, screening.full_text_reason


def _digest(records: Sequence[Record]) -> str:
    """The same for a file that is renamed, compressed, or read with its decisions."""
    digest = hashlib.sha256()
    for r in records:
        parts = (r.title, r.abstract, str(r.year), r.doi, r.journal, r.volume, r.issue, r.pages)
        lists = (*r.authors, "", *r.keywords, "", *r.publication_types)
        digest.update("\x1f".join((*parts, r.pmid, r.url, *lists, "\x1e")).encode(errors="replace"))
    return digest.hexdigest()
