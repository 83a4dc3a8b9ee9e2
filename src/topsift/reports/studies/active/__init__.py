"""The report of an active-learning study."""

from __future__ import annotations

from topsift.reports.studies.active import figures, findings, tables
from topsift.reports.studies.parts import Part, Text, findings_table
from topsift.studies.active.measures import Results


def parts(results: Results) -> list[Part]:
    numbered = tables.tables(results)
    summary: list[Part] = [_protocol(results), tables.comparison(results)]
    if results.protocol.paper:
        summary.append(tables.agreement(numbered))
        if found := findings.findings(results):
            summary.append(findings_table(found))
    return [*summary, *numbered, *figures.figures(results)]


def _protocol(results: Results) -> Text:
    protocol = results.protocol
    watched = (
        f"a stop set of {protocol.stop_set:.0%} of the pool"
        if protocol.stop_set
        else "the unlabelled pool"
    )
    paragraphs = [
        f"Cross-validation: {protocol.repeats} × {protocol.folds} folds."
        f" Train+pool repeats: {protocol.workload_repeats}. Seed: {protocol.seed}."
        f" Each run starts with {100 * protocol.start_share:g}% of the records and adds"
        f" {100 * protocol.batch:g}% at a time. Stopping criteria watch {watched}."
        f" Iterations in a row for which they must hold: {protocol.in_a_row}."
    ]
    if any(map(protocol.is_coarse, protocol.grid)):
        paragraphs.append("Cells marked † come from coarser batches.")
    if protocol.paper:
        paragraphs.append("Values in brackets are the paper's, from its own data and protocol.")
    return Text("Protocol", paragraphs)
