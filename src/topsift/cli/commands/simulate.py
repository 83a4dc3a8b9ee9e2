"""`topsift simulate`"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topsift.cli import terminal

if TYPE_CHECKING:
    from topsift.studies.simulation import Simulation


@click.command("simulate")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--label", default="label", show_default=True, help="The column with the truth.")
@click.option("--recipe", default="default", show_default=True, help="Features and classifier.")
@click.option("--query", default="likeliest", show_default=True, help="Which record comes next.")
@click.option("--batch", type=click.IntRange(1), help="Records between refits.")
@click.option(
    "--prior", "priors", type=int, multiple=True, metavar="ROW", help="A row known at the start."
)
@click.option("--start", metavar="NAME", help="Start from 5% of the records: random or cluster.")
@click.option("--question", default="", help="The review's question and criteria.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="For chance.")
@click.option("--target", default=0.95, show_default=True, help="The recall to stop at.")
@click.option(
    "--compare",
    multiple=True,
    metavar="RULE[:SETTING]",
    help="Also show where a published rule stops: hypergeometric, knee, in-a-row, confidence or "
    "stability.",
)
@click.option("--plot", type=click.Path(path_type=Path), help="Draw the recall curve to this file.")
@terminal.json_option
def command(file: Path, label: str, plot: Path | None, as_json: bool, **settings: Any) -> None:
    """Replay the screening of labelled records, and measure it."""
    with terminal.progress("Reading the records and computing features") as report:
        from topsift.formats import read_labelled
        from topsift.studies.simulation import simulate

        if plot:
            from topsift.formats.output import check_target
            from topsift.reports.figures import check_suffix

            check_suffix(plot)
            check_target(plot)
        result = simulate(
            *read_labelled(file, label),
            progress=lambda found, relevant: report(found, relevant, "Finding relevant records"),
            **settings,
        )
    if as_json:
        terminal.print_json(asdict(result))
    else:
        _show(result)
    if plot:
        from topsift.reports.recall import RecallCurve

        screened, relevant = len(result.order), len(result.found_at)
        RecallCurve(result.found_at, screened, result.records, result.stop, relevant).save(plot)


def _show(result: Simulation) -> None:
    terminal.print_table(
        [
            ("Records", f"{result.records:,}"),
            ("Relevant", f"{len(result.found_at):,}"),
            ("Last one found at", f"{result.found_at[-1]:,}"),
            ("Loss", f"{result.loss:.3f}"),
            ("WSS@95", f"{result.wss95:.3f}"),
        ]
    )
    click.echo()
    terminal.print_table(
        [
            (name, f"{stop:,}", f"{1 - stop / result.records:.1%}", f"{result.recall_at(stop):.1%}")
            for name, stop in {"default": result.stop, **result.compared}.items()
        ],
        header=("Stopping rule", "Screened", "Left unread", "Recall"),
    )
