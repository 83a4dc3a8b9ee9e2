"""The figures of an active-learning study, numbered as in Cichosz (2024): a panel a data set."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from topsift.arrays import Scores
from topsift.reports.figures import FAINT, PALETTE, drawing
from topsift.reports.studies.parts import Figure
from topsift.studies.active.measures import Outcome, Results
from topsift.studies.active.protocol import Setup

COLUMNS = 3
_UPRIGHT_STYLES = (":", "--", "-.")


@dataclass(frozen=True)
class _Line:
    label: str
    colour: str
    style: str
    percent: Scores
    # None draws an upright line at the one percentage.
    values: Scores | None = None


def figures(results: Results) -> list[Figure]:
    protocol = results.protocol
    setting = f"With a {protocol.starts[0]} start and {protocol.queries[0]} sampling."
    made = [
        _panels(results, 1, "Learning curves", "PR AUC", _against_baselines, setting),
    ]
    for number, criterion in enumerate(protocol.thresholds, 2):
        lines = partial(_with_stops, criterion=criterion)
        note = (
            f"{setting} Each recipe has the three thresholds that stop nearest to half way, on"
            " average. A criterion that was never met has no line."
        )
        made.append(_panels(results, number, f"Stopping by {criterion}", "PR AUC", lines, note))
    note = f"Train+pool evaluation at a threshold of {protocol.decision_threshold:g}."
    lines = partial(_savings, setups=list(map(protocol.main, protocol.featured)))
    made.append(_panels(results, 4, "Work saved over sampling", "WSS", lines, note))
    if protocol.comparisons:
        lines = partial(_savings, setups=protocol.comparisons)
        made.append(_panels(results, 5, "Work saved by the comparisons", "WSS", lines, note))
    return made


def _against_baselines(results: Results, outcome: Outcome) -> Iterator[_Line]:
    protocol = results.protocol
    for recipe, colour in zip(protocol.featured, cycle(PALETTE)):
        setup = protocol.main(recipe)
        curve = outcome.curves[setup]
        yield _Line(setup.name, colour, "-", curve.percent, curve.pr_auc)
        if setup.query != "random" and "random" in protocol.queries:
            random = outcome.curves[replace(setup, query="random")]
            yield _Line(f"{recipe}, random", colour, ":", random.percent, random.pr_auc)
        passive = np.full(2, curve.at(100))
        yield _Line(f"{recipe}, passive", colour, "--", np.array([0.0, 100.0]), passive)


def _with_stops(results: Results, outcome: Outcome, criterion: str) -> Iterator[_Line]:
    protocol = results.protocol
    for recipe, colour in zip(protocol.featured, cycle(PALETTE)):
        curve = outcome.curves[protocol.main(recipe)]
        yield _Line(recipe, colour, "-", curve.percent, curve.pr_auc)
        distance = {
            threshold: abs(results.stop(recipe, criterion, threshold).percent - 50)
            for threshold in protocol.thresholds[criterion]
        }
        shown = sorted(sorted(distance, key=distance.__getitem__)[: len(_UPRIGHT_STYLES)])
        for threshold, style in zip(shown, _UPRIGHT_STYLES, strict=False):
            percent = outcome.stops[recipe, criterion, threshold].percent
            if percent < 100:
                label = f"{recipe}, {criterion} {threshold:g}"
                yield _Line(label, colour, style, np.array([percent]))


def _savings(results: Results, outcome: Outcome, setups: list[Setup]) -> Iterator[_Line]:
    recall = results.protocol.recall
    for setup, colour in zip(setups, cycle(PALETTE)):
        load = outcome.workloads[setup]
        yield _Line(setup.name, colour, "-", load.percent, load.wss)
        reached = load.percent[[load.reaches(recall)]]
        yield _Line(f"{setup.name}: yield {recall:g}", colour, "--", reached)


def _panels(
    results: Results,
    number: int,
    title: str,
    measure: str,
    lines: Callable[[Results, Outcome], Iterator[_Line]],
    note: str,
) -> Figure:
    count = len(results.outcomes)
    columns = min(COLUMNS, count)
    depth = math.ceil(count / columns)
    points: list[list[object]] = []
    handles = {}
    with drawing(10, 1.2 + (2.1 if count > 2 else 3.5) * depth) as figure:
        figure.set_layout_engine("constrained")
        for at, outcome in enumerate(results.outcomes):
            axes = figure.add_subplot(depth, columns, at + 1, xlim=(0, 100))
            axes.set_title(outcome.name, fontsize=10)
            axes.grid(axis="y", color=FAINT)
            for line in lines(results, outcome):
                look: dict[str, Any] = {"color": line.colour, "linestyle": line.style}
                if line.values is None:
                    handles[line.label] = axes.axvline(line.percent[0], linewidth=1, **look)
                    points.append([outcome.name, line.label, line.percent[0], None])
                else:
                    (handles[line.label],) = axes.plot(line.percent, line.values, lw=1.4, **look)
                    pairs = zip(line.percent, line.values, strict=True)
                    points += [[outcome.name, line.label, *pair] for pair in pairs]
            axes.set_ylabel("" if at % columns else measure)
            axes.set_xlabel("% labelled" if at + columns >= count else "")
        labels = sorted(handles)
        figure.legend([handles[x] for x in labels], labels, loc="outside upper center", ncols=2)
    header = ["data set", "line", "% labelled", measure]
    return Figure(f"figure-{number}", f"Figure {number}. {title}", figure, header, points, note)
