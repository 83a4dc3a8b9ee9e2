"""RIS that reference managers and ASReview read. The screening travels in notes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO

from topsift.formats import native, ris, values
from topsift.formats.dialect import LIST_FIELDS
from topsift.formats.writers import Screened
from topsift.records import Record, Screening

_ASREVIEW_NOTES = {"include": "ASReview_relevant", "exclude": "ASReview_irrelevant"}
_MARKS = ("topsift_", "asreview_", "ASReview_")


def write(file: IO[str], entries: Screened) -> None:
    for record, screening in entries:
        lines = [f"{tag}  - {text}\r\n" for tag, text in _fields(record, screening)]
        file.write("".join(lines) + "ER  - \r\n\r\n")


def _fields(record: Record, screening: Screening) -> Iterator[tuple[str, str]]:
    extra = dict(record.extra)
    kind = ris.reference_type(record.publication_types)
    own_kind = extra.get("TY", [kind])
    if own_kind != [kind] and len(own_kind) == 1 and own_kind[0].isalpha():
        kind = extra.pop("TY")[0]
    yield "TY", kind

    for name, tag in ris.TAGS.items():
        value = getattr(record, name)
        if name in LIST_FIELDS:
            yield from ((tag, values.tidy(item)) for item in value)
        elif name == "pages" and all(ends := value.partition("-")) and " " not in value:
            yield from ((tag, values.tidy(ends[0])), ("EP", values.tidy(ends[2])))
        elif value:
            yield tag, values.tidy(str(value))

    # ASReview takes the first note that names a label, so this one goes before any other.
    yield "N1", _ASREVIEW_NOTES.get(screening.verdict or "", "ASReview_not_seen")
    yield from (("N1", f"{name}: {text}") for name, text in native.screening_lines(screening))
    overflow = {}
    for name, texts in extra.items():
        if _fits(record, name, texts):
            # Indented, a further line of text can never be taken for a tag.
            yield from ((name, values.tidy_lines(text).replace("\n", "\r\n   ")) for text in texts)
        else:
            overflow[name] = texts
    if overflow:
        yield "N1", f"{native.OVERFLOW}: {native.to_json(overflow)}"


def _fits(record: Record, tag: str, texts: list[str]) -> bool:
    """Whether an extra field, written under its own tag, would be read back as it is."""
    if tag == "N1":
        return not any(mark in text for text in texts for mark in _MARKS)
    if tag == "AN":
        return bool(record.pmid or (texts and not texts[0].isdigit()))
    return tag in ris.OTHER_TAGS or (tag == "UR" and bool(record.url))
