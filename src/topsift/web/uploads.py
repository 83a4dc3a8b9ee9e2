"""Files sent from the page, kept until their import needs no more answers."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from topsift.errors import FileError
from topsift.web import labels
from topsift.web.scratch import Scratch

if TYPE_CHECKING:
    from django.core.files.uploadedfile import UploadedFile

    from topsift.review import FileSummary, Review
    from topsift.web.jobs import Progress


@dataclass(eq=False)
class SentFile:
    name: str
    path: Path
    summary: FileSummary | None = None
    error: str = ""
    header: list[str] = field(default_factory=list)  # set while its title or abstract needs mapping
    columns: dict[str, str] | None = None
    decisions: str | None = None

    @property
    def decision_columns(self) -> list[str]:
        """Columns that look like decisions, and that nobody has confirmed."""
        return self.summary.decision_columns if self.summary and not self.decisions else []


class Upload:
    def __init__(self, files: Iterable[UploadedFile], title: str = "") -> None:
        # For files that start a review: its title and, once it exists, its name.
        self.title, self.started = title, ""
        self._scratch = Scratch()
        self.files: list[SentFile] = []
        self.added = self.decisions = 0
        self.problems: list[str] = []
        for file in files:
            # A sender's file name is only ever shown, never used as a path.
            path = self._scratch.path / str(len(self.files))
            with path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
            namesake = any(file.name == earlier.name for earlier in self.files)
            name = f"{file.name} ({len(self.files) + 1})" if namesake else file.name
            self.files.append(SentFile(name, path))

    def add_to(self, review: Review, files: list[SentFile], progress: Progress) -> None:
        """Import these files together, setting aside each one that cannot be read."""
        while files:
            try:
                self._add(review, files, progress)
                break
            except FileError as error:
                refused = next((file for file in files if file.name == str(error.path)), None)
                if refused is None:
                    raise
                refused.error, refused.decisions = str(error), None
                refused.header = getattr(error, "columns", refused.header)
                files = [file for file in files if file is not refused]
        if not any(file.header or file.decision_columns for file in self.files):
            self._scratch.discard()

    def _add(self, review: Review, files: list[SentFile], progress: Progress) -> None:
        from topsift.formats import read_file

        before, first = review.status().publications, files[0]
        try:
            if first.summary and first.header:  # to be read again, with its abstracts
                review.searches.remove(first.summary.search_id)
                first.summary = None
            summary = review.add(
                *(file.path for file in files),
                names=[file.name for file in files],
                columns=first.columns,  # answers are given for one file at a time
                decisions=first.decisions,
                progress=progress,
            )
        finally:
            self.added += review.status().publications - before
        self.decisions += summary.decisions
        self.problems = list(dict.fromkeys([*self.problems, *summary.problems]))
        for file, result in zip(files, summary.files, strict=True):
            file.summary, file.error, file.header = result, "", []
            if result.missing_abstracts == result.read and not result.already_imported:
                file.header = read_file(file.path, columns=file.columns).columns

    @property
    def fields(self) -> dict[str, str]:
        """What a column can be mapped to, with its label."""
        from topsift.formats import MAPPABLE

        return {name: labels.field(name) for name in MAPPABLE}

    @property
    def imported(self) -> list[FileSummary]:
        return [file.summary for file in self.files if file.summary]

    @property
    def read(self) -> int:
        return sum(summary.read for summary in self.imported)

    @property
    def duplicates(self) -> int:
        return self.read - self.added

    @property
    def missing_abstracts(self) -> int:
        return sum(summary.missing_abstracts for summary in self.imported)
