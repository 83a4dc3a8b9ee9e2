"""`topsift status`: the counts, and whether screening can stop."""

from __future__ import annotations

from pathlib import Path

import click

from topsift.cli.options import review_argument, reviewer_option
from topsift.cli.terminal import json_option, print_counts, print_json, print_table, progress


@click.command("status")
@review_argument
@click.option("--compare", is_flag=True, help="Also show what published stopping rules would say.")
@click.option("--plot", type=Path, help="Draw the recall curve to this file.")
@reviewer_option
@json_option
def command(
    path: Path, compare: bool, plot: Path | None, reviewer: str | None, as_json: bool
) -> None:
    """Show how far screening has come, and whether you can stop."""
    from topsift.review import Review

    with Review.open(path, reviewer) as review, review.reading():
        status = review.status()
        compared = review.progress.diagnostics() if compare else {}
        if plot:
            from topsift.reports.report import recall_curve

            review.check_output(plot)
            with progress("Drawing"):
                recall_curve(review).save(plot)
    if as_json:
        print_json(status.as_dict() | ({"diagnostics": compared} if compare else {}))
        return
    counts = {
        "Records": status.records,
        "Publications": status.publications,
        "Included": status.included,
        "Excluded": status.excluded,
        "Maybe": status.maybe,
        **({"  of which in conflict": status.conflicts} if status.conflicts else {}),
        "Unscreened": status.unscreened,
        **({"  of which decided by some": status.waiting} if status.waiting else {}),
    }
    print_counts(counts)
    advice = status.advice
    finished = "Screening has been marked as finished. " if status.finished else ""
    for paragraph in (finished + advice.headline, " ".join(advice.details), advice.basis):
        click.echo("\n" + click.wrap_text(paragraph))
    if compare:
        click.echo("\nFor comparison only:")
        print_table(
            (rule, "would stop" if stop else "would go on") for rule, stop in compared.items()
        )
