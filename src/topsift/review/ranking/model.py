"""A learner that follows the review file. Record ids become matrix rows here, and only here."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topsift import recipes
from topsift.arrays import EXCLUDED, INCLUDED, MAYBE, UNSEEN, Rows, Scores
from topsift.features import Features
from topsift.loop import Learner
from topsift.memory import give_back
from topsift.records import Record
from topsift.review.results import Report
from topsift.review.storage import catalogue
from topsift.review.storage.protocol import Protocol

_LABELS = {"include": INCLUDED, "exclude": EXCLUDED, "maybe": MAYBE, None: UNSEEN}


@dataclass(frozen=True)
class Corpus:
    """Every record has a row, merged or not, so that no merge or unmerge changes the features."""

    ids: NDArray[np.int64]
    features: Features

    @classmethod
    def load(
        cls,
        db: sqlite3.Connection,
        recipe: str,
        key: str | None,
        report: Report,
        others: Collection[Record] = (),
    ) -> Corpus:
        """`others` are records from outside the review; they get ids above all of its own."""
        ids = _column(db, "SELECT id FROM records ORDER BY id")
        give_back(len(ids))  # An import may just have held every record.

        def records() -> Iterator[Record]:
            for done, record in enumerate(catalogue.stream(db, ids.tolist())):
                if done % 500 == 0:
                    report(done, len(ids), "Reading the records")
                yield record
            yield from others
            report(0, None, "Weighing their words")

        features = recipes.get(recipe).features(records(), key)
        give_back(len(ids))
        return cls(np.append(ids, ids.max(initial=0) + 1 + np.arange(len(others))), features)

    def rows(self, ids: ArrayLike) -> Rows:
        return np.searchsorted(self.ids, ids)


class Model:
    """If `blind`, it learns only from publications that have all their decisions."""

    def __init__(self, corpus: Corpus, protocol: Protocol, blind: bool) -> None:
        self.corpus, self._recipe = corpus, protocol.recipe
        self._learner = Learner.from_recipe(
            recipes.get(protocol.recipe),
            corpus.features,
            query=recipes.query(protocol.query),
            batch=protocol.batch,
        )
        # While it is waiting, a publication has a leaning but no verdict.
        self._label = "iif(verdict IS NULL, NULL, leaning)" if blind else "leaning"
        self._revision = self._layout = -1
        self._wanted = ""
        # Each publication's round; 0 for a record that is merged into another.
        self._rounds = np.zeros(len(corpus.ids), np.int32)

    def follow(self, db: sqlite3.Connection, protocol: Protocol) -> None:
        """Learn what has changed in the file since the last call."""
        revision, layout = db.execute("SELECT revision, layout FROM review").fetchone()
        if revision <= self._revision:
            return
        if layout != self._layout:
            self._rounds[:] = 0
            for (number,) in db.execute("SELECT id FROM rounds").fetchall():
                ids = _column(db, "SELECT id FROM publications WHERE round = ?", number)
                self._rounds[self.corpus.rows(ids)] = number
        if protocol.wanted != self._wanted:
            self._learner.ask(protocol.wanted)
        changes = db.execute(
            f"""SELECT publication, {self._label} FROM standings INDEXED BY standings_by_revision
            WHERE stage = 'abstract' AND revision > ?""",
            [self._revision],
        ).fetchall()
        if changes:
            changed, labels = zip(*changes, strict=True)
            self._learner.teach(self.corpus.rows(changed), [_LABELS[label] for label in labels])
        self._revision, self._layout, self._wanted = revision, layout, protocol.wanted

    def choose(self, count: int, rounds: Iterable[int], without: Collection[int]) -> list[int]:
        """The best publications in these rounds that nobody has decided."""
        among = np.logical_or.reduce([self._rounds == number for number in rounds])
        among[np.isin(self.corpus.ids, list(without))] = False
        return self.corpus.ids[self._learner.choose(count, among)].tolist()

    def warm_up(self) -> None:
        """Fit, and run all compiled code once, so that nobody waits for it in mid-screening."""
        self._learner.scores()
        if not self._learner.informed and len(self.corpus.ids) > 1:
            trial = Learner.from_recipe(recipes.get(self._recipe), self.corpus.features)
            trial.teach([0, 1], [INCLUDED, EXCLUDED])
            trial.scores(np.arange(2))

    def scores(self, ids: ArrayLike) -> Scores:
        return self._learner.scores(self.corpus.rows(ids))

    def best_first(self, ids: ArrayLike) -> list[tuple[int, float]]:
        scores = self.scores(ids)
        order = np.argsort(-scores, kind="stable")
        return list(zip(np.asarray(ids)[order].tolist(), scores[order].tolist(), strict=True))

    def explain(self, publication: int, record: Record) -> list[tuple[str, float]]:
        return self._learner.explain(int(self.corpus.rows(publication)), record)

    def second_look(self, count: int) -> dict[int, float]:
        """The exclusions that look most like inclusions to a model that has not seen them."""
        scores = self._learner.held_out_scores()
        rows = np.flatnonzero((self._learner.labels == EXCLUDED) & ~np.isnan(scores))
        rows = rows[np.argsort(-scores[rows], kind="stable")[: max(count, 0)]]
        return dict(zip(self.corpus.ids[rows].tolist(), scores[rows].tolist(), strict=True))


def _column(db: sqlite3.Connection, sql: str, *values: int) -> NDArray[np.int64]:
    return np.fromiter((row[0] for row in db.execute(sql, values)), np.int64)
