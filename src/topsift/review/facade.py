"""The `Review` class: each method opens a transaction and hands the work to a module."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from topsift.errors import StrPath
from topsift.memory import collector_paused
from topsift.records import Record, Screening
from topsift.review.collection import browsing, imports, searches
from topsift.review.collection.duplicates import Duplicates
from topsift.review.collection.imports import ImportSummary, Source
from topsift.review.collection.topics import Topics
from topsift.review.handle import Handle
from topsift.review.log import decisions, entries, notes
from topsift.review.log.decisions import Decision
from topsift.review.output import exports, methods, prisma, ranking_files
from topsift.review.output.methods import Methods
from topsift.review.output.prisma import Flow
from topsift.review.results import BlindError, Entry, Page, Report, ignore, paged
from topsift.review.screening import serving, status, team
from topsift.review.screening.audit import Auditing
from topsift.review.screening.full_text import FullText
from topsift.review.screening.progress import Progress
from topsift.review.screening.status import Status
from topsift.review.stages import ABSTRACT
from topsift.review.storage import catalogue, files, protocol, search_index
from topsift.review.storage.protocol import Protocol

SUFFIX = ".topsift"


class Review:
    """A review file, as one reviewer sees it. Any number of threads may share it."""

    def __init__(self, handle: Handle, owns_file: bool = False) -> None:
        self._handle, self._owns_file, self._provisional = handle, owns_file, False
        self.path, self.reviewer = handle.file.store.path, handle.reviewer
        self.searches, self.duplicates = searches.Searches(handle), Duplicates(handle)
        self.progress, self.audit = Progress(handle), Auditing(handle)
        self.topics, self.full_text, self.team = Topics(handle), FullText(handle), team.Team(handle)

    @classmethod
    def open(
        cls, path: StrPath, reviewer: str | None = None, *, combine_refits: bool = False
    ) -> Review:
        """`combine_refits` suits a server: the order may then be up to a second behind."""
        return cls(Handle.open(Path(path), reviewer, combine_refits), owns_file=True)

    @classmethod
    def create(cls, path: StrPath, reviewer: str | None = None, **options: bool) -> Review:
        files.create_file(Path(path))
        return cls.open(path, reviewer, **options)

    @classmethod
    def open_or_create(cls, path: StrPath, reviewer: str | None = None, **options: bool) -> Review:
        """If the `with` block fails before a new review has been changed, no file is left."""
        if Path(path).exists():
            return cls.open(path, reviewer, **options)
        review = cls.create(path, reviewer, **options)
        review._provisional = True
        return review

    def close(self) -> None:
        if self._owns_file:
            self._owns_file = False
            self._handle.file.release()

    def __enter__(self) -> Review:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        unwanted = False
        try:
            if failure and self._provisional and self._owns_file:
                with self._handle.reading() as view:
                    unwanted = not view.value("SELECT revision FROM review")
        finally:
            self.close()
        if unwanted:
            files.delete_if_unused(self.path)

    def acting_as(self, reviewer: str) -> Review:
        """The same open file as another reviewer sees it. It needs no closing."""
        return Review(self._handle.acting_as(reviewer))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Make several reads from one state of the review."""
        with self._handle.reading():
            yield

    # Setting up

    @property
    def protocol(self) -> Protocol:
        with self._handle.reading() as view:
            return protocol.load(view.db)

    def configure(self, **changes: Any) -> None:
        """Change any fields of the `protocol`."""
        changes = protocol.checked(changes)
        with self._handle.writing() as view:
            protocol.change(view, changes)

    @collector_paused()  # until the records are freed, or it would search them all once
    def add(
        self,
        *paths: StrPath,
        columns: Mapping[str, str] | None = None,
        decisions: str | None = None,
        names: Sequence[str] | None = None,
        progress: Report | None = None,
        **details: str,
    ) -> ImportSummary:
        """Import all the files or none. `details` are the database, date, query and arm."""
        report, details = progress or ignore, searches.for_import(details)
        sources = imports.read_sources(self.path, paths, names, report, columns, decisions)
        return imports.add(self._handle, sources, details, report)

    def add_records(
        self,
        records: Sequence[Record],
        name: str = "records",
        screenings: Mapping[int, Screening] | None = None,
        progress: Report | None = None,
        **details: str,
    ) -> ImportSummary:
        """Like `add`, for records in memory. `screenings` are earlier decisions, by position."""
        source = Source(name, list(records), screenings or {})
        return imports.add(self._handle, [source], searches.for_import(details), progress or ignore)

    # Screening

    @property
    def ready(self) -> bool:
        """Whether `next` can answer without first computing features."""
        return self._handle.ready

    @property
    def searchable(self) -> bool:
        """Whether `browse` can search without first indexing records."""
        return not search_index.missing(self._handle.file.store)

    def prepare(self, progress: Report | None = None) -> None:
        """Do the slow parts of the first search and the first `next` now."""
        file, report = self._handle.file, progress or ignore
        if not self.ready:
            with search_index.meanwhile(file.store):
                file.ranker.prepare(report)
        search_index.catch_up(file.store, report)

    def model_lag(self) -> float:
        """The most seconds by which the last record served was behind the decisions."""
        return self._handle.file.ranker.lag

    def next(self, stage: str = ABSTRACT) -> Record | None:
        """The best record that this reviewer has yet to decide; the same one until they do."""
        return serving.next_record(self._handle, stage)

    def decide(
        self,
        record_id: int,
        verdict: str,
        reason: str = "",
        *,
        stage: str = ABSTRACT,
        note: str | None = None,
        tags: Collection[str] | None = None,
        key: str | None = None,
        first: bool = False,
    ) -> Decision:
        """Make or change a decision. It is on disk when this returns.

        A retry with the same `key` logs nothing. With `first`, changing a decision is an error.
        """
        with self._handle.writing() as view:
            made = decisions.decide(view, record_id, verdict, reason, stage, key=key, first=first)
            notes.annotate(view, record_id, note, tags)
            return made

    def undo(
        self, decision_id: int | None = None, *, stage: str | None = None, key: str | None = None
    ) -> Decision | None:
        """Take back this reviewer's last decision, or the given one, and return it."""
        with self._handle.writing() as view:
            return decisions.undo(view, decision_id, stage, key)

    def recent(self, count: int = 10, stage: str = ABSTRACT) -> list[Decision]:
        with self._handle.reading() as view:
            return decisions.recent(view, count, stage)

    def annotate(
        self, record_id: int, note: str | None = None, tags: Collection[str] | None = None
    ) -> None:
        """Replace this reviewer's note, tags or both."""
        with self._handle.writing() as view:
            notes.annotate(view, record_id, note, tags)

    # Looking

    def status(self, quick: bool = False) -> Status:
        """If `quick` and refits are combined, advice to keep screening may be a second old."""
        with self._handle.reading() as view:
            if quick and self._handle.combine_refits:
                return status.quick_status(view, self._handle.file)
            return status.status(view)

    def record(self, record_id: int) -> Record:
        with self._handle.reading() as view:
            return catalogue.merged(view.db, [view.publication(record_id)])[0]

    def entry(self, record_id: int) -> Entry:
        with self._handle.reading() as view:
            return entries.load(view, [view.publication(record_id)])[0]

    def history(self, record_id: int) -> list[Decision]:
        with self._handle.reading() as view:
            return decisions.read(view, "r.publication = :id", id=view.publication(record_id))

    def log(self) -> Iterator[Decision]:
        with self._handle.reading() as view:
            return iter(decisions.read(view))

    def tags(self) -> dict[str, int]:
        with self._handle.reading() as view:
            return notes.tag_counts(view)

    def browse(
        self, text: str = "", *, order: str | None = None, page: int = 1, size: int = 50, **by: Any
    ) -> Page[Entry]:
        """Search the records' text, and filter `by` decision, tag, search or topic."""
        if text:
            search_index.catch_up(self._handle.file.store)
        with self._handle.reading() as view:
            ids = browsing.find(view, text, order=order, **by)
            if order == "rank" and ids:
                with self._handle.model(view) as model:
                    ids = [n for n, _ in model.best_first(ids)]
            return paged(ids, page, size, lambda shown: entries.load(view, shown))

    def explain(self, record_id: int) -> list[tuple[str, float]]:
        """The words that move this record's rank most, up or down."""
        with self._handle.reading() as view, self._handle.model(view) as model:
            return model.explain(view.publication(record_id), self.record(record_id))

    def second_look(self, count: int = 20) -> list[Entry]:
        """The exclusions most like the inclusions, each scored by a model that has not seen it."""
        with self._handle.reading() as view:
            if not view.value("SELECT 1 FROM standings WHERE verdict = 'exclude'"):
                return []
            with self._handle.model(view) as model:
                scores = model.second_look(count)
            return [replace(e, score=scores[e.id]) for e in entries.load(view, list(scores))]

    # Giving back

    def prisma(self) -> Flow:
        with self._handle.reading() as view:
            return prisma.flow(view)

    def methods(self) -> Methods:
        with self._handle.reading() as view:
            return methods.methods(view)

    def export(self, path: StrPath, group: str = "all", *, progress: Report | None = None) -> int:
        """Write a group of publications in the format that the suffix names, and count them."""
        return exports.export(self._handle, path, group, progress or ignore)

    def export_log(self, path: StrPath) -> int:
        with self._handle.reading() as view:
            return exports.export_log(view, path)

    def rank(
        self,
        *paths: StrPath,
        out: StrPath | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Report | None = None,
        problems: list[str] | None = None,
    ) -> list[tuple[Record, Screening]]:
        """Score the files' records, best first, without adding them. `problems` is filled in."""
        report, problems = progress or ignore, [] if problems is None else problems
        self._handle.file.make_room()
        with self._handle.reading() as view:
            return ranking_files.rank(view, paths, out, columns, report, problems)

    def check_output(self, path: StrPath) -> None:
        """Raise if writing to `path` would replace the review or one of its search files."""
        with self._handle.reading() as view:
            exports.spare_inputs(view, path)

    def snapshot(self, path: StrPath) -> None:
        """Copy the whole review to one file, unless that would get round blinding."""
        with self._handle.reading() as view:
            if count := team.hidden(view):
                raise BlindError(
                    f"The file holds colleagues' work on {count:,} records that is still hidden "
                    "from you. Finish those records, or unblind first."
                )
            exports.spare_inputs(view, path)
            files.write_copy(view.db, self.path, Path(path))
