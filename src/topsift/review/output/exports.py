"""Giving a review's records and log back as files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path

from topsift.checks import one_of
from topsift.errors import FileError, StrPath
from topsift.records import Record, Screening
from topsift.review.collection import browsing, imports
from topsift.review.handle import Handle
from topsift.review.log import decisions, entries
from topsift.review.log.decisions import Decision
from topsift.review.results import Entry, Report
from topsift.review.screening import full_text
from topsift.review.stages import ABSTRACT
from topsift.review.storage import catalogue, protocol
from topsift.review.storage.view import View

_BY_DECISION = {
    "all": None,
    "included": "include",
    "excluded": "exclude",
    "maybe": "maybe",
    "unscreened": "unscreened",
    "conflicts": "conflict",
}
GROUPS = (*_BY_DECISION, "full-text", "final")


def export(handle: Handle, path: StrPath, group: str, report: Report) -> int:
    from topsift.formats import check_export, write

    with handle.reading() as view:
        ids = _group(view, one_of("group", group, GROUPS))
        check_export(path, [view.store.path])
        spare_inputs(view, path)
        ranks = _ranks(handle, view, ids, report)

        def rows() -> Iterator[tuple[Record, Screening]]:
            for done, chunk in enumerate(catalogue.chunks(ids)):
                report(done * catalogue.CHUNK, len(ids), "Writing")
                for entry in entries.load(view, chunk):
                    yield entry.record, _screening(entry, *ranks.get(entry.id, (None, None)))

        return write(path, rows())


def export_log(view: View, path: StrPath) -> int:
    from topsift.formats.formulas import SafeCsvWriter
    from topsift.formats.output import atomic_write

    if Path(path).suffix.lower() != ".csv":
        raise FileError(path, "the decision log is CSV, so its name must end in .csv")
    spare_inputs(view, path)
    log = decisions.read(view)
    with atomic_write(path, encoding="utf-8-sig") as file:
        writer = SafeCsvWriter(file)
        writer.writerow(column.name for column in fields(Decision))
        writer.writerows(map(astuple, log))
    return len(log)


def spare_inputs(view: View, path: StrPath) -> None:
    """Refuse to write over the review, or a file that its records came from."""
    from topsift.formats.output import check_target

    check_target(path, [view.store.path])
    inputs = " ".join(view.column("SELECT fingerprints FROM searches"))
    if any(mark in inputs for mark in imports.fingerprints(Path(path))):
        raise FileError(path, "this is one of the review's search files; choose another name")


def _group(view: View, group: str) -> list[int]:
    if group in _BY_DECISION:
        return browsing.find(view, decision=_BY_DECISION[group])
    statuses = full_text.statuses(view)
    return sorted(n for n in statuses if group == "full-text" or statuses[n] == "include")


def can_rank(view: View) -> bool:
    taught = "verdict" if ABSTRACT in view.blind else "leaning"
    return bool(
        protocol.load(view.db).wanted
        or view.value(f"SELECT 1 FROM standings WHERE stage = 'abstract' AND {taught} IS NOT NULL")
    )


def _ranks(
    handle: Handle, view: View, wanted: Sequence[int], report: Report
) -> dict[int, tuple[int, float | None]]:
    """The screened publications in the order of reading, then the unread by their scores."""
    screened = view.column(
        """SELECT publication FROM standings AS s WHERE stage = 'abstract' AND (verdict IS NOT NULL
            OR EXISTS (SELECT 1 FROM votes
                WHERE stage = 'abstract' AND publication = s.publication AND reviewer = :me))
        ORDER BY first"""
    )
    order: list[tuple[int, float | None]] = [(n, None) for n in screened]
    if not set(screened).issuperset(wanted) and can_rank(view):
        with handle.model(view, report) as model:
            order += model.best_first(browsing.find(view, decision="unscreened"))
    return {n: (place, score) for place, (n, score) in enumerate(order, 1)}


def _screening(entry: Entry, rank: int | None, score: float | None) -> Screening:
    signed = [f"{name}: {note}" for name, note in entry.notes.items()]
    screening = Screening(
        verdict=entry.verdict,  # type: ignore[arg-type]
        reason=entry.reason,
        note="\n\n".join(signed if len(signed) > 1 else entry.notes.values()),
        tags=entry.tags,
        rank=rank,
        score=score,
    )
    if second := entry.full_text:
        status = "conflict" if second.state == "conflict" else second.verdict or "sought"
        screening.full_text, screening.full_text_reason = status.replace("_", " "), second.reason
    return screening
