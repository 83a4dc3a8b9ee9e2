"""The second stage: full texts of the included and maybe records, and the studies they report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from topsift.checks import limited, one_of
from topsift.errors import TopsiftError
from topsift.records import Record
from topsift.review.handle import Part
from topsift.review.log import entries
from topsift.review.results import Entry, Page, paged
from topsift.review.storage import catalogue
from topsift.review.storage.view import IDS, View, passed

STATUSES = ("sought", "not_retrieved", "include", "exclude", "conflict")

# SQL for FROM: each publication sent to full text (a), with its standing there (f), if any.
SENT = """standings AS a LEFT JOIN standings AS f
    ON f.stage = 'full_text' AND f.publication = a.publication"""
_MEMBERS = f"(SELECT id FROM records WHERE publication IN {IDS})"


@dataclass(frozen=True)
class Study:
    name: str
    reports: list[Record]


class FullText(Part):
    def browse(self, status: str | None = None, page: int = 1, size: int = 50) -> Page[Entry]:
        with self._reading() as view:
            wanted = [one_of("status", status, STATUSES)] if status else STATUSES
            ids = [n for n, found in statuses(view).items() if found in wanted]
            return paged(ids, page, size, lambda shown: entries.load(view, shown))

    def counts(self) -> dict[str, int]:
        with self._reading() as view:
            return dict.fromkeys(STATUSES, 0) | Counter(statuses(view).values())

    def link(self, record_ids: Iterable[int], name: str = "") -> None:
        """Say that these publications, and any already linked to them, report one study.

        With the name of an existing study, they join it.
        """
        name = limited("study name", name, 500)
        with self._writing() as view:
            ids = list(dict.fromkeys(view.publication(n) for n in record_ids))
            if len(ids) < (1 if name else 2):
                raise TopsiftError("Choose at least two reports to link as one study.")
            linked = view.run(
                f"""SELECT record, name FROM study_reports WHERE study IN (
                SELECT study FROM study_reports WHERE record IN {_MEMBERS}
                OR name = :name COLLATE NOCASE) ORDER BY study""",
                ids=ids,
                name=name,
            ).fetchall()
            name = name or (linked[0][1] if linked else _name(catalogue.merged(view.db, ids)[0]))
            study = view.value("SELECT coalesce(max(study), 0) + 1 FROM study_reports")
            reports = {*ids, *(record for record, _ in linked)}
            view.insert_many("study_reports", 3, ((n, study, name) for n in reports))

    def unlink(self, record_id: int) -> None:
        with self._writing() as view:
            ids = [view.publication(record_id)]
            view.run(f"DELETE FROM study_reports WHERE record IN {_MEMBERS}", ids=ids)

    def studies(self) -> list[Study]:
        """The included studies. A report that is linked to no other is a study of its own."""
        with self._reading() as view:
            found = []
            for name, ids in studies(view):
                reports = catalogue.merged(view.db, ids)
                found.append(Study(name or _name(reports[0]), reports))
            return found


def statuses(view: View) -> dict[int, str]:
    """Each publication's status, which is the reviewer's own verdict while it is waiting."""
    return dict(
        view.run(
            f"""SELECT a.publication,
                iif(f.state = 'conflict', 'conflict', coalesce(f.verdict, v.verdict, 'sought'))
            FROM {SENT} LEFT JOIN votes AS v
                ON v.stage = 'full_text' AND v.publication = a.publication AND v.reviewer = :me
            WHERE {passed("a")} ORDER BY a.first"""
        )
    )


def studies(view: View) -> list[tuple[str | None, list[int]]]:
    """Each included study's name, if it was given one, and its included publications."""
    found: dict[int, tuple[str | None, list[int]]] = {}
    for publication, study, name in view.run(
        f"""SELECT a.publication, min(study), name FROM {SENT}
        JOIN records AS r ON r.publication = a.publication LEFT JOIN study_reports ON record = r.id
        WHERE {passed("a")} AND f.verdict = 'include' GROUP BY a.publication"""
    ):
        found.setdefault(study or -publication, (name, []))[1].append(publication)
    return list(found.values())


def _name(record: Record) -> str:
    """As reviewers name a study: by its first author and year."""
    if not record.authors:
        return record.title[:60] or f"Record {record.id}"
    return f"{record.authors[0].split(',')[0]} {record.year or ''}".strip()
