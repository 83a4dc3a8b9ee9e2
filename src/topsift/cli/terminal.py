"""What commands show: progress on stderr, results on stdout."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result))


def print_problems(problems: Iterable[str]) -> None:
    for problem in problems:
        click.echo(problem, err=True)


def print_counts(counts: Mapping[str, int]) -> None:
    print_table((label, f"{count:,}") for label, count in counts.items())


def print_table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*header, show_header=bool(header), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console().print(table)


@contextmanager
def progress(task: str) -> Iterator[Callable[..., None]]:
    """Show a bar with the time left. Yields `report(done, total, task=None)`."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = (
        SpinnerColumn("line" if console.options.ascii_only else "dots"),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bars:
        bar = bars.add_task(task, total=None)

        def report(done: float, total: float | None, task: str | None = None) -> None:
            bars.update(bar, completed=done, total=total, description=task)

        yield report
