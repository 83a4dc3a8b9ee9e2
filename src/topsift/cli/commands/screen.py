"""`topsift screen`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from topsift.cli.local_server import LOOPBACK, announce, browser_option, port_option
from topsift.cli.options import open_or_create, reviewer_option
from topsift.cli.terminal import print_problems, progress
from topsift.wording import counted

if TYPE_CHECKING:
    from topsift.review import Review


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
        with open_or_create(path, reviewer) as review:
            if files:
                _add(review, files)
            shelf = Shelf(path.parent)
            solo.run(shelf, listener, announce, not no_browser, shelf.adopt(path, review))


def _add(review: Review, files: tuple[Path, ...]) -> None:
    with progress("Importing") as report:
        summary = review.add(*files, progress=report)
    print_problems(summary.problems)
    click.echo(
        f"Read {counted(summary.read, 'record')}: {summary.added:,} new, "
        f"{counted(summary.duplicates, 'duplicate')}, "
        f"{summary.missing_abstracts:,} without an abstract.",
        err=True,
    )
