"""The report of an active-learning study."""

from __future__ import annotations

from topsift.reports.study import Part, Text, findings_table
from topsift.reports.study_figures import figures
from topsift.reports.study_findings import findings
from topsift.reports.study_tables import agreement, comparison, tables
from topsift.studies.measures import Results


def parts(results: Results) -> list[Part]:
    numbered = tables(results)
    summary: list[Part] = [_protocol(results), comparison(results)]
    if results.protocol.paper:
        summary.append(agreement(numbered))
        if found := findings(results):
            summary.append(findings_table(found))
    return [*summary, *numbered, *figures(results)]


def _protocol(results: Results) -> Text:
    protocol = results.protocol
    watched = (
        f"a stop set of {protocol.stop_set:.0%} of the pool"
        if protocol.stop_set
        else "the unlabelled pool"
    )
    paragraphs = [
        f"PR AUC is pooled over {protocol.repeats} × {protocol.folds}-fold cross-validation, and"
        f" workload over {protocol.workload_repeats} train+pool run(s), with seed {protocol.seed}."
        f" Each run starts with {100 * protocol.start_share:g}% of the records and adds"
        f" {100 * protocol.batch:g}% at a time. A stopping criterion must hold on {watched} for"
        f" {protocol.in_a_row} iteration(s) in a row."
    ]
    if any(map(protocol.is_coarse, protocol.grid)):
        paragraphs.append(f"Cells marked † come from batches of about {protocol.coarse_batch:.0%}.")
    if protocol.paper:
        paragraphs.append("Values in brackets are the paper's, from its own data and protocol.")
    return Text("Protocol", paragraphs)
