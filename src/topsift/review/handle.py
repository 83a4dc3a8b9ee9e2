"""What the parts of a review work through: the shared file, its ranker and a reviewer's name."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from topsift.checks import limited
from topsift.errors import TopsiftError
from topsift.review.results import Report, ignore
from topsift.review.stages import ABSTRACT
from topsift.review.storage.store import Store
from topsift.review.storage.view import View

if TYPE_CHECKING:
    from topsift.review.ranking.model import Model
    from topsift.review.ranking.ranker import Ranker
    from topsift.stopping import Advice

SOLO = "solo reviewer"

_lock = threading.Lock()
_open_files: dict[tuple[Path, int], SharedFile] = {}


class SharedFile:
    """A review file as the whole process has it open, so that there is one ranker for it."""

    def __init__(self, path: Path, identity: tuple[Path, int]) -> None:
        self.store = Store(path)
        self.mapping_topics = threading.Lock()
        self.last_advice: tuple[float, Advice | None] = 0.0, None
        self._identity = identity
        self._users = 0
        self._ranker: Ranker | None = None

    @staticmethod
    def acquire(path: Path) -> SharedFile:
        identity = path.resolve(), path.stat().st_ino if path.exists() else 0
        with _lock:
            if identity not in _open_files:
                _open_files[identity] = SharedFile(path, identity)
            shared = _open_files[identity]
            shared._users += 1
        return shared

    def release(self) -> None:
        with _lock:
            self._users -= 1
            if self._users:
                return
            del _open_files[self._identity]
        if self._ranker:
            self._ranker.wait()
        self._ranker = None
        self.store.close()

    @property
    def ready(self) -> bool:
        return self._ranker is not None and self._ranker.ready

    def make_room(self) -> None:
        if self._ranker:
            self._ranker.make_room()

    @property
    def ranker(self) -> Ranker:
        if self._ranker is None:
            from topsift.review.ranking.ranker import Ranker  # `status` does without it

            with _lock:
                self._ranker = self._ranker or Ranker(self.store)
        return self._ranker


@dataclass(frozen=True)
class Handle:
    file: SharedFile
    reviewer: str
    combine_refits: bool

    @classmethod
    def open(cls, path: Path, reviewer: str | None, combine_refits: bool) -> Handle:
        handle = cls(SharedFile.acquire(path), SOLO, combine_refits)
        try:
            return handle.acting_as(handle._only_reviewer() if reviewer is None else reviewer)
        except BaseException:
            handle.file.release()
            raise

    def acting_as(self, reviewer: str) -> Handle:
        if not (name := limited("reviewer's name", reviewer, 200)):
            raise TopsiftError("A reviewer needs a name.")
        return Handle(self.file, name, self.combine_refits)

    def _only_reviewer(self) -> str:
        """Whoever has screened alone so far, so that they can carry on without giving a name."""
        with self.reading() as view:
            names = view.column(
                """SELECT name FROM reviewers AS who
                WHERE EXISTS (SELECT 1 FROM decisions WHERE reviewer = who.id)
                AND NOT EXISTS (SELECT 1 FROM stages WHERE mode != 'single')"""
            )
        return names[0] if len(names) == 1 else SOLO

    @property
    def ready(self) -> bool:
        with self.reading() as view:
            empty = not view.count_publications()
        return empty or self.file.ready

    def model(self, view: View, report: Report = ignore) -> AbstractContextManager[Model]:
        """A model that knows no more than this reviewer may, so its scores give nothing away."""
        return self.file.ranker.model(ABSTRACT in view.blind, report)

    @contextmanager
    def reading(self) -> Iterator[View]:
        with self.file.store.reading() as db:
            yield View(self.file.store, db, self.reviewer)

    @contextmanager
    def writing(self, durable: bool = True) -> Iterator[View]:
        with self.file.store.writing(durable) as db:
            view = View(self.file.store, db, self.reviewer)
            view.enrol()
            yield view


class Part:
    """One area of a review, such as `review.searches`."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._reading, self._writing = handle.reading, handle.writing
