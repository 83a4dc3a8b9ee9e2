"""Passive learning, as in Mo et al. (2015): train on one part of a search and test on the rest."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from topsift import recipes
from topsift.arrays import Mask, Matrix, Scores
from topsift.errors import TopsiftError
from topsift.features.mo import vocabulary, weigh
from topsift.features.topics.corpus import read_corpus, text_of
from topsift.studies.inputs.datasets import Dataset
from topsift.studies.inputs.study_file import Study
from topsift.studies.passive import tasks as passive_tasks
from topsift.studies.passive.measures import F1, mean_measures, measure
from topsift.studies.passive.svmlight import write_svmlight
from topsift.studies.running.runner import Runner
from topsift.studies.running.tasks import Result, Task, task_rng

Key = TypeVar("Key", bound=Hashable)

# The paper's names: TF-IDF bag of words, topics, and term-enriched topics.
BOW, TPC, TE = REPRESENTATIONS = ("BOW", "TPC", "TE")
RECIPE = "recipe"
PAPER_COUNTS = [2, *range(10, 101, 10), 150, 200, 300, 400, 500]
FEWEST_OF_A_CLASS = 3


@dataclass(frozen=True)
class Protocol:
    seed: int
    repeats: int
    train_share: float
    topic_counts: list[int]
    sweeps: int
    folds: int
    recipes: list[str]
    svmlight: bool


@dataclass
class Outcome:
    """All that was measured on one data set. A repeat has its own split and its own topics."""

    dataset: Dataset
    counts: dict[str, Matrix]  # by representation
    columns: list[str]  # the words, then the terms
    trains: list[Mask]  # by repeat
    # By representation, number of topics (0 where there are none) and repeat.
    runs: dict[tuple[str, int, int], Result] = field(default_factory=dict)
    # The number of topics chosen in each repeat, and the first repeat's topics at that number.
    chosen: dict[str, list[int]] = field(default_factory=dict)
    models: dict[str, Result] = field(default_factory=dict)
    _measured: dict[Hashable, Scores] = field(default_factory=dict)

    def tested(
        self, representation: str, model: str, topics: int | None = None
    ) -> list[tuple[Mask, Scores]]:
        """Each repeat's test truth and scores, by default at the chosen number of topics."""
        repeats = len(self.trains)
        counts = [topics] * repeats if topics else self.chosen.get(representation, [0] * repeats)
        return [
            (self.dataset.truth[~train], self.runs[representation, counts[repeat], repeat][model])
            for repeat, train in enumerate(self.trains)
        ]

    def measures(self, representation: str, model: str, topics: int | None = None) -> Scores:
        key = (representation, model, topics)
        if key not in self._measured:
            self._measured[key] = mean_measures(self.tested(*key))
        return self._measured[key]

    def training_f1(self, representation: str, topics: int, repeat: int) -> float:
        scores = self.runs[representation, topics, repeat]["held out"]
        truth = self.dataset.truth[self.trains[repeat]]
        return float(measure(truth, scores)[F1])


@dataclass(frozen=True)
class Results:
    protocol: Protocol
    outcomes: list[Outcome]

    def each(self, representation: str, model: str, topics: int | None = None) -> Scores:
        """A row of measures for each data set."""
        return np.array([each.measures(representation, model, topics) for each in self.outcomes])

    def mean(self, representation: str, model: str, topics: int | None = None) -> Scores:
        return self.each(representation, model, topics).mean(axis=0)


def read_protocol(study: Study) -> Protocol:
    settings = study.settings
    protocol = Protocol(
        seed=study.seed,
        repeats=settings.integer("repeats", 10, low=1, high=1_000),
        train_share=settings.number("train_share", 0.5, low=0.01, high=0.99),
        topic_counts=sorted(settings.integers("topic_counts", PAPER_COUNTS, low=2, high=2_000)),
        sweeps=settings.integer("sweeps", 500, low=1, high=100_000),
        folds=settings.integer("folds", 5, low=2, high=100),
        recipes=settings.texts("recipes", [], choices=recipes.RECIPES),
        svmlight=settings.flag("svmlight", True),
    )
    settings.finish()
    return protocol


