"""`topsift configure`: show or change a review's question, target and ranking."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from topsift.cli.options import review_argument, reviewer_option
from topsift.cli.terminal import json_option, print_json, print_table


@click.command("configure")
@review_argument
@click.option("--title", help="The review's title.")
@click.option("--question", help="The review question. Ranking uses it at once.")
@click.option("--criteria", help="What makes a record eligible.")
@click.option("--include-term", "include_terms", multiple=True, help="A term that speaks for it.")
@click.option("--exclude-term", "exclude_terms", multiple=True, help="A term that speaks against.")
@click.option("--reason", "reasons", multiple=True, help="A reason for exclusion.")
@click.option("--target", type=float, help="The recall to stop at: 0.8, 0.9, 0.95 or 0.99.")
@click.option("--recipe", help="Features and classifier.")
@click.option("--query", help="Which record comes next.")
@click.option("--batch", type=click.IntRange(0), help="Decisions between refits; 0 as the recipe.")
@reviewer_option
@json_option
def command(path: Path, reviewer: str | None, as_json: bool, **options: Any) -> None:
    """Show REVIEW's settings, after changing those that are given.

    Terms and reasons can be repeated, and replace the earlier list.
    """
    from topsift.review import Review

    changes = {name: value for name, value in options.items() if value not in (None, ())}
    if changes.get("batch") == 0:
        changes["batch"] = None
    with Review.open(path, reviewer) as review:
        if changes:
            review.configure(**changes)
        settings = asdict(review.protocol)
    if as_json:
        print_json(settings)
    else:
        print_table(
            (name.replace("_", " "), "; ".join(value) if isinstance(value, list) else value or "")
            for name, value in settings.items()
        )
