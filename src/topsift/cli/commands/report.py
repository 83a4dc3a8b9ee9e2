"""`topsift report`"""

from __future__ import annotations

from pathlib import Path

import click


@click.command("report")
@click.argument("path", metavar="REVIEW", type=click.Path(path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
def command(path: Path, out: Path) -> None:
    """Write the PRISMA 2020 report.

    OUT.html is one printable file with the flow diagram, a methods paragraph, the searches and
    the recall plot. OUT.svg or OUT.png is the flow diagram alone.
    """
    from topsift.reports.report import write_report
    from topsift.review import Review

    with Review.open(path) as review:
        write_report(review, out)
    click.echo(f"Wrote {out}.")
