"""One record from several that describe the same publication."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import fields
from operator import attrgetter

from topsift.records import Record, Screening

_FIELDS = [field.name for field in fields(Record) if field.name not in ("id", "extra")]
_values = attrgetter(*_FIELDS)


def most_complete(records: Sequence[Record]) -> int:
    """The index of the record that gives a reviewer most to go on. The first wins a tie."""
    scores = list(map(_completeness, records))
    return scores.index(max(scores))


def merge_records(records: Sequence[Record]) -> Record:
    """A copy of the most complete record, with its gaps filled and everyone's keywords."""
    ranked = sorted(records, key=_completeness, reverse=True)
    merged = copy(ranked[0])
    for name in _FIELDS:
        for record in ranked:
            if value := getattr(record, name):
                setattr(merged, name, value)
                break
    merged.authors = list(merged.authors)
    merged.keywords = _united([record.keywords for record in ranked])
    merged.publication_types = _united([record.publication_types for record in ranked])
    # Tags mean different things in different databases, so the others' extras stay with them.
    merged.extra = {tag: list(values) for tag, values in merged.extra.items()}
    return merged


def _completeness(record: Record) -> tuple[int, int, int]:
    # An abstract counts first, by its order of magnitude, so that a cut-off one loses.
    filled = sum(map(bool, _values(record)))
    return len(record.abstract).bit_length(), filled, len(record.abstract)


def _united(lists: list[list[str]]) -> list[str]:
    spellings: dict[str, str] = {}
    for terms in lists:
        for term in terms:
            spellings.setdefault(term.casefold(), term)
    return list(spellings.values())


def merge_screenings(screenings: Sequence[Screening]) -> Screening:
    """The copies' decisions as one. Where they disagree it is a maybe, and its note says why."""
    decided = [screening for screening in screenings if screening.verdict]
    merged = copy(next(iter(decided or screenings), Screening()))
    notes = [screening.note for screening in screenings if screening.note]
    if len({screening.verdict for screening in decided}) > 1:
        votes = (f"{s.verdict} ({s.reason})" if s.reason else f"{s.verdict}" for s in decided)
        notes.append(f"Its copies were decided differently: {', '.join(votes)}.")
        merged.verdict, merged.reason = "maybe", ""
    if len(outcomes := {s.full_text: s for s in screenings if s.full_text}) == 1:
        (assessed,) = outcomes.values()
        merged.full_text, merged.full_text_reason = assessed.full_text, assessed.full_text_reason
    elif outcomes:
        notes.append(f"Its copies' full texts were decided differently: {', '.join(outcomes)}.")
        merged.full_text = merged.full_text_reason = ""
    merged.note = "\n".join(dict.fromkeys(notes))
    merged.tags = _united([screening.tags for screening in screenings])
    return merged
