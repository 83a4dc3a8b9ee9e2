"""`topsift rank`: score new records without adding them."""

from __future__ import annotations

from pathlib import Path

import click

from topsift.cli.options import (
    columns_option,
    files_argument,
    review_argument,
    reviewer_option,
)
from topsift.cli.terminal import (
    json_option,
    print_json,
    print_problems,
    print_table,
    progress,
)
from topsift.wording import counted

SHOWN = 10


@click.command("rank")
@review_argument
@files_argument
@click.option("--out", required=True, type=Path, help="Write the records here, best first.")
@columns_option
@reviewer_option
@json_option
def command(
    path: Path,
    files: tuple[Path, ...],
    out: Path,
    columns: dict[str, str],
    reviewer: str | None,
    as_json: bool,
) -> None:
    """Score new records with what REVIEW has learned, without adding them to it."""
    from topsift.review import ALREADY_THERE, Review

    problems: list[str] = []
    with Review.open(path, reviewer) as review, progress("Reading") as report:
        ranked = review.rank(*files, out=out, columns=columns, progress=report, problems=problems)
    known = sum(ALREADY_THERE in screening.tags for _, screening in ranked)
    if as_json:
        print_json({"out": str(out), "ranked": len(ranked), "known": known, "problems": problems})
        return
    print_problems(problems)
    best = ((s.rank, f"{s.score:.2f}", record.title) for record, s in ranked[:SHOWN])
    print_table(best, header=("Rank", "Score", "Title"))
    click.echo(f"\nWrote {counted(len(ranked), 'record')} to {out}, best first.")
    if known:
        click.echo(f'The tag "{ALREADY_THERE}" marks {known:,} of them.')
