"""Earlier screening in a file: from Topsift, ASReview, Rayyan, or a column that the user names."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from unicodedata import normalize

from topsift.formats import native, values
from topsift.formats.reading import Fields, quoted
from topsift.records import Record, Screening, Verdict

Report = Callable[[str], None]

_WORDS: dict[Verdict | None, str] = {
    "include": "1 1.0 1,0 yes y true t i in include included inclusion relevant keep accept "
    "accepted eligible ja oui si sí sim wahr vrai",
    "exclude": "0 0.0 0,0 no n false f e ex out exclude excluded exclusion irrelevant notrelevant "
    "reject rejected ineligible nein nee non não falsch faux",
    "maybe": "maybe m ? unsure unclear uncertain conflict",
    None: "-1 -1.0 - unread unscreened unseen notseen undecided pending na n/a nan none null",
}
_VERDICTS = {word: verdict for verdict, words in _WORDS.items() for word in words.split()}
_DECISION_NAME = re.compile(
    r"label|inclu|exclu|decision|verdict|relevan|screen|eligib|select|status|vote", re.IGNORECASE
)
_LABEL = "asreview_label"
# What ASReview called its labels before `asreview_label`.
_OLD_LABELS = ("included", "final_included", "label_included", "included_label", "included_final")
_TICKED = ("1", "1.0", "true")
_ASREVIEW_NOTES = {"ASReview_relevant": "1", "ASReview_irrelevant": "0", "ASReview_not_seen": ""}
_NAMED_NOTE = re.compile(r"((?:topsift|asreview)_\w+): ?(.*)")
_NOTE_FIELDS = ("N1", "notes", "Notes", "NOTES", "note", "%Z")
_RAYYAN_PART = re.compile(r"(RAYYAN-INCLUSION|RAYYAN-LABELS|RAYYAN-EXCLUSION-REASONS|USER-NOTES):")
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_RAYYAN_VOTE = re.compile(r'"([^"]{1,200})" ?(?:=>|:) ?"(\w+)"')
_RAYYAN_NOTE = re.compile(rf"({_STRING})( ?(?:=>|:))?")


def verdict_of(text: str) -> Verdict | None:
    """The decision that a cell spells; KeyError if it spells none."""
    word = "".join(normalize("NFKC", text).lower().replace("_", "").split()).removesuffix(".")
    return _VERDICTS[word] if word else None


def lift_notes(fields: Fields, tag: str) -> None:
    """Turn the notes in which Topsift and ASReview keep their work into fields of their own."""
    kept = []
    for note in fields[tag]:
        if "topsift_" not in note and "asreview_" not in note and "ASReview_" not in note:
            kept.append(note)
            continue
        rest = []
        for line in note.split("\n"):  # EndNote joins notes; Zotero wraps each in <p>
            text = line.strip()
            if text.startswith("<p>"):
                text = values.unescape(text[3:].removesuffix("</p>"))
            if text in _ASREVIEW_NOTES:
                fields[_LABEL] = [_ASREVIEW_NOTES[text]]
            elif named := _NAMED_NOTE.fullmatch(text):
                fields[named[1]] = [native.from_line(named[2])]
            else:
                rest.append(line)
        kept.append("\n".join(rest))
    fields[tag] = kept


def asreview_column(columns: list[str]) -> str | None:
    """The column of labels, if a table is an export from any version of ASReview."""
    if not any(name.startswith("asreview_") for name in columns):
        return None
    older = (name for name in columns if name.lower() in _OLD_LABELS)
    return _LABEL if _LABEL in columns else next(older, _LABEL)


def take_screening(fields: Fields, label_column: str | None, report: Report) -> Screening | None:
    """Remove from `fields` what a screening tool left there."""
    if native.DECISION in fields:
        screening = _topsift(fields, report)
        # A Topsift export that has since been through ASReview: its label is the newer.
        newer = "asreview_time" in fields
        later = _asreview(fields, _LABEL, report)
        if newer:
            screening.verdict = later.verdict or screening.verdict
            screening.note = "\n".join(filter(None, (screening.note, later.note)))
            screening.tags += later.tags
    elif label_column or _LABEL in fields:
        screening = _asreview(fields, label_column or _LABEL, report)
    else:
        for name in _NOTE_FIELDS:
            for note in fields.get(name, ()):
                if "RAYYAN-" in note or "USER-NOTES:" in note:
                    return _rayyan(" | ".join(fields[name]), report)
        return None
    return None if screening == Screening() else screening


def _text(fields: Fields, name: str) -> str:
    return "\n".join(fields.pop(name, ()))


def _verdict(fields: Fields, name: str, report: Report) -> Verdict | None:
    text = _text(fields, name)
    try:
        return verdict_of(text)
    except KeyError:
        report(f"{quoted(text)} under {quoted(name)} is not a decision; the record is left unread")
        return None


def _number(fields: Fields, name: str) -> float | None:
    try:
        number = float(_text(fields, name).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _topsift(fields: Fields, report: Report) -> Screening:
    rank = _number(fields, "topsift_rank")
    return Screening(
        verdict=_verdict(fields, native.DECISION, report),
        tags=native.split(_text(fields, "topsift_tags")),
        rank=None if rank is None else int(rank),
        score=_number(fields, "topsift_score"),
        **{name: _text(fields, "topsift_" + name) for name in native.SCREENING_TEXTS},
    )


def _asreview(fields: Fields, label_column: str, report: Report) -> Screening:
    screening = Screening(verdict=_verdict(fields, label_column, report))
    notes = []
    for name in [name for name in fields if name.startswith(("asreview_", "exported_notes"))]:
        if name.startswith(("asreview_note", "exported_notes")):
            notes.append(_text(fields, name))
        elif name.startswith("asreview_tag_") and _text(fields, name).lower() in _TICKED:
            screening.tags.append(name.removeprefix("asreview_tag_").replace("_", "/", 1))
    screening.note = "\n".join(filter(None, notes))
    return screening


def _rayyan(notes: str, report: Report) -> Screening:
    pieces = _RAYYAN_PART.split(notes)
    parts = {k: v.strip(" |\n") for k, v in zip(pieces[1::2], pieces[2::2], strict=True)}
    votes = _RAYYAN_VOTE.findall(parts.get("RAYYAN-INCLUSION", ""))
    verdicts = {_VERDICTS.get(vote.lower()) for _, vote in votes} - {None}
    remarks = [
        native.from_line(text)
        for text, is_reviewer in _RAYYAN_NOTE.findall(parts.get("USER-NOTES", ""))
        if not is_reviewer
    ]
    if len(verdicts) > 1:
        summary = ", ".join(f"{who}: {vote}" for who, vote in votes)
        report(f"reviewers disagreed in Rayyan ({quoted(summary, 120)}); read as maybe")
        remarks.append(f"Conflict in Rayyan. {summary}")
        verdicts = {"maybe"}
    labels, reasons = (
        parts.get(name, "").split(" | ")[0]
        for name in ("RAYYAN-LABELS", "RAYYAN-EXCLUSION-REASONS")
    )
    return Screening(
        verdict=verdicts.pop() if verdicts else None,
        reason="; ".join(values.terms(reasons, commas=True)),
        note="\n".join(remarks),
        tags=values.terms(labels, commas=True),
    )


def likely_columns(names: Iterable[str], records: list[Record]) -> list[str]:
    """The columns whose name and values both suggest decisions."""
    likely = []
    for name in filter(_DECISION_NAME.search, names):
        texts = {record.extra[name][0] for record in records if name in record.extra}
        try:
            if any([verdict_of(text) for text in texts]):  # noqa: C419 (every text must parse)
                likely.append(name)
        except KeyError:
            continue
    return likely
