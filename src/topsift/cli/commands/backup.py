"""`topsift backup`"""

from __future__ import annotations

from pathlib import Path

import click

from topsift.cli.terminal import json_option, print_json, progress
from topsift.wording import counted


@click.command("backup")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@json_option
def command(folder: Path, out: Path, as_json: bool) -> None:
    """Copy a team server's accounts and reviews, even while it runs.

    OUT is a new folder. To restore, copy it to where it should live and run `topsift serve` on it.
    """
    from topsift.web.team.folder import ServerFolder

    with progress("Copying and checking"):
        backup = ServerFolder(folder).back_up(out)
    problems = list(backup.problems.values())
    if as_json:
        print_json({"out": str(out), "reviews": backup.reviews, "problems": problems})
    else:
        click.echo(f"Copied the accounts and {counted(len(backup.reviews), 'review')} to {out}.")
    if problems:
        raise click.ClickException("\n".join(f"Left out {problem}" for problem in problems))
