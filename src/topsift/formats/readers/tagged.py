"""Files in which each line starts with a tag, or continues the line before."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from topsift.formats import limits
from topsift.formats.reading import Fields, quoted
from topsift.formats.source import Source

# What databases print between records: counters, links, and lines about the export itself.
_FILLER = re.compile(
    r"[^\w\n]{0,99}(?:\d+\W{0,99})?$|EF\s*$|FN |VR |Record\W{1,3}\d|Link to |https?://"
    r"|(?:Provider|Content|Database|Tagformat):",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"(?:<\d+\.? ?>|Record #\d+ of \d+)\s*$")


@dataclass(frozen=True)
class Layout:
    """How one format marks its fields and records."""

    # Matches a tag, as group 1, up to where the value starts.
    tag: re.Pattern[str]
    # Tags that a record has once, near its start. Seen again, one starts the next record.
    starts: frozenset[str]
    # The tag that ends a record, if the format has one.
    last: str | None = None
    # Otherwise a blank line ends it, if what follows repeats one of those or of these.
    once: frozenset[str] = frozenset()
    # Whether lines wrap at a fixed width. A break then means nothing, except under these tags.
    wraps: bool = False
    lists: frozenset[str] = frozenset()


def entries(source: Source, layout: Layout) -> Iterator[tuple[int, Fields]]:
    """Split a file into records, each with the number of its first line."""
    blocks = _blocks(source, layout)
    return blocks if layout.last else _rejoin(source, blocks, layout)


def _blocks(source: Source, layout: Layout) -> Iterator[tuple[int, Fields]]:
    match_tag, starts, last = layout.tag.match, layout.starts, layout.last
    fields: Fields = {}
    texts: list[str] = []  # the values of the latest tag
    wrapped: list[str] = []  # the lines that continue its latest value
    tag = ""
    start = size = 0
    ended = False  # by a blank line, in a format without an end tag
    quiet = True  # stray text is reported once for each gap, and not above the first record

    def unwrap(text: str) -> str:
        gap = " " if layout.wraps and tag not in layout.lists else "\n"
        text = gap.join([text, *map(str.strip, wrapped)]).strip()
        _check_size(source, start, 0, text)
        return text

    for number, line in enumerate(source.lines(), 1):
        size += len(line)
        if size > limits.MAX_FIELD:
            _check_size(source, start if fields else number, size, line)
        match = match_tag(line)
        if match is None:
            if line.isspace():
                ended = last is None
            elif fields and not (_FILLER if ended else _COUNTER).match(line):
                wrapped.append(line)
            elif not quiet and not _FILLER.match(line):
                source.report(number, f"text outside any record is ignored: {quoted(line.strip())}")
                quiet = True
            continue

        if wrapped:
            while last and match[1] in starts and wrapped and _FILLER.match(wrapped[-1]):
                wrapped.pop()
            texts[-1] = unwrap(texts[-1])
            wrapped = []
        tag = match[1]
        if tag == last:
            if fields:
                yield start, fields
            fields, size, quiet = {}, 0, False
            continue
        if fields and (ended or (tag in starts and tag in fields)):
            if last:
                source.report(start, f"the record has no {last} line; it was read up to the next")
            yield start, fields
            fields, size = {}, len(line)
        if not fields:
            start, ended = number, False
        if tag in fields:
            texts = fields[tag]
            texts.append(line[match.end() :].strip())
        else:
            texts = fields[tag] = [line[match.end() :].strip()]

    if wrapped:
        texts[-1] = unwrap(texts[-1])
    if fields:
        if last:
            source.report(start, f"the last record has no {last} line; the file may be cut short")
        yield start, fields


def _rejoin(
    source: Source, blocks: Iterator[tuple[int, Fields]], layout: Layout
) -> Iterator[tuple[int, Fields]]:
    """Undo splits at blank lines inside a record, such as between paragraphs of its abstract."""
    start, size = 0, 0
    record: Fields = {}
    for line, fields in blocks:
        repeated = fields.keys() & record.keys() & (layout.starts | layout.once)
        opens = len(fields) > 1 and next(iter(fields)) in layout.starts
        if record and not repeated and not opens:
            for tag, texts in fields.items():
                record.setdefault(tag, []).extend(texts)
                size += sum(len(text) + len(tag) for text in texts)
            _check_size(source, start, size, "")
            continue
        if record:
            yield start, record
        start, record, size = line, fields, 0
    if record:
        yield start, record


def _check_size(source: Source, start: int, size: int, text: str) -> None:
    if len(text) > limits.MAX_FIELD:
        raise source.error(limits.FIELD_TOO_LONG, start)
    if size > limits.MAX_RECORD:
        raise source.error(limits.RECORD_TOO_LONG, start)
