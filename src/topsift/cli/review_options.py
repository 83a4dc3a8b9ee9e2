"""Arguments and options that the commands on a review file share."""

from __future__ import annotations

from pathlib import Path

import click

review_argument = click.argument("path", metavar="REVIEW", type=Path)
files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
reviewer_option = click.option(
    "--reviewer", metavar="NAME", help="Act as this member of a team, and see what they may see."
)


def _mapping(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        field, _, column = pair.partition("=")
        if not column:
            raise click.BadParameter(f"{pair!r} should look like title=Titel.")
        mapping[field.strip().lower()] = column
    return mapping


columns_option = click.option(
    "--column",
    "columns",
    metavar="FIELD=NAME",
    multiple=True,
    callback=_mapping,
    help="Take a field from the column of this name, as in title=Titel. Can be repeated.",
)
