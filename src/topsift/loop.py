"""The one active-learning loop (fit, score, query) of live reviews, simulations and studies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from topsift.arrays import EXCLUDED, INCLUDED, UNSEEN, Labels, Mask, Rows, Scores
from topsift.classifiers import MakeClassifier
from topsift.features import Features
from topsift.recipes import Recipe
from topsift.records import Record
from topsift.strategies import Pool, Query, likeliest
from topsift.strategies.cold_start import cold_scores
from topsift.strategies.scouting import DRY_EXCLUSIONS, scouts_first

if TYPE_CHECKING:
    from topsift.classifiers.warm_svm import WarmSvm

QUESTION_WEIGHT = 1.0


class Learner:
    """Holds the labels given so far, and nothing else of the truth. Not thread-safe."""

    def __init__(
        self,
        features: Features,
        classifier: MakeClassifier,
        rng: Generator,
        query: Query = likeliest,
        batch: int = 1,
    ) -> None:
        size = features.matrix.shape[0]
        self.features = features
        self.classifier = classifier(features.matrix, rng)
        self.labels: Labels = np.full(size, UNSEEN, np.int8)
        self.batch = batch
        self._make_classifier, self._query, self._rng = classifier, query, rng
        self._chance = rng.random(size)
        self._question: Scores = np.zeros(size, np.float32)
        self._fitted: Labels | None = None
        self._dry = 0  # exclusions since the last inclusion

    @classmethod
    def from_recipe(
        cls,
        recipe: Recipe,
        features: Features,
        seed: int = 0,
        query: Query = likeliest,
        batch: int | None = None,
    ) -> Learner:
        batch = batch or max(1, round(recipe.batch * features.matrix.shape[0]))
        return cls(features, recipe.classifier, np.random.default_rng(seed), query, batch)

    @property
    def informed(self) -> bool:
        return bool((self.labels == INCLUDED).any() and (self.labels == EXCLUDED).any())

    def ask(self, question: str) -> None:
        self._question = self.features.match(question)

    def teach(self, rows: ArrayLike, labels: ArrayLike) -> None:
        """Set or change labels; UNSEEN takes one back. The refit waits until it is needed."""
        rows = np.asarray(rows, np.intp).ravel()
        before = self.labels[rows]
        self.labels[rows] = labels
        for label in self.labels[rows][self.labels[rows] != before].tolist():
            self._dry = 0 if label == INCLUDED else self._dry + (label == EXCLUDED)

    def scores(self, rows: Rows | None = None) -> Scores:
        """How likely each row is to be relevant, given the labels so far."""
        rows = np.arange(len(self.labels)) if rows is None else rows
        if not self.informed:
            matrix = self.features.matrix
            return cold_scores(matrix, self.labels, self._question, self._chance)[rows]
        scores = self.predict(rows)
        if self._question.any():
            # The question counts for less as inclusions come to say the same thing better.
            share = QUESTION_WEIGHT / np.count_nonzero(self.labels == INCLUDED)
            scores = (scores + share * self._question[rows] / self._question.max()) / (1 + share)
        return scores

    def predict(self, rows: Rows) -> Scores:
        """The classifier's own scores, whichever classes it has seen."""
        if self._fitted is None or np.count_nonzero(self._fitted != self.labels) >= self.batch:
            self.classifier.fit(*self._training_set())
            self._fitted = self.labels.copy()
        return self.classifier.score(rows)

    def choose(self, count: int = 1, among: Mask | None = None) -> Rows:
        """The next rows to read, best first, from the unseen rows that `among` allows."""
        unseen = self.labels == UNSEEN
        rows = np.flatnonzero(unseen if among is None else unseen & among)
        if not len(rows):
            return rows
        score = self.scores if self._query is likeliest else self.predict
        pool = Pool(rows, np.flatnonzero(~unseen), self.features.matrix, lambda: score(rows))
        return self._current_query()(pool, min(count, len(rows)), self._rng)

    def explain(self, row: int, record: Record) -> list[tuple[str, float]]:
        """The words that move the record's score most, up or down."""
        if self.features.lexicon is None or not self.informed:
            return []
        self.predict(np.empty(0, np.intp))
        weights = cast("WarmSvm", self.classifier).weights
        return self.features.lexicon.explain(record, self.features.matrix[[row]], weights)

    def held_out_scores(self, folds: int = 5) -> Scores:
        """Each labelled row's score from a model that has not seen it; NaN for the others."""
        rows, relevant = self._training_set()
        scores = np.full(len(self.labels), np.nan)
        classifier = self._make_classifier(self.features.matrix, np.random.default_rng(0))
        fold = np.argsort(np.argsort(relevant, kind="stable")) % folds
        for held in (fold == number for number in range(folds)):
            if held.any() and relevant[~held].any() and not relevant[~held].all():
                classifier.fit(rows[~held], relevant[~held])
                scores[rows[held]] = classifier.score(rows[held])
        return scores

    def _current_query(self) -> Query:
        neighbourhoods = self.features.neighbourhoods
        if self._query is likeliest and neighbourhoods is not None and self._dry >= DRY_EXCLUSIONS:
            return partial(scouts_first, neighbourhoods=neighbourhoods)
        return self._query

    def _training_set(self) -> tuple[Rows, Mask]:
        # A maybe teaches nothing.
        rows = np.flatnonzero((self.labels == INCLUDED) | (self.labels == EXCLUDED))
        return rows, self.labels[rows] == INCLUDED


def screen(
    learner: Learner,
    oracle: Callable[[Rows], ArrayLike],
    start: Rows,
    batch: int = 1,
    among: Mask | None = None,
) -> Iterator[Rows]:
    """Screen until no row is left, yielding each batch once the oracle's labels are taught."""
    rows = start if len(start) else learner.choose(batch, among)
    while len(rows):
        learner.teach(rows, oracle(rows))
        yield rows
        rows = learner.choose(batch, among)
