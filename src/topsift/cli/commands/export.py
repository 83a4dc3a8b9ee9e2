"""`topsift export`: the records with their decisions, or the decision log."""

from __future__ import annotations

from pathlib import Path

import click

from topsift.cli.options import review_argument, reviewer_option
from topsift.cli.terminal import json_option, print_json, progress
from topsift.wording import counted


@click.command("export")
@review_argument
@click.argument("out", type=Path)
@click.option(
    "--group",
    help="Only these: included, excluded, maybe, unscreened, conflicts, full-text (all sent to "
    "full text) or final (included on full text).",
)
@click.option("--log", is_flag=True, help="Write the log of every decision and undo, as CSV.")
@reviewer_option
@json_option
def command(
    path: Path, out: Path, group: str | None, log: bool, reviewer: str | None, as_json: bool
) -> None:
    """Write every publication with its decision, reason, note and rank.

    OUT's suffix gives the format: .ris, .csv, .tsv, .xlsx, .bib or .jsonl.
    """
    from topsift.review import Review

    if log and group:
        raise click.UsageError("The log is always written whole, so --log takes no --group.")
    with Review.open(path, reviewer) as review, progress("Exporting") as report:
        count = (
            review.export_log(out) if log else review.export(out, group or "all", progress=report)
        )
    if as_json:
        print_json({"out": str(out), "written": count})
    else:
        click.echo(f"Wrote {counted(count, 'line' if log else 'publication')} to {out}.")
