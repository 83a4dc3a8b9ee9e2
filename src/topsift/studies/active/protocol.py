"""The settings of an active-learning study."""

from __future__ import annotations

from dataclasses import dataclass

from topsift import recipes
from topsift.stopping.convergence import IN_A_ROW, THRESHOLDS
from topsift.studies.inputs.section import Section
from topsift.studies.inputs.study_file import PAPERS, Study

STAGES = (5, 10, 25, 33, 50, 66, 75, 100)
MOST_REPEATS = MOST_FOLDS = 100


@dataclass(frozen=True)
class Setup:
    recipe: str
    start: str
    query: str
    # Use every field of the records, even in a study of abstracts only.
    whole_records: bool = False
    # In train+pool evaluation, read only what is labelled, whatever the model predicts.
    labels_only: bool = False

    @property
    def name(self) -> str:
        notes = ", whole records" * self.whole_records + ", labels only" * self.labels_only
        return f"{self.recipe}, {self.query}{notes}"


@dataclass(frozen=True)
class Protocol:
    seed: int
    recipes: list[str]
    starts: list[str]
    queries: list[str]
    # The recipes that are plotted, and whose workload is measured.
    featured: list[str]
    comparisons: list[Setup]
    pooled_features: list[str]
    # The recipes whose Platt curve may slope the wrong way, as LIBSVM's does.
    plain_platt: list[str]
    start_share: float
    batch: float
    coarse_batch: float
    stages: list[int]
    repeats: int
    folds: int
    thresholds: dict[str, list[float]]
    in_a_row: int
    stop_set: float
    workload_repeats: int
    decision_threshold: float
    recall: float
    # The paper whose values are shown beside the results, if any.
    paper: str

    def main(self, recipe: str) -> Setup:
        """The set-up that is measured at every iteration: the first start and the first query."""
        return Setup(recipe, self.starts[0], self.queries[0])

    @property
    def grid(self) -> list[Setup]:
        return [
            Setup(recipe, start, query)
            for start in self.starts
            for query in self.queries
            for recipe in self.recipes
        ]

    @property
    def contenders(self) -> list[Setup]:
        return list(dict.fromkeys([*map(self.main, self.featured), *self.comparisons]))

    def is_followed(self, setup: Setup) -> bool:
        return setup == self.main(setup.recipe) or setup in self.comparisons

    def is_coarse(self, setup: Setup) -> bool:
        """Whether it asks for labels in larger batches. A random sample is the same in any."""
        exact = self.is_followed(setup) or setup.query == "random"
        return self.coarse_batch > self.batch and not exact


def read_protocol(study: Study) -> Protocol:
    top = study.settings
    validation, stopping, workload = map(top.section, ("cross_validation", "stopping", "workload"))
    names = top.texts("recipes", None, recipes.RECIPES)
    starts = top.texts("starts", ["random"], recipes.STARTS)
    batch = top.number("batch", 0.01, 0.0001, 1)
    papers = ["", *(path.stem.removesuffix("-values") for path in PAPERS.glob("*-values.json"))]
    protocol = Protocol(
        seed=study.seed,
        recipes=names,
        starts=starts,
        queries=top.texts("queries", ["uncertainty"], recipes.QUERIES),
        featured=top.texts("featured", names, names),
        comparisons=[_comparison(section, starts[0]) for section in top.sections("comparisons")],
        pooled_features=top.texts("pooled_features", [], recipes.RECIPES),
        plain_platt=top.texts("plain_platt", [], ("svm-bow", "svm-fasttext")),
        start_share=top.number("start_share", 0.05, 0.0001, 1),
        batch=batch,
        coarse_batch=top.number("coarse_batch", batch, batch, 1),
        stages=sorted(top.integers("stages", STAGES, 1, 100)),
        repeats=validation.integer("repeats", 5, 1, MOST_REPEATS),
        folds=validation.integer("folds", 10, 2, MOST_FOLDS),
        thresholds={name: stopping.numbers(name, at, 0, 1) for name, at in THRESHOLDS.items()},
        in_a_row=stopping.integer("in_a_row", IN_A_ROW, 1),
        stop_set=stopping.number("stop_set", 0, 0, 0.5),
        workload_repeats=workload.integer("repeats", 10, 1, MOST_REPEATS),
        decision_threshold=workload.number("threshold", 0.5, 0, 1),
        recall=workload.number("recall", 0.95, 0.01, 1),
        paper=top.text("paper", "", papers),
    )
    for section in (top, validation, stopping, workload):
        section.finish()
    return protocol


def _comparison(section: Section, start: str) -> Setup:
    setup = Setup(
        section.text("recipe", None, recipes.RECIPES),
        start,
        section.text("query", "likeliest", recipes.QUERIES),
        section.flag("whole_records", False),
        section.flag("labels_only", False),
    )
    section.finish()
    return setup
