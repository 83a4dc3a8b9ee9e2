"""The models of one review file, shared by its threads, and when they are refitted."""

from __future__ import annotations

import threading
import time
from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from topsift import __version__
from topsift.errors import TopsiftError
from topsift.review.ranking.model import Corpus, Model
from topsift.review.results import Report, ignore
from topsift.review.storage import protocol
from topsift.review.storage.store import Store

# Above this many records a refit is too slow to wait for, so it runs while the reviewer reads.
BACKGROUND_RECORDS = 100_000
MOST_DECISIONS_BEHIND = 5
# With combined refits: how long one order is served, and how long if its successor is late.
COMBINE_SECONDS, MOST_SECONDS_BEHIND = 0.6, 0.9
# Enough for everyone who may ask before the next refit.
SHORTLIST = 100


@dataclass(frozen=True)
class Shortlist:
    publications: list[int]
    served: str
    # All that the order depends on besides decisions. A change here is never served late.
    basis: Hashable
    decisions: int
    read_at: float


class Ranker:
    """Never call it inside a write: it may take seconds, and it reads the file itself."""

    def __init__(self, store: Store) -> None:
        self.lag = 0.0
        self._store = store
        self._lock = threading.RLock()
        self._corpus: Corpus | None = None
        self._corpus_key: Hashable = None
        self._models: dict[bool, Model] = {}
        self._models_key: Hashable = None
        self._prepared: Hashable = None
        self._shortlists: dict[tuple[int, ...], Shortlist] = {}
        self._refitting = threading.Lock()

    @property
    def ready(self) -> bool:
        with self._store.reading() as db:
            corpus = db.execute("SELECT corpus FROM review").fetchone()[0]
            return self._prepared == (corpus, protocol.load(db).recipe)

    def prepare(self, report: Report) -> None:
        with self.model(report=report) as model:
            report(0, None, "Ranking")
            model.warm_up()
            self._prepared = self._corpus_key

    def make_room(self) -> None:
        """Let go of a large review's features, before work that needs as much memory."""
        with self._lock:
            if self._large:
                self._corpus, self._models, self._prepared = None, {}, None

    def wait(self) -> None:
        """Return once no refit is running in the background."""
        with self._refitting:
            pass

    @contextmanager
    def model(self, blind: bool = False, report: Report = ignore) -> Iterator[Model]:
        """The model, up to date with the file and for this thread alone."""
        with self._lock:
            with self._store.reading() as db:
                settings = protocol.load(db)
                corpus = db.execute("SELECT corpus FROM review").fetchone()[0]
                if self._corpus is None or self._corpus_key != (corpus, settings.recipe):
                    self._corpus, self._models = None, {}  # freed before their successors are made
                    key = f"{__version__} {corpus}"
                    self._corpus = Corpus.load(db, settings.recipe, key, report)
                    self._corpus_key = corpus, settings.recipe
                if self._models_key != (settings.query, settings.batch):
                    self._models, self._models_key = {}, (settings.query, settings.batch)
                if blind not in self._models:
                    self._models[blind] = Model(self._corpus, settings, blind)
                self._models[blind].follow(db, settings)
            yield self._models[blind]

    def shortlist(self, rounds: tuple[int, ...], combine: bool) -> Shortlist:
        """Undecided publications of these rounds, best first, as fresh as time allows."""
        asked_at = time.monotonic()
        basis, decisions = self._state()
        known, large = self._shortlists.get(rounds), self._large
        if known and known.basis == basis:
            behind, age = decisions - known.decisions, asked_at - known.read_at
            if behind and large:
                self._refit_in_background(rounds)
            if (
                not behind
                or (large and behind <= MOST_DECISIONS_BEHIND)
                or (combine and age < COMBINE_SECONDS)
                or (combine and age < MOST_SECONDS_BEHIND and self._busy())
            ):
                self.lag = age if behind else 0.0
                return known
        with self._lock:
            # The refit that this thread has just waited for may be recent enough.
            known = self._shortlists.get(rounds)
            if known and known.basis == basis:
                allowed = MOST_DECISIONS_BEHIND if self._large else 0
                if decisions - known.decisions <= allowed:
                    return known
            self.lag = 0.0
            return self.refit(rounds)

    def refit(self, rounds: tuple[int, ...], without: Collection[int] = ()) -> Shortlist:
        with self._lock, self._store.reading() as db:
            read_at, (basis, decisions) = time.monotonic(), self._state()
            served = protocol.load(db).served
            with self.model() as model:
                chosen = model.choose(SHORTLIST, rounds, without)
            shortlist = Shortlist(chosen, served, basis, decisions, read_at)
            if not without:
                self._shortlists[rounds] = shortlist
            self._prepared = self._corpus_key
            return shortlist

    @property
    def _large(self) -> bool:
        corpus = self._corpus
        return corpus is not None and len(corpus.ids) > BACKGROUND_RECORDS

    def _state(self) -> tuple[Hashable, int]:
        with self._store.reading() as db:
            layout, settings, decisions = db.execute(
                "SELECT layout, protocol, (SELECT coalesce(max(id), 0) FROM decisions) FROM review"
            ).fetchone()
        return (layout, settings), decisions

    def _busy(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return True
        self._lock.release()
        return False

    def _refit_in_background(self, rounds: tuple[int, ...]) -> None:
        def work() -> None:
            try:
                # An error comes up again, and is shown, once someone has to wait for a refit.
                with suppress(TopsiftError):
                    self.refit(rounds)
            finally:
                self._refitting.release()

        if self._refitting.acquire(blocking=False):
            threading.Thread(target=work, name="refit").start()
