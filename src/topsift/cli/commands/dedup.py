"""`topsift dedup`: remove duplicates from exports, without starting a review."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topsift.cli.options import columns_option, files_argument
from topsift.cli.terminal import (
    json_option,
    print_counts,
    print_json,
    print_problems,
    print_table,
    progress,
)

if TYPE_CHECKING:
    from topsift.records import Record, Screening

PAIRS_SHOWN = 10


@click.command("dedup")
@files_argument
@click.option("--out", type=Path, help="Write one record for each publication to this file.")
@columns_option
@json_option
def command(
    files: tuple[Path, ...], out: Path | None, columns: dict[str, str], as_json: bool
) -> None:
    """Find the duplicates in one or more exports.

    Sure matches are merged; doubtful pairs are listed and both kept. Rows count from 0, through
    the files in the order given.
    """
    from topsift import formats
    from topsift.duplicates import find_duplicates

    if out:
        formats.check_export(out, files)
    records: list[Record] = []
    screenings: dict[int, Screening] = {}
    problems: list[str] = []
    with progress("Reading") as report:
        for file in files:
            reading = formats.read_file(file, columns=columns)
            screenings |= {len(records) + row: s for row, s in reading.screenings.items()}
            records += reading.records
            problems += [f"{file}: {problem}" for problem in reading.problems]
        report(0, None, "Finding duplicates")
        found = find_duplicates(records)
        if out:
            report(0, None, "Writing")
            formats.write(out, _publications(records, screenings, found.groups), protected=files)

    duplicates = sum(len(group) - 1 for group in found.groups)
    counts = {
        "read": len(records),
        "duplicates": duplicates,
        "publications": len(records) - duplicates,
    }
    if as_json:
        print_json(
            counts | {"groups": found.groups, "possible": found.possible, "problems": problems}
        )
        return
    print_problems(problems)
    labels = ("Records read", "Duplicates merged", "Publications", "Doubtful pairs, both kept")
    numbers = (*counts.values(), len(found.possible))
    print_counts(dict(zip(labels, numbers, strict=True)))
    if found.possible:
        _show_pairs(records, found.possible)
    click.echo(f"\nWrote {out}." if out else "\nNothing was written: add --out FILE to save them.")


def _publications(
    records: list[Record], screenings: dict[int, Screening], groups: list[list[int]]
) -> Iterator[tuple[Record, Screening]]:
    from topsift.duplicates import merge_records, merge_screenings
    from topsift.records import Screening

    group_of = {row: group for group in groups for row in group}
    for row, record in enumerate(records):
        group = group_of.get(row)
        if group is None:
            yield record, screenings.get(row) or Screening()
        elif row == group[0]:
            yield (
                merge_records([records[copy] for copy in group]),
                merge_screenings([screenings[copy] for copy in group if copy in screenings]),
            )


def _show_pairs(records: list[Record], pairs: list[tuple[int, int]]) -> None:
    lines = []
    for number, pair in enumerate(pairs[:PAIRS_SHOWN], 1):
        for label, row in zip((number, ""), pair, strict=True):
            record = records[row]
            parts = (record.journal, record.year, record.volume, record.pages)
            lines.append((label, row, record.title, " ".join(str(p) for p in parts if p)))
    click.echo()
    print_table(lines, header=("Pair", "Row", "Title", "Source"))
    if len(pairs) > PAIRS_SHOWN:
        click.echo(
            f"--json lists all {len(pairs):,} pairs; `topsift screen` shows them side by side."
        )