def run(protocol: Protocol, datasets: list[Dataset], runner: Runner) -> Results:
    runner.announce("Finding words and terms")
    outcomes = [_prepare(dataset, protocol) for dataset in datasets]
    trials = [_trials(outcome, protocol) for outcome in outcomes]
    for outcome, results in zip(outcomes, _run(runner, trials, "Topics and SVMs"), strict=True):
        for (representation, topics, repeat, _), result in results.items():
            outcome.runs.setdefault((representation, topics, repeat), {}).update(result)
        outcome.chosen = {kind: _choose(outcome, kind, protocol) for kind in (TPC, TE)}
    models = [_models(outcome, protocol) for outcome in outcomes]
    for outcome, described in zip(outcomes, _run(runner, models, "Chosen topics"), strict=True):
        outcome.models = described
    if protocol.svmlight:
        runner.announce("Writing SVMlight files")
        for outcome in outcomes:
            _export(outcome, runner)
    return Results(protocol, outcomes)


def splits(name: str, truth: Mask, protocol: Protocol) -> list[Mask]:
    """The named data set's training rows in each repeat."""
    streams = (task_rng(protocol.seed, name, repeat) for repeat in range(protocol.repeats))
    return [passive_tasks.split(truth, protocol.train_share, rng) for rng in streams]


def _prepare(dataset: Dataset, protocol: Protocol) -> Outcome:
    if min(dataset.truth.sum(), (~dataset.truth).sum()) < FEWEST_OF_A_CLASS:
        raise TopsiftError(
            f"{dataset.name}: training and testing need at least {FEWEST_OF_A_CLASS} relevant "
            f"and {FEWEST_OF_A_CLASS} irrelevant records."
        )
    corpus = read_corpus(map(text_of, dataset.records))
    columns = vocabulary(corpus, terms=True)
    if not len(columns.words):
        raise TopsiftError(f"{dataset.name}: no word occurs twice in the titles and abstracts.")
    counts = columns.count(corpus)
    words = counts[:, : len(columns.words)]
    trains = splits(dataset.name, dataset.truth, protocol)
    return Outcome(dataset, {BOW: words, TPC: words, TE: counts}, columns.names(corpus), trains)


def _trials(outcome: Outcome, protocol: Protocol) -> dict[tuple[str, int, int, str], Task]:
    tasks = {}
    seed, records = {"seed": protocol.seed}, outcome.dataset.records
    for repeat, train in enumerate(outcome.trains):
        labels = (outcome.dataset.truth, train)
        inputs = (outcome.counts[BOW], *labels)
        tasks[BOW, 0, repeat, ""] = Task(passive_tasks.try_tfidf, seed, inputs, len(records) / 1000)
        for name in protocol.recipes:
            settings = {"name": name, **seed}
            tasks[RECIPE, 0, repeat, name] = Task(
                passive_tasks.try_recipe, settings, (records, *labels)
            )
        for kind in (TPC, TE):
            counts = outcome.counts[kind]
            for topics in protocol.topic_counts:
                settings = _lda(protocol, topics, repeat) | {"folds": protocol.folds}
                seconds = counts.nnz * protocol.sweeps * (30 + topics / 5) / 1e9
                task = Task(passive_tasks.try_topics, settings, (counts, *labels), seconds)
                tasks[kind, topics, repeat, ""] = task
    return tasks


def _choose(outcome: Outcome, kind: str, protocol: Protocol) -> list[int]:
    """By the linear SVM's cross-validated F1 in training; on a tie, the fewest topics."""
    counts = protocol.topic_counts
    return [
        counts[np.argmax([outcome.training_f1(kind, topics, repeat) for topics in counts])]
        for repeat in range(protocol.repeats)
    ]


def _models(outcome: Outcome, protocol: Protocol) -> dict[str, Task]:
    # Fitting these again costs less than storing every model of the sweep.
    return {
        kind: Task(
            passive_tasks.describe_topics, _lda(protocol, chosen[0], 0), (outcome.counts[kind],)
        )
        for kind, chosen in outcome.chosen.items()
    }


def _lda(protocol: Protocol, topics: int, repeat: int) -> dict[str, Any]:
    return {"topics": topics, "sweeps": protocol.sweeps, "seed": protocol.seed, "repeat": repeat}


def _run(runner: Runner, groups: list[dict[Key, Task]], stage: str) -> list[dict[Key, Result]]:
    results = iter(runner.run([task for group in groups for task in group.values()], stage))
    return [{key: next(results) for key in group} for group in groups]


def _export(outcome: Outcome, runner: Runner) -> None:
    matrices = {
        "counts": outcome.counts[BOW],
        "tfidf": weigh(outcome.counts[BOW]),
        "topics": outcome.models[TPC]["shares"],
        "term-topics": outcome.models[TE]["shares"],
    }
    words = outcome.columns[: outcome.counts[BOW].shape[1]]
    write_svmlight(runner.out / "svmlight", outcome.dataset, outcome.trains[0], matrices, words)
