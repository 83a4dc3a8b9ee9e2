"""A whole study, from its file to its report."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from topsift.errors import StrPath
from topsift.reports.studies.folder import write_study
from topsift.reports.studies.parts import Part, Text
from topsift.studies.inputs.datasets import load_datasets
from topsift.studies.inputs.study_file import load_study
from topsift.studies.running.runner import Report, Runner


@dataclass(frozen=True)
class FinishedStudy:
    report: Path
    # The tables, figures and text of the report.
    parts: list[Part]
    # The measurements behind them, whose form depends on the study's design.
    results: Any
    # The optional data sets that were not found.
    missing: list[str]
    # How many tasks were run, and how many were taken from an earlier run.
    computed: int
    reused: int


def run_study(
    study: StrPath,
    out: StrPath,
    *,
    data: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Report | None = None,
) -> FinishedStudy:
    """Run a built-in study or a TOML file, going on from any results already in `out`."""
    plan = load_study(study)
    design = import_module(f"topsift.studies.{plan.design}.study")
    protocol = design.read_protocol(plan)
    with Runner(Path(out), jobs, scheduler, progress) as runner:
        folder = None if data is None else Path(data)
        datasets = load_datasets(plan, folder, runner.out / "downloads", runner.announce)
        results = design.run(protocol, datasets, runner)
        runner.announce("Writing the report")
    parts = import_module(f"topsift.reports.studies.{plan.design}").parts(results)
    found = {dataset.name for dataset in datasets}
    missing = [source.name for source in plan.sources if source.name not in found]
    if missing:
        parts.insert(0, Text("Missing data", [f"Not found, and left out: {', '.join(missing)}."]))
    report = write_study(runner.out, plan.title, plan.source, parts)
    return FinishedStudy(report, parts, results, missing, runner.computed, runner.reused)
