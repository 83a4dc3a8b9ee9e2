"""`topsift screen`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from topsift.cli.review_options import reviewer_option
from topsift.cli.terminal import progress

if TYPE_CHECKING:
    from topsift.review import Review

LOOPBACK = "127.0.0.1"

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on.  [default: any free one]",
)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the link.")


@click.command("screen")
@click.argument("path", metavar="[REVIEW]", required=False, type=click.Path(path_type=Path))
@click.argument("files", metavar="[FILE...]", nargs=-1, type=click.Path(path_type=Path))
@port_option
@browser_option
@reviewer_option
def command(
    path: Path | None, files: tuple[Path, ...], port: int, no_browser: bool, reviewer: str | None
) -> None:
    """Create or open REVIEW, add the files, and screen in the browser.

    Without REVIEW, or with a folder in its place, list the reviews in that folder.
    """
    from topsift.review import Review
    from topsift.web import solo
    from topsift.web.server import listen
    from topsift.web.shelf import Shelf

    path = path or Path()
    with listen(LOOPBACK, port) as listener:
        if path.is_dir() and not files:
            if reviewer:
                raise click.UsageError("--reviewer needs a review, not a folder.")
            solo.run(Shelf(path), listener, announce, not no_browser)
            return
        with Review.open_or_create(path, reviewer) as review:
            if files:
                _add(review, files)
            shelf = Shelf(path.parent)
            solo.run(shelf, listener, announce, not no_browser, shelf.adopt(path, review))


def _add(review: Review, files: tuple[Path, ...]) -> None:
    with progress("Importing") as report:
        summary = review.add(*files, progress=report)
    for problem in summary.problems:
        click.echo(problem, err=True)
    click.echo(
        f"Read {summary.read:,} records: {summary.added:,} new, {summary.duplicates:,} duplicates,"
        f" {summary.missing_abstracts:,} without an abstract.",
        err=True,
    )


def announce(link: str) -> None:
    click.echo(f"Topsift is at {link}")
    click.echo("Leave this running while you screen. Ctrl+C stops it.", err=True)
