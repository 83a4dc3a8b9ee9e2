"""The report of a passive-learning study. Tables and figures are numbered as in Mo et al."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from topsift.reports.studies import passive_figures as figures
from topsift.reports.studies.page import Figure, Table, Text, findings_table
from topsift.reports.studies.passive_findings import findings
from topsift.studies.passive.measures import (
    MEASURES,
    RECALL,
    friedman,
    one_class_share,
    ranking,
)
from topsift.studies.passive.study import BOW, RECIPE, REPRESENTATIONS, TE, TPC, Results
from topsift.studies.passive.tasks import KERNELS, SVMS

BOTH_GAMMAS = ("linear", "rbf", "rbf scale", "poly", "poly scale")
TOPICS_SHOWN = 5
_SCALE_NOTE = (
    "Gamma is LIBSVM's 1 / features; \"scale\" is scikit-learn's 1 / (features × variance)."
)


def parts(results: Results) -> list[Table | Figure | Text]:
    return [
        _method(results),
        findings_table(findings(results)),
        _datasets(results),
        _best(results),
        _friedman(results),
        _by_dataset(results, "table-4", "Table 4. SVMs on TF-IDF", [BOW]),
        _sweep(results),
        figures.sweep(results, BOTH_GAMMAS),
        _topics(results, "table-6", "Table 6. Term-enriched topics", TE),
        _topics(results, "table-7", "Table 7. Ordinary topics", TPC),
        _by_dataset(results, "table-8", "Table 8. SVMs on topics", [TPC, TE]),
        _rankings(results),
        _settings(results),
        *figures.comparisons(results),
        *figures.curves(results),
    ]


def _method(results: Results) -> Text:
    protocol = results.protocol
    counts = ", ".join(map(str, protocol.topic_counts))
    return Text(
        "Method",
        [
            f"Each of {protocol.repeats} repeats trains on a random {protocol.train_share:.0%} of "
            "each class and tests on the rest. Figures are means over the repeats.",
            "BOW is TF-IDF of single words. TPC is a record's distribution over LDA topics of "
            "single words, and TE over topics of words and multi-word terms. Topics come from "
            f"{protocol.sweeps} Gibbs sweeps over all the records, without their labels. Each "
            f"repeat takes the number of topics, out of {counts}, that gives the linear SVM the "
            f"best F1 in {protocol.folds}-fold cross-validation on its training records.",
            "The SVMs are LIBSVM's at its defaults. A relevant record weighs as much as the ratio "
            "of irrelevant to relevant training records, rounded down.",
            "PR AUC is average precision.",
        ],
    )


def _datasets(results: Results) -> Table:
    header = ["Data set", "Records", "Relevant", "Words", "Terms", "TPC topics", "TE topics"]
    rows: list[list[Any]] = []
    for outcome in results.outcomes:
        truth, words = outcome.dataset.truth, outcome.counts[BOW].shape[1]
        sizes = [len(truth), int(truth.sum()), words, len(outcome.columns) - words]
        chosen = [", ".join(map(str, outcome.chosen[kind])) for kind in (TPC, TE)]
        rows.append([outcome.dataset.name, *sizes, *chosen])
    return Table("datasets", "Data sets", header, rows, "The topics are those each repeat chose.")


def _best(results: Results) -> Table:
    models = {f"{kind}, LINEAR": (kind, "linear") for kind in REPRESENTATIONS}
    models |= {f"Recipe {name}": (RECIPE, name) for name in results.protocol.recipes}
    rows: list[list[Any]] = [
        ["Mean", label, *results.mean(*model).tolist()] for label, model in models.items()
    ]
    rows += [
        [outcome.dataset.name, label, *outcome.measures(*model).tolist()]
        for outcome in results.outcomes
        for label, model in models.items()
    ]
    title = "The paper's best set-ups" + " beside Topsift's" * bool(results.protocol.recipes)
    return Table("best", title, ["Data set", "Set-up", *MEASURES], rows, digits=3)


def _friedman(results: Results) -> Table:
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
        shown = ", ".join(f"{label} {rank:.1f}" for label, rank in zip(models, ranks, strict=True))
        rows.append([title, name, shown, statistic, p])
    note = (
        "Each data set is a block, and rank 1 is the highest. p is from the chi-squared "
        "approximation, uncorrected; it is blank for a single data set, or where all values tie."
    )
    header = ["Compared", "Measure", "Mean ranks", "Chi-squared", "p"]
    return Table("table-3", "Table 3. Friedman tests", header, rows, note, digits=3)


def _by_dataset(results: Results, name: str, title: str, kinds: list[str]) -> Table:
    rows: list[list[Any]] = [
        [outcome.dataset.name, kind, figures.label(svm), *outcome.measures(kind, svm).tolist()]
        for outcome, kind, svm in product(results.outcomes, kinds, BOTH_GAMMAS)
    ]
    header = ["Data set", "Features", "Kernel", *MEASURES]
    return Table(name, title, header, rows, _SCALE_NOTE, digits=3)


def _sweep(results: Results) -> Table:
    rows: list[list[Any]] = [
        [figures.label(svm), topics, *results.mean(TPC, svm, topics).tolist()]
        for svm, topics in product(BOTH_GAMMAS, results.protocol.topic_counts)
    ]
    title = "Table 5. SVMs on ordinary topics, by the number of topics"
    note = "Means over the data sets. sweep.csv has each data set, and term-enriched topics too."
    return Table("table-5", title, ["Kernel", "Topics", *MEASURES], rows, note, digits=3)


def _topics(results: Results, name: str, title: str, kind: str) -> Table:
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


def _rankings(results: Results) -> Table:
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


def _settings(results: Results) -> Table:
    rows: list[list[Any]] = []
    for kind, svm in product(
        REPRESENTATIONS, sorted(SVMS, key=lambda s: KERNELS.index(s.split()[0]))
    ):
        runs = [pair for outcome in results.outcomes for pair in outcome.tested(kind, svm)]
        measures = results.mean(kind, svm).tolist()
        rows.append([kind, figures.label(svm), *measures, one_class_share(runs)])
    note = (
        f'Means over the data sets. {_SCALE_NOTE} "heavier" adds 1 to the weight of relevant '
        'records. "One class" is the share of runs that gave every test record the same class.'
    )
    header = ["Features", "Kernel", *MEASURES, "One class"]
    return Table("settings", "What gamma and the weight change", header, rows, note, digits=3)
