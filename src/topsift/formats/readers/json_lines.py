"""JSON Lines: one object for each record, as Topsift writes them or with a table's column names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from topsift.formats import limits, native, values
from topsift.formats.dialect import Parsed
from topsift.formats.readers import columns
from topsift.formats.reading import Fields, NoTitleColumnError
from topsift.formats.source import Source


def parse(source: Source, chosen: Mapping[str, str]) -> Parsed:
    # Any record may be the first to have a field, so the names take a pass of their own.
    names: dict[str, None] = {}
    for line, entry in _objects(source):
        names.update(dict.fromkeys(entry))
        if native.DECISION in entry:
            break
        if len(names) > limits.MAX_COLUMNS:
            raise source.error(limits.TOO_MANY_COLUMNS, line)
    header = list(dict.fromkeys(map(values.tidy, names)))
    dialect = columns.dialect(header)
    if not dialect.names["title"] and "title" not in chosen:
        raise NoTitleColumnError(source.name, header)
    entries = (source.checked(line, _fields(entry)) for line, entry in _objects(source))
    return Parsed("JSON Lines", entries, dialect, header)


def _objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            entry = native.from_json(line)
            if not isinstance(entry, dict):
                raise source.error("JSON must have one whole record on each line", number)
            yield number, entry


def _fields(entry: dict[str, Any]) -> Fields:
    own = native.DECISION in entry
    fields: Fields = {native.VERBATIM: [], native.DECISION: []} if own else {}
    for name, value in entry.items():
        if value is None or value == "" or value == [] or value == {}:
            continue
        texts = list(map(_text, value)) if isinstance(value, list) else [_text(value)]
        if name == "topsift_tags":
            texts = [native.join(texts)]
        elif isinstance(value, list) and not own:
            texts = ["\n".join(texts) + "\n"]  # the line break stops any splitting at commas
        fields[values.tidy(name)] = texts
    return fields


def _text(value: object) -> str:
    text = value if isinstance(value, str) else native.to_json(value)
    return text if text.isascii() else text.encode(errors="replace").decode()
