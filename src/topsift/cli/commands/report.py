"""`topsift report`"""

from __future__ import annotations

from pathlib import Path

import click

from topsift.cli.options import review_argument, reviewer_option
from topsift.cli.terminal import progress


@click.command("report")
@review_argument
@click.argument("out", type=Path)
@reviewer_option
def command(path: Path, out: Path, reviewer: str | None) -> None:
    """Write the PRISMA 2020 report.

    OUT.html is one printable file with the flow diagram, a methods paragraph, the searches and
    the recall plot. OUT.svg or OUT.png is the flow diagram alone.
    """
    with progress("Writing the report"):
        from topsift.reports.report import write_report
        from topsift.review import Review

        with Review.open(path, reviewer) as review:
            write_report(review, out)
    click.echo(f"Wrote {out}.")
