"""Scoring records that are not part of the review."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from topsift.errors import StrPath, TopsiftError
from topsift.records import Record, Screening
from topsift.review.collection import imports
from topsift.review.output import exports
from topsift.review.results import Report
from topsift.review.stages import ABSTRACT
from topsift.review.storage import protocol
from topsift.review.storage.view import View

ALREADY_THERE = "already in the review"


def rank(
    view: View,
    paths: Sequence[StrPath],
    out: StrPath | None,
    columns: Mapping[str, str] | None,
    report: Report,
    problems: list[str],
) -> list[tuple[Record, Screening]]:
    from topsift.formats import check_export, write

    if out is not None:
        exports.spare_inputs(view, out)
        check_export(out, paths)
    sources = imports.read_sources(view.store.path, paths, None, report, columns)
    problems += imports.problems(sources)
    ranked = _ranked(view, [record for source in sources for record in source.records], report)
    if out is not None:
        write(out, ranked)
    return ranked


def _ranked(view: View, new: Sequence[Record], report: Report) -> list[tuple[Record, Screening]]:
    """Every record, best first. Those that the review already has are tagged as such."""
    from topsift.review.ranking.model import Corpus, Model

    if not exports.can_rank(view):
        raise TopsiftError(
            "There is nothing to rank by yet: screen some records or set a question."
        )
    if not new:
        return []
    report(0, None, "Looking for duplicates")
    known, found = imports.match(view, new)
    repeated = {
        row - len(known) for group in found.groups if group[0] < len(known) for row in group
    }
    # Features are made of old and new records together, as they would be after an import.
    settings = protocol.load(view.db)
    corpus = Corpus.load(view.db, settings.recipe, None, report, new)
    model = Model(corpus, settings, blind=ABSTRACT in view.blind)
    model.follow(view.db, settings)
    ids = corpus.ids[-len(new) :]
    ranked = []
    for place, (n, score) in enumerate(model.best_first(ids), 1):
        row = n - int(ids[0])
        tags = [ALREADY_THERE] if row in repeated else []
        ranked.append((new[row], Screening(rank=place, score=score, tags=tags)))
    return ranked
