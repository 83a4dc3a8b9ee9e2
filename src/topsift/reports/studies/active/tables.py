"""The tables of an active-learning study, numbered as in Cichosz (2024)."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from topsift.reports.studies.parts import Table
from topsift.studies.active import contrasts
from topsift.studies.active.measures import Results
from topsift.studies.active.protocol import Setup
from topsift.studies.inputs.study_file import PAPERS


def tables(results: Results) -> list[Table]:
    protocol = results.protocol
    made = [_data_sets(results)]
    made += [_stages(results, start) for start in sorted(protocol.starts, reverse=True)]
    made.append(_correlations(results))
    if "random" in protocol.queries and len(protocol.queries) > 1:
        made.append(_gains(results))
    made += [*_stops(results), _savings(results), _savings_correlations(results)]
    if not protocol.paper:
        return made
    paper = json.loads((PAPERS / f"{protocol.paper}-values.json").read_text(encoding="utf-8"))
    return [_beside(table, paper[table.name]) for table in made]


def comparison(results: Results) -> Table:
    """The featured recipes beside the study's comparisons, on every measure."""
    protocol, setups = results.protocol, results.protocol.contenders
    recall = protocol.recall
    rows: list[list[object]] = [
        [f"PR AUC at {stage}%", *(results.pr_auc(setup, stage).mean() for setup in setups)]
        for stage in protocol.stages
    ]
    workloads = [[outcome.workloads[setup] for outcome in results.outcomes] for setup in setups]
    for name, measure in {
        "highest WSS": lambda load: load.wss.max(),
        f"burden on reaching a yield of {recall:g}": lambda load: load.burden[load.reaches(recall)],
        _wss_name(results): lambda load: load.wss_at(recall),
    }.items():
        rows.append([name, *(np.mean([measure(load) for load in loads]) for loads in workloads)])
    header = ["measure", *(setup.name for setup in setups)]
    return Table("comparison", "Set-ups compared", header, rows, "Means over the data sets.")


def agreement(made: list[Table]) -> Table:
    """How far each table's cells lie from the paper's."""
    rows = []
    for table in made:
        gaps = np.array(
            [
                ours - theirs
                for row, published in zip(table.rows, table.published or [], strict=True)
                for ours, theirs in zip(row, published, strict=True)
                if theirs is not None and not np.isnan(ours)
            ]
        )
        if len(gaps) and table.name not in ("table-2", "table-7"):
            sizes = np.abs(gaps)
            close = int((sizes.round(2) <= 0.05).sum())
            rows.append([table.name, len(gaps), close, gaps.mean(), sizes.mean(), sizes.max()])
    header = ["table", "cells", "within 0.05", "mean gap", "mean absolute gap", "largest gap"]
    note = "A gap is this study's value less the paper's; within 0.05 is judged at two decimals."
    return Table("agreement", "Agreement with the paper", header, rows, note, digits=3)


def _beside(table: Table, paper: dict[str, dict[str, float]]) -> Table:
    """Add the paper's values. A row is known by its text cells."""
    published = []
    for row in table.rows:
        values = paper.get(" | ".join(cell for cell in row if isinstance(cell, str)), {})
        published.append([values.get(name) for name in table.header])
    return replace(table, published=published)


def _wss_name(results: Results) -> str:
    return f"WSS@{100 * results.protocol.recall:g}"


def _data_sets(results: Results) -> Table:
    rows = [[outcome.name, outcome.size, outcome.relevant_percent] for outcome in results.outcomes]
    return Table("table-2", "Table 2. The data sets", ["data set", "size", "relevant %"], rows)


def _by_recipe(
    results: Results, name: str, title: str, labels: list[str], rows: list[_Row], note: str
) -> Table:
    protocol = results.protocol
    coarse = frozenset(
        (at, len(labels) + column)
        for at, (_, setups, _) in enumerate(rows)
        for column, setup in enumerate(setups)
        if protocol.is_coarse(setup)
    )
    if coarse:
        note += f" † From coarser batches, of about {100 * protocol.coarse_batch:g}%."
    cells = [[*names, *values] for names, _, values in rows]
    return Table(name, title, [*labels, *protocol.recipes], cells, note, coarse=coarse)


# A row's labels, the set-ups whose batch size bears on its values, and the values.
_Row = tuple[list[str], list[Setup], list[float]]


