"""`topsift demo`"""

from __future__ import annotations

from pathlib import Path

import click

from topsift.cli.local_server import LOOPBACK, announce, browser_option, port_option
from topsift.cli.terminal import progress


@click.command("demo")
@port_option
@browser_option
def command(port: int, no_browser: bool) -> None:
    """Try Topsift on a review of invented records. Nothing of it is kept."""
    from tempfile import TemporaryDirectory

    from topsift.review import Review
    from topsift.review.demo import create_demo
    from topsift.web import solo
    from topsift.web.server import listen
    from topsift.web.shelf import Shelf

    # Windows keeps a file that a job still has open.
    folder = TemporaryDirectory(prefix="topsift-", ignore_cleanup_errors=True)
    with listen(LOOPBACK, port) as listener, folder as scratch:
        # Reviews that are started from the page are real, so they go in the current folder.
        shelf = Shelf(Path())
        with progress("Inventing the records"):
            path = create_demo(Path(scratch, f"{shelf.new_name('demo')}.topsift"))
        name = shelf.adopt(path, Review.open(path))
        solo.run(shelf, listener, announce, not no_browser, name, practice=True)
