"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from topsift.errors import FileError, TopsiftError

if TYPE_CHECKING:
    from topsift.review import Review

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


def open_or_create(path: Path, reviewer: str | None) -> Review:
    """The REVIEW before some FILEs. It is easy to forget, which puts a search in its place."""
    from topsift.review import SUFFIX, Review

    try:
        return Review.open_or_create(path, reviewer)
    except FileError as error:
        if path.suffix == SUFFIX or not path.is_file():
            raise
        hint = f"If it is a search, name a review before it, such as my-review{SUFFIX}"
        raise TopsiftError(f"{error}. {hint}") from error
