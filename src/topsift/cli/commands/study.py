"""`topsift study`: run a study and write its tables, figures and report."""

from __future__ import annotations

import math
import sys
import time
from pathlib import Path

import click

from topsift.cli.terminal import json_option, print_json, progress
from topsift.wording import counted

_SECONDS_BETWEEN_LINES = 30


@click.command("study")
@click.argument("name", metavar="NAME|FILE.toml")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results. A study that was cut short goes on from them.",
)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder with the data sets. Without it, those with an address are downloaded.",
)
@click.option("--jobs", type=click.IntRange(min=1), help="The cores to use.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@json_option
def command(
    name: str, out: Path, data: Path | None, jobs: int | None, scheduler: str | None, as_json: bool
) -> None:
    """Reproduce a paper, or run a study of your own.

    NAME is cichosz-2024 or mo-2015. Add -reduced to either for a much shorter run.
    """
    from topsift.reports.studies.run import run_study

    with progress("Starting") as bar:
        report = bar if sys.stderr.isatty() else _Log()
        study = run_study(name, out, data=data, jobs=jobs, scheduler=scheduler, progress=report)
    if as_json:
        counts = {"computed": study.computed, "reused": study.reused}
        print_json({"report": str(study.report), "missing": study.missing, **counts})
        return
    if study.missing:
        click.echo(f"Not found, and left out: {', '.join(study.missing)}.")
    ran = counted(study.computed, "task")
    click.echo(f"Ran {ran} and reused {study.reused:,}. Wrote {study.report}.")


class _Log:
    """Progress as plain lines, for a batch job's log."""

    def __init__(self) -> None:
        self._stage = ""
        self._began = self._shown = 0.0

    def __call__(self, done: float, total: float | None, stage: str) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._began, self._shown = stage, now, now
            click.echo(stage, err=True)
        elif done and total and now - self._shown >= _SECONDS_BETWEEN_LINES:
            self._shown = now
            minutes = math.ceil((now - self._began) * (total - done) / done / 60)
            click.echo(f"{stage}: {done / total:.0%} done, about {minutes} min left", err=True)
