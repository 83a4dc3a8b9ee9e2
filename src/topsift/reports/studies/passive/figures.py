"""The figures of a passive-learning study."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from topsift.arrays import Scores
from topsift.reports.figures import drawing
from topsift.reports.studies.parts import Figure
from topsift.studies.passive.measures import (
    F1,
    GRID,
    MEASURES,
    PR_AUC,
    RECALL,
    Tested,
    pr_curve,
    roc_curve,
)
from topsift.studies.passive.study import REPRESENTATIONS, TE, TPC, Results
from topsift.studies.passive.tasks import KERNELS

BOTH_GAMMAS = ("linear", "rbf", "rbf scale", "poly", "poly scale")
_LINES = ("-", "--", ":", "-.", (0, (5, 1)))


def label(svm: str) -> str:
    kernel, *change = svm.split()
    return ", ".join([kernel.upper(), *change])


def comparisons(results: Results) -> list[Figure]:
    by_kernel = [
        _bars(
            number,
            f"Features compared, {label(kernel)} kernel",
            {kind: results.mean(kind, kernel) for kind in REPRESENTATIONS},
        )
        for number, kernel in enumerate(KERNELS, start=2)
    ]
    on_topics = {label(kernel): results.mean(TPC, kernel) for kernel in KERNELS}
    return [*by_kernel, _bars(5, "Kernels compared, on ordinary topics", on_topics)]


def curves(results: Results) -> list[Figure]:
    return [
        _curves(results, 6, "ROC curves", roc_curve, "False-positive rate", "Recall"),
        _curves(results, 7, "Precision-recall curves", pr_curve, "Recall", "Precision"),
    ]


def sweep(results: Results) -> Figure:
    counts, shown = results.protocol.topic_counts, (RECALL, F1, PR_AUC)
    with drawing(9, 0.8 + 1.9 * len(results.outcomes)) as figure:
        panels = _panels(figure, results, [MEASURES[index] for index in shown], "Topics")
        for outcome, row in zip(results.outcomes, panels, strict=True):
            for svm, line in zip(BOTH_GAMMAS, _LINES, strict=True):
                values = np.array([outcome.measures(TPC, svm, topics) for topics in counts])
                for axes, index in zip(row, shown, strict=True):
                    axes.plot(
                        counts, values[:, index], linestyle=line, marker=".", label=label(svm)
                    )
        ticks = [
            tick for tick in (2, 10, 30, 100, 500) if counts[0] <= tick <= counts[-1]
        ] or counts
        panels[0, 0].set_xscale("log")
        panels[0, 0].set_xticks(ticks, map(str, ticks))
        panels[0, 0].minorticks_off()
        _legend(figure, panels[0, 0])
    rows: list[list[Any]] = [
        [
            outcome.dataset.name,
            kind,
            label(svm),
            topics,
            *outcome.measures(kind, svm, topics).tolist(),
        ]
        for outcome, kind, svm, topics in product(results.outcomes, (TPC, TE), BOTH_GAMMAS, counts)
    ]
    header = ["Data set", "Features", "Kernel", "Topics", *MEASURES]
    return Figure("sweep", "SVMs on ordinary topics, by data set", figure, header, rows)


def _bars(number: int, title: str, series: Mapping[str, Scores]) -> Figure:
    places = np.arange(len(MEASURES))
    with drawing(9, 3) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        for index, (name, values) in enumerate(series.items()):
            bars = axes.bar(places + 0.28 * (index - 1), values, 0.26, label=name)
            axes.bar_label(bars, fmt="%.2f", fontsize=8)
        axes.set_xticks(places, MEASURES)
        axes.set_ylim(0, 1.08)
        _legend(figure, axes)
    rows: list[list[Any]] = [[name, *values.tolist()] for name, values in series.items()]
    name, title = f"figure-{number}", f"Figure {number}. {title}"
    return Figure(name, title, figure, ["Set-up", *MEASURES], rows, "Means over the data sets.")


def _curves(
    results: Results, number: int, title: str, curve: Callable[[Tested], Scores], x: str, y: str
) -> Figure:
    rows: list[list[Any]] = []
    with drawing(9, 0.8 + 2.1 * len(results.outcomes)) as figure:
        panels = _panels(figure, results, [label(kernel) for kernel in KERNELS], x)
        figure.supylabel(y, fontsize=10)
        for outcome, row in zip(results.outcomes, panels, strict=True):
            for axes, kernel in zip(row, KERNELS, strict=True):
                for kind, line in zip(REPRESENTATIONS, _LINES, strict=False):
                    heights = curve(outcome.tested(kind, kernel))
                    axes.plot(GRID, heights, linestyle=line, label=kind)
                    points = np.column_stack([GRID, heights]).tolist()
                    rows += [
                        [outcome.dataset.name, label(kernel), kind, *point] for point in points
                    ]
        _legend(figure, panels[0, 0])
    header = ["Data set", "Kernel", "Features", x, y]
    return Figure(f"figure-{number}", f"Figure {number}. {title}", figure, header, rows)


def _panels(figure: Any, results: Results, columns: Sequence[str], x: str) -> Any:
    """A row of axes for each data set."""
    figure.set_layout_engine("constrained")
    shape = (len(results.outcomes), len(columns))
    panels = figure.subplots(*shape, sharex=True, sharey=True, squeeze=False)
    panels[0, 0].set_ylim(-0.03, 1.03)
    for outcome, axes in zip(results.outcomes, panels[:, 0], strict=True):
        axes.set_ylabel(outcome.dataset.name)
    for title, top, bottom in zip(columns, panels[0], panels[-1], strict=True):
        top.set_title(title, fontsize=10)
        bottom.set_xlabel(x)
    for axes in panels.flat:
        axes.grid()
    return panels


def _legend(figure: Any, axes: Any) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))
