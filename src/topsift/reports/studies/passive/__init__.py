"""The report of a passive-learning study."""

from __future__ import annotations

from topsift.reports.studies.parts import Part, Text, findings_table
from topsift.reports.studies.passive import figures, findings, tables
from topsift.studies.passive.study import BOW, TE, TPC, Results


def parts(results: Results) -> list[Part]:
    return [
        _method(results),
        findings_table(findings.findings(results)),
        tables.datasets(results),
        tables.best(results),
        tables.friedman_tests(results),
        tables.by_dataset(results, "table-4", "Table 4. SVMs on TF-IDF", [BOW]),
        tables.sweep(results),
        figures.sweep(results),
        tables.top_topics(results, "table-6", "Table 6. Term-enriched topics", TE),
        tables.top_topics(results, "table-7", "Table 7. Ordinary topics", TPC),
        tables.by_dataset(results, "table-8", "Table 8. SVMs on topics", [TPC, TE]),
        tables.rankings(results),
        tables.settings(results),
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
