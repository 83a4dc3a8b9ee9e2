"""ASReview project files: the dataset as it was imported, and the decisions made on it."""

from __future__ import annotations

import shutil
import sqlite3
import zipfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topsift.errors import FileError
from topsift.formats import limits, native, values
from topsift.formats.dialect import Parsed
from topsift.formats.readers import columns
from topsift.formats.reading import Fields
from topsift.formats.source import Source
from topsift.records import Screening, Verdict

_FORMAT = "ASReview project"
_FIELDS = ["title", "abstract", "authors", "keywords", "year", "doi", "url"]
_VERDICTS: dict[object, Verdict] = {1: "include", 0: "exclude"}


def parse(
    source: Source, archive: zipfile.ZipFile, parse_member: Callable[[str], Parsed]
) -> Parsed:
    names = archive.namelist()
    if "results.db" not in names:
        raise source.error(
            "this project is from before ASReview 3; open it there, or export its dataset as CSV"
        )
    rows, results = _tables(source, source.member(archive, "results.db"))
    screenings = {}
    for position, (record_id, included, *_) in enumerate(rows):
        label, note, tags = results.get(record_id, (included, None, None))
        screening = Screening(_VERDICTS.get(label), note=str(note or ""), tags=_checked(tags))
        if screening != Screening():
            screenings[position] = screening

    stored = [source.checked(None, _fields(row[2:])) for row in rows]
    # The database lacks fields, such as the journal, that only the original dataset has.
    datasets = [name for name in names if name.startswith("data/") and not name.endswith("/")]
    if len(datasets) == 1 and (parsed := _matching(parse_member, datasets[0], stored)):
        return replace(parsed, format=_FORMAT, screenings=screenings)
    source.report(None, "the project's dataset cannot be matched; journals and PMIDs are missing")
    return Parsed(_FORMAT, iter(stored), columns.dialect(_FIELDS), screenings=screenings)


def _tables(source: Source, database: Source) -> tuple[list[Any], dict[int, Any]]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "results.db")
        with path.open("wb") as copy:
            database.file.seek(0)
            shutil.copyfileobj(database.file, copy)
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_RECORD)
                return _query(source, connection)
        except (sqlite3.Error, UnicodeError) as error:
            raise source.error("the project's database is damaged") from error


def _query(source: Source, connection: sqlite3.Connection) -> tuple[list[Any], dict[int, Any]]:
    # A view or a computed column could run, or grow, without end.
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    for table in ("record", "results"):
        described = connection.execute(f"PRAGMA table_xinfo({table})").fetchall()
        computed = {column[1] for column in described if column[-1]} - {"group_id"}
        if (table,) not in tables or computed:
            raise source.error("the project's database is not laid out as ASReview 3 does")
        if connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] > limits.MAX_RECORDS:
            raise source.error(limits.TOO_MANY_RECORDS)
    rows = connection.execute(
        f"SELECT record_id, included, {', '.join(_FIELDS)} FROM record ORDER BY dataset_row"
    ).fetchall()
    results = connection.execute("SELECT record_id, label, note, tags FROM results")
    return rows, {row[0]: row[1:] for row in results}


def _fields(row: tuple[Any, ...]) -> Fields:
    fields = {name: [str(value)] for name, value in zip(_FIELDS, row, strict=True) if value}
    for name in fields.keys() & {"authors", "keywords"}:
        items = native.from_json(fields[name][0])
        fields[name] = ["\n".join(map(str, items)) + "\n"] if isinstance(items, list) else []
    return fields


def _checked(tags: object) -> list[str]:
    """The ticked tags, as "group/value"."""
    try:
        return [
            values.tidy(f"{group['export']}/{value['export']}")
            for group in native.from_json(str(tags))
            for value in group["values"]
            if value.get("checked")
        ]
    except (TypeError, KeyError, AttributeError):
        return []


def _matching(
    parse_member: Callable[[str], Parsed], name: str, stored: list[tuple[int | None, Fields]]
) -> Parsed | None:
    """The dataset, if its records are the database's one for one: decisions go by position."""
    try:
        parsed = parse_member(name)
        entries = list(parsed.entries)
    except FileError:
        return None
    if len(entries) != len(stored):
        return None
    title_names = ("title", *parsed.dialect.names["title"])
    for (_, fields), (_, known) in zip(entries, stored, strict=True):
        titles = {columns.key(text) for name in title_names for text in fields.get(name, ())}
        wanted = columns.key("".join(known.get("title", ())))[:40]
        if wanted and not any(title.startswith(wanted) for title in titles):
            return None
    return replace(parsed, entries=iter(entries))
