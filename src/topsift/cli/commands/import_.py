"""`topsift import`: create or extend a review."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topsift.cli.options import (
    columns_option,
    files_argument,
    open_or_create,
    review_argument,
    reviewer_option,
)
from topsift.cli.terminal import json_option, print_counts, print_json, print_problems, progress

if TYPE_CHECKING:
    from topsift.review import ImportSummary


@click.command("import")
@review_argument
@files_argument
@columns_option
@click.option("--decisions", metavar="COLUMN", help="Take this column as decisions already made.")
@click.option("--database", default="", help="Where the search was run, for the report.")
@click.option("--date", default="", help="When the search was run.")
@click.option("--query", default="", help="What was searched for.")
@click.option(
    "--arm",
    default="databases",
    show_default=True,
    help="Its place in the PRISMA diagram: databases, registers, citations or other.",
)
@reviewer_option
@json_option
def command(
    path: Path, files: tuple[Path, ...], reviewer: str | None, as_json: bool, **options: Any
) -> None:
    """Add search exports to REVIEW, creating it if need be.

    Duplicates are merged, also with the records already there. If any file cannot be read,
    nothing changes.
    """
    with open_or_create(path, reviewer) as review, progress("Reading") as report:
        summary = review.add(*files, progress=report, **options)
        publications = review.status().publications
    if as_json:
        print_json(summary.as_dict() | {"publications": publications})
    else:
        _show(summary, publications)


def _show(summary: ImportSummary, publications: int) -> None:
    print_problems(summary.problems)
    counts = {
        "Records read": summary.read,
        "Without an abstract": summary.missing_abstracts,
        "Duplicates": summary.duplicates,
        "New publications": summary.added,
        **({"Decisions taken over": summary.decisions} if summary.decisions else {}),
        "Publications in the review": publications,
    }
    print_counts(counts)
    for file in summary.files:
        if file.already_imported:
            click.echo(f"{file.name} was imported before, so none of its records were added.")
        for column in file.decision_columns:
            click.echo(
                f'{file.name}: "{column}" looks like decisions. To use them, import it again '
                f'with --decisions "{column}".'
            )
    if summary.possible:
        click.echo(
            f"Possible duplicates, both kept: {summary.possible:,}. "
            "`topsift screen` shows them side by side."
        )
