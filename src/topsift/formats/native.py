"""Topsift's own exports: a record and its screening as named texts, and back again unchanged.

Every writer uses these names. Reading them back needs none of the guesses that other files do.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable
from sys import intern
from typing import Any

from topsift.formats import values
from topsift.formats.dialect import LIST_FIELDS, TEXT_FIELDS
from topsift.formats.reading import Fields
from topsift.records import Record, Screening

DECISION = "topsift_decision"
# Extra fields that a format has no place for, as one JSON object.
OVERFLOW = "topsift_fields"
# Set by a reader on fields that are just as Topsift wrote them. No file can spell it.
VERBATIM = "\n"
UNREAD = "unread"
SCREENING_TEXTS = ("reason", "note", "full_text", "full_text_reason")
SCREENING_NAMES = (
    "topsift_rank", DECISION, "topsift_reason", "topsift_note", "topsift_tags", "topsift_score",
    "topsift_full_text", "topsift_full_text_reason",
)  # fmt: skip
# ASReview knows no maybe. Left unlabelled there, the record is shown again rather than lost.
ASREVIEW_LABELS = {"include": 1, "exclude": 0}

_ITEM = re.compile(r"(?:[^\\;]|\\.?)+", re.DOTALL)
_ESCAPED = re.compile(r"\\([\\;])")
_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_UNSAFE_IN_JSON = re.compile(r"[\x7f-\x9f\ufeff\ufffe\uffff]|[^\S ]|(?<= ) ")

# Put before the name of an extra column that Topsift or ASReview would take for one of its own.
ORIGINAL = "original: "
# A spreadsheet cell holds 32,767 UTF-16 units; longer text runs on into further columns.
CONTINUED = re.compile(r"(.*) \(continued (\d+)\)")


def join(items: Iterable[str]) -> str:
    return "; ".join([item.replace("\\", "\\\\").replace(";", "\\;") for item in items])


def split(text: str) -> list[str]:
    if "\\" in text:
        items = [_ESCAPED.sub(r"\1", item) for item in _ITEM.findall(text)]
    else:
        items = text.split(";")
    return list(filter(None, map(values.tidy, items)))


def screening_values(screening: Screening) -> tuple[str | float | None, ...]:
    """The values that go under SCREENING_NAMES."""
    score = screening.score
    return (
        None if screening.rank is None else int(screening.rank),
        screening.verdict or UNREAD,
        screening.reason,
        screening.note,
        join(screening.tags),
        float(score) if score is not None and math.isfinite(score) else None,
        screening.full_text,
        screening.full_text_reason,
    )


def screening_lines(screening: Screening) -> list[tuple[str, str]]:
    """Names and one-line texts, for formats in which a line break would start a new field."""
    return [
        (name, to_line(str(value)))
        for name, value in zip(SCREENING_NAMES, screening_values(screening), strict=True)
        if value is not None and value != ""
    ]


def to_json(value: object) -> str:
    """JSON on one line, which no tidying of white space can change."""
    text = _JSON.encode(value)
    if text.isprintable() and "  " not in text:
        return text
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def to_line(text: str) -> str:
    return text if text == values.tidy(text) and text[0] != '"' else to_json(text)


def from_line(line: str) -> str:
    text = from_json(line) if line.startswith('"') else None
    return text.encode(errors="replace").decode() if isinstance(text, str) else line


def take_overflow(fields: Fields) -> Fields:
    extra = from_json(fields[OVERFLOW][0]) if fields.get(OVERFLOW) else None
    if not isinstance(extra, dict) or not all(isinstance(v, list) for v in extra.values()):
        return {}
    del fields[OVERFLOW]
    return {values.tidy(name): list(map(str, texts)) for name, texts in extra.items()}


def build(fields: Fields) -> Record:
    """A record from fields under Topsift's own names, with one value for each item of a list."""
    record = Record()
    del fields[VERBATIM]
    for name in TEXT_FIELDS:
        if name in fields:
            setattr(record, name, values.tidy(" ".join(fields.pop(name))))
    for name in LIST_FIELDS:
        if name in fields:
            setattr(record, name, list(filter(None, map(values.tidy, fields.pop(name)))))
    if fields.get("year") and (year := values.year(fields["year"][0])):
        record.year = year
        del fields["year"]
    overflow = take_overflow(fields)
    named = [(name.removeprefix(ORIGINAL), texts) for name, texts in fields.items()]
    for name, texts in (*named, *overflow.items()):
        if kept := values.tidy_each(texts):
            record.extra.setdefault(intern(name), []).extend(kept)
    return record