def _setups(results: Results, start: str, query: str) -> list[Setup]:
    return [Setup(recipe, start, query) for recipe in results.protocol.recipes]


def _stages(results: Results, start: str) -> Table:
    protocol, rows = results.protocol, []
    for query in protocol.queries:
        setups = _setups(results, start, query)
        for stage in protocol.stages:
            queried = 100 * protocol.start_share < stage < 100
            values = [float(results.pr_auc(setup, stage).mean()) for setup in setups]
            rows.append(([query, f"{stage}%"], setups if queried else [], values))
    number = 3 if start == "random" else 4
    title = f"Table {number}. PR AUC with a {start} start"
    note = "Means over the data sets, by the share of the pool that is labelled."
    return _by_recipe(results, f"table-{number}", title, ["query", "labelled"], rows, note)


def _correlations(results: Results) -> Table:
    protocol, stage, rows = results.protocol, contrasts.contrast_stage(results), []
    for name, values in contrasts.properties(results).items():
        for start in protocol.starts:
            for query in protocol.queries:
                setups = _setups(results, start, query)
                scores = [results.pr_auc(setup, stage) for setup in setups]
                correlations = [contrasts.rank_correlation(one, values) for one in scores]
                rows.append(([name, start, query], setups, correlations))
    title = f"Table 5. PR AUC at {stage}% against size and class balance"
    labels, note = ["against", "start", "query"], "Spearman's correlation over the data sets."
    return _by_recipe(results, "table-5", title, labels, rows, note)


def _gains(results: Results) -> Table:
    protocol, rows = results.protocol, []
    for name, group in contrasts.groups(results).items():
        for query in protocol.queries:
            if query != "random":
                setups = _setups(results, protocol.starts[0], query)
                gains = [contrasts.gain(results, setup, group) for setup in setups]
                rows.append(([name, query], setups, gains))
    title = f"Table 6. Gain in PR AUC over random sampling at {contrasts.contrast_stage(results)}%"
    note = f"With a {protocol.starts[0]} start. The data sets are split at the median."
    return _by_recipe(results, "table-6", title, ["data sets", "query"], rows, note)


def _stops(results: Results) -> Iterator[Table]:
    protocol = results.protocol
    header = ["criterion", "threshold", *protocol.recipes]
    stops = [
        (
            [criterion, f"{at:g}"],
            [results.stop(recipe, criterion, at) for recipe in protocol.recipes],
        )
        for criterion, thresholds in protocol.thresholds.items()
        for at in thresholds
    ]
    note = (
        f"With a {protocol.starts[0]} start and {protocol.queries[0]} sampling; means over the"
        " data sets. A run that never meets the criterion counts as labelling the whole pool."
    )
    rows = [[*names, *(stop.percent for stop in row)] for names, row in stops]
    title = "Table 7. Percentage of the pool labelled at each stop"
    yield Table("table-7", title, header, rows, note, digits=0)
    rows = [[*names, *(stop.pr_auc for stop in row)] for names, row in stops]
    yield Table("table-8", "Table 8. PR AUC at each stop", header, rows, note)


def _columns(results: Results) -> dict[str, Setup]:
    protocol = results.protocol
    return {
        setup.recipe if setup == protocol.main(setup.recipe) else setup.name: setup
        for setup in protocol.contenders
    }


def _savings(results: Results) -> Table:
    columns = _columns(results)
    values = np.column_stack([results.wss(setup) for setup in columns.values()])
    rows = [[outcome.name, *row] for outcome, row in zip(results.outcomes, values, strict=True)]
    rows.append(["mean", *values.mean(axis=0)])
    note = (
        "Yield less burden, at the first iteration where the labels and the model's predictions"
        f" together reach a yield of {results.protocol.recall:g}. This is not the ranking measure"
        " of the same name that `topsift simulate` prints."
    )
    return Table("table-9", f"Table 9. {_wss_name(results)}", ["data set", *columns], rows, note)


def _savings_correlations(results: Results) -> Table:
    properties = contrasts.properties(results)
    rows = [
        [name, *(contrasts.rank_correlation(results.wss(setup), by) for by in properties.values())]
        for name, setup in _columns(results).items()
    ]
    title = f"Table 10. {_wss_name(results)} against size and class balance"
    note = "Spearman's correlation over the data sets."
    return Table("table-10", title, ["set-up", *properties], rows, note)
