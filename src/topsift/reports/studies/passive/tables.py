"""The tables of a passive-learning study, numbered as in Mo et al. (2015)."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from topsift.reports.studies.parts import Table
from topsift.reports.studies.passive.figures import BOTH_GAMMAS, label
from topsift.studies.passive.measures import (
    MEASURES,
    RECALL,
    friedman,
    one_class_share,
    ranking,
)
from topsift.studies.passive.study import BOW, RECIPE, REPRESENTATIONS, TE, TPC, Results
from topsift.studies.passive.tasks import KERNELS, SVMS

TOPICS_SHOWN = 5
_SCALE_NOTE = (
    "Gamma is LIBSVM's 1 / features; \"scale\" is scikit-learn's 1 / (features × variance)."
)


def datasets(results: Results) -> Table:
    header = ["Data set", "Records", "Relevant", "Words", "Terms", "TPC topics", "TE topics"]
    rows: list[list[Any]] = []
    for outcome in results.outcomes:
        truth, words = outcome.dataset.truth, outcome.counts[BOW].shape[1]
        sizes = [len(truth), int(truth.sum()), words, len(outcome.columns) - words]
        chosen = [", ".join(map(str, outcome.chosen[kind])) for kind in (TPC, TE)]
        rows.append([outcome.dataset.name, *sizes, *chosen])
    return Table("datasets", "Data sets", header, rows, "The topics are those each repeat chose.")


def best(results: Results) -> Table:
    models = {f"{kind}, LINEAR": (kind, "linear") for kind in REPRESENTATIONS}
    models |= {f"Recipe {name}": (RECIPE, name) for name in results.protocol.recipes}
    rows: list[list[Any]] = [
        ["Mean", name, *results.mean(*model).tolist()] for name, model in models.items()
    ]
    rows += [
        [outcome.dataset.name, name, *outcome.measures(*model).tolist()]
        for outcome in results.outcomes
        for name, model in models.items()
    ]
    title = "The paper's best set-ups" + " beside Topsift's" * bool(results.protocol.recipes)
    return Table("best", title, ["Data set", "Set-up", *MEASURES], rows, digits=3)


def friedman_tests(results: Results) -> Table:
    groups = {
        f"Features, {kernel.upper()} kernel": {kind: (kind, kernel) for kind in REPRESENTATIONS}
        for kernel in KERNELS
    } | {
        f"Kernels, {kind} features": {kernel.upper(): (kind, kernel) for kernel in KERNELS}
        for kind in REPRESENTATIONS
    }
    rows: list[list[Any]] = []
    for (title, models), (index, name) in product(groups.items(), enumerate(MEASURES)):
        values = np.column_stack([results.each(*model)[:, index] for model in models.values()])
        ranks, statistic, p = friedman(values)
        shown = ", ".join(f"{model} {rank:.1f}" for model, rank in zip(models, ranks, strict=True))
        rows.append([title, name, shown, statistic, p])
    note = (
        "Each data set is a block, and rank 1 is the highest. p is from the chi-squared "
        "approximation, uncorrected; it is blank for a single data set, or where all values tie."
    )
    header = ["Compared", "Measure", "Mean ranks", "Chi-squared", "p"]
    return Table("table-3", "Table 3. Friedman tests", header, rows, note, digits=3)


def by_dataset(results: Results, name: str, title: str, kinds: list[str]) -> Table:
    rows: list[list[Any]] = [
        [outcome.dataset.name, kind, label(svm), *outcome.measures(kind, svm).tolist()]
        for outcome, kind, svm in product(results.outcomes, kinds, BOTH_GAMMAS)
    ]
    header = ["Data set", "Features", "Kernel", *MEASURES]
    return Table(name, title, header, rows, _SCALE_NOTE, digits=3)


def sweep(results: Results) -> Table:
    rows: list[list[Any]] = [
        [label(svm), topics, *results.mean(TPC, svm, topics).tolist()]
        for svm, topics in product(BOTH_GAMMAS, results.protocol.topic_counts)
    ]
    title = "Table 5. SVMs on ordinary topics, by the number of topics"
    note = "Means over the data sets. sweep.csv has each data set, and term-enriched topics too."
    return Table("table-5", title, ["Kernel", "Topics", *MEASURES], rows, note, digits=3)


def top_topics(results: Results, name: str, title: str, kind: str) -> Table:
    rows: list[list[Any]] = []
    for outcome in results.outcomes:
        model, train, truth = outcome.models[kind], outcome.trains[0], outcome.dataset.truth
        relevant, others = (model["shares"][train & side].mean(axis=0) for side in (truth, ~truth))
        for topic in np.argsort(others - relevant)[:TOPICS_SHOWN]:
            words = ", ".join(outcome.columns[column] for column in model["top"][topic])
            rows.append([outcome.dataset.name, words, float(relevant[topic]), float(others[topic])])
    header = ["Data set", "Likeliest words", "Share in relevant", "Share in others"]
    note = "The first repeat's topics that lean most toward the relevant training records."
    return Table(name, title, header, rows, note, digits=3)


def rankings(results: Results) -> Table:
    recall = np.array(
        [[results.each(kind, kernel)[:, RECALL] for kernel in KERNELS] for kind in REPRESENTATIONS]
    )
    tables = [(o.dataset.name, recall[..., index]) for index, o in enumerate(results.outcomes)]
    kernels = [kernel.upper() for kernel in KERNELS]
    rows: list[list[Any]] = [["Mo et al.", *["POLY > RBF > LINEAR"] * 2, "TPC > TE > BOW", None]]
    for name, table in [("Mean", recall.mean(axis=2)), *tables]:
        by_kernel = [dict(zip(kernels, row, strict=True)) for row in table[1:]]
        by_kind = [
            dict(zip(REPRESENTATIONS, row, strict=True)) for row in (table.mean(1), table[:, 0])
        ]
        rows.append([name, *map(ranking, by_kernel + by_kind)])
    header = [
        "Data set",
        "Kernels, TPC",
        "Kernels, TE",
        "Features, all kernels",
        "Features, LINEAR",
    ]
    return Table("table-8-rankings", "Table 8. Rankings by recall", header, rows)


def settings(results: Results) -> Table:
    rows: list[list[Any]] = []
    for kind, svm in product(
        REPRESENTATIONS, sorted(SVMS, key=lambda s: KERNELS.index(s.split()[0]))
    ):
        runs = [pair for outcome in results.outcomes for pair in outcome.tested(kind, svm)]
        measures = results.mean(kind, svm).tolist()
        rows.append([kind, label(svm), *measures, one_class_share(runs)])
    note = (
        f'Means over the data sets. {_SCALE_NOTE} "heavier" adds 1 to the weight of relevant '
        'records. "One class" is the share of runs that gave every test record the same class.'
    )
    header = ["Features", "Kernel", *MEASURES, "One class"]
    return Table("settings", "What gamma and the weight change", header, rows, note, digits=3)
