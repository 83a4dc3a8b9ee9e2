"""Read a file into records, with its problems and any screening already done."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from topsift.errors import FileError, StrPath, TopsiftError
from topsift.formats import limits, native, values
from topsift.formats.decisions import asreview_column, likely_columns, take_screening, verdict_of
from topsift.formats.dialect import MAPPABLE, Parsed
from topsift.formats.readers import columns as column_names
from topsift.formats.readers import detect
from topsift.formats.reading import Fields, Reading, listing, quoted
from topsift.formats.source import Source, open_source
from topsift.memory import collector_paused
from topsift.records import Record, Screening, Verdict


def read(path: StrPath) -> list[Record]:
    """The records in a search export of any supported format, in the file's order."""
    return read_file(path).records


def read_file(
    path: StrPath,
    *,
    columns: Mapping[str, str] | None = None,
    decisions: str | None = None,
    name: str | None = None,
) -> Reading:
    """Read a search export, or raise FileError.

    `columns` says which column holds a field, as in {"title": "Naam"}. `decisions` names a column
    to take decisions from. `name` is what messages call the file.
    """
    with open_source(path, name) as source, collector_paused():
        return _read(source, columns or {}, decisions, need_labels=False)


def read_labelled(path: StrPath, column: str = "label") -> tuple[list[Record], list[bool]]:
    """Every row of a fully screened file, and whether it is relevant. No record holds its label."""
    with open_source(path) as source, collector_paused():
        reading = _read(source, {}, column, need_labels=True)
    truth = [reading.screenings[row].verdict == "include" for row in range(len(reading.records))]
    return reading.records, truth


def _read(
    source: Source, chosen: Mapping[str, str], decisions: str | None, need_labels: bool
) -> Reading:
    for role in chosen:
        if role not in MAPPABLE:
            raise TopsiftError(f"{quoted(role)} is not a field; choose from {', '.join(MAPPABLE)}")
    parsed = detect.parse(source, chosen)
    dialect = parsed.dialect
    if chosen and parsed.columns:
        dialect = dialect.with_names({r: _column(source, parsed, n) for r, n in chosen.items()})
    # A screening tool's export serves as labelled data without a column called "label".
    optional = need_labels and decisions == "label"
    if decisions and parsed.columns:
        try:
            decisions = _column(source, parsed, decisions)
        except FileError:
            if not optional:
                raise
    label_column = asreview_column(parsed.columns)

    reading = Reading(parsed.format, columns=parsed.columns)
    kept_names: set[str] = set()
    found_decisions = False
    for line, fields in parsed.entries:
        row = len(reading.records)
        if row == limits.MAX_RECORDS:
            raise source.error(limits.TOO_MANY_RECORDS, line)
        named = decisions is not None and decisions in fields
        verdict = _named_verdict(source, line, fields, decisions) if decisions and named else None
        screening = take_screening(fields, label_column, partial(source.report, line))
        screening = parsed.screenings.get(row, screening)
        if verdict:
            screening = screening or Screening()
            screening.verdict = verdict
        found_decisions |= named
        if need_labels:
            in_column = named or not optional or decisions in parsed.columns
            label = verdict if in_column else screening and screening.verdict
            if label not in ("include", "exclude"):
                raise _unlabelled(source, parsed, line, decisions or "")
        record = native.build(fields) if native.VERBATIM in fields else dialect.build(fields)
        if not record.title:
            lacks = "title" if record.abstract else "title and no abstract"
            source.report(line, f"record {row + 1} has no {lacks}; it is kept")
        if screening:
            reading.screenings[row] = screening
        reading.records.append(record)
        kept_names.update(record.extra)
        if len(kept_names) > limits.MAX_COLUMNS:
            raise source.error(limits.TOO_MANY_COLUMNS, line)

    values.forget()
    if not reading.records:
        raise source.error(f"it looks like {parsed.format} but holds no records")
    if decisions and not (found_decisions or parsed.columns or need_labels):
        raise source.error(f"no record has a field {quoted(decisions)} to take decisions from")
    if not need_labels:
        offered = [name for name in parsed.columns if name in kept_names]
        reading.decision_columns = likely_columns(offered, reading.records)
    # A reader that passes over the file twice meets its problems twice.
    reading.problems = sorted(dict.fromkeys(source.problems), key=lambda found: found.line or 0)
    return reading


def _column(source: Source, parsed: Parsed, wanted: str) -> str:
    """The column that the user means, whatever the case or spacing."""
    if wanted in parsed.columns:
        return wanted
    for name in parsed.columns:
        if column_names.key(name) == column_names.key(wanted):
            return name
    raise source.error(f"no column {quoted(wanted)} among {listing(parsed.columns)}")


def _named_verdict(source: Source, line: int | None, fields: Fields, name: str) -> Verdict | None:
    # Topsift's own column is read again with the rest of its screening.
    text = " ".join(fields[name] if name == native.DECISION else fields.pop(name))
    try:
        return verdict_of(text)
    except KeyError:
        expected = "use 1 or 0, yes or no, include or exclude"
        cause = f"{quoted(text)} under {quoted(name)} is not a decision; {expected}"
        raise source.error(cause, line) from None


def _unlabelled(source: Source, parsed: Parsed, line: int | None, name: str) -> FileError:
    exported = any(column.startswith(("asreview_", "topsift_")) for column in parsed.columns)
    if parsed.columns and name not in parsed.columns and not exported:
        return source.error(f"no column {quoted(name)} among {listing(parsed.columns)}")
    cause = f"this record has no {quoted(name)} of 1 or 0, and every record needs one"
    return source.error(cause, line)
