"""A folder of review files, each opened once and shared by all requests."""

from __future__ import annotations

import re
import tempfile
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from topsift.errors import FileError, TopsiftError
from topsift.review import SUFFIX, Review
from topsift.web.jobs import Jobs

REMOVED = "removed-reviews"  # the folder, inside the shelf's own
NAME_LENGTH = 50  # four bytes a letter, with SQLite's longest suffix, still fit in a file name
REMOVAL_PATIENCE = 10  # seconds


@dataclass
class _Place:
    """One review's file, and who is at work on it."""

    path: Path
    review: Review | None = None
    users: int = 0
    jobs: dict[str, Jobs] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def busy(self) -> bool:
        return bool(self.users) or any(jobs.running for jobs in list(self.jobs.values()))

    def close(self) -> None:
        if self.review:
            self.review.close()
        self.review = None


class Shelf:
    def __init__(
        self,
        folder: Path,
        combine_refits: bool = False,
        reserved: Callable[[], Iterable[str]] = list,
    ) -> None:
        """No new review is given one of the `reserved` names."""
        self.folder = folder
        self._combine_refits, self._reserved = combine_refits, reserved
        self._places: dict[str, _Place] = {}
        self._adopted: set[str] = set()
        self._unplaced_jobs: dict[str, Jobs] = {}
        self._naming = threading.Lock()

    def names(self) -> list[str]:
        return sorted({*names_in(self.folder), *self._adopted}, key=str.casefold)

    def removed(self) -> list[str]:
        return names_in(self.folder / REMOVED)

    def holds(self, name: str) -> bool:
        place = self._places.get(name)
        return bool(place and place.review) or name in self.names()

    @contextmanager
    def using(self, name: str) -> Iterator[Review]:
        """The open review, which stays on the shelf until the block ends."""
        place = self._place(name)
        with place.lock:
            if not self.holds(name):
                raise TopsiftError("This review has been removed. Its owner can restore it.")
            review = self._open(place)
            place.users += 1
        try:
            yield review
        finally:
            with place.lock:
                place.users -= 1

    def jobs(self, reviewer: str, name: str | None = None) -> Jobs:
        """A person's jobs in a review or, without a name, those that start new reviews."""
        by_person = self._place(name).jobs if name else self._unplaced_jobs
        return by_person.setdefault(reviewer, Jobs())

    def adopt(self, path: Path, review: Review) -> str:
        """Shelve a review that is already open, whatever its file is called."""
        name = path.stem if path.suffix == SUFFIX else self.new_name(path.stem)
        self._places[name] = _Place(path, review)
        self._adopted.add(name)
        return name

    def new_name(self, title: str) -> str:
        """An unused name that is safe in a URL and on any file system."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower())
        stem = "-".join(words)[:NAME_LENGTH].strip("-") or "review"
        if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):  # devices, on Windows
            stem += "-review"
        taken = {_folded(name) for name in (*self.names(), *self.removed(), *self._reserved())}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if _folded(name) not in taken)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Where to make a review that nobody sees, and that is gone unless it is `receive`d."""
        with tempfile.TemporaryDirectory(prefix=".topsift-", dir=self.folder) as scratch:
            yield Path(scratch, f"draft{SUFFIX}")

    def receive(self, draft: Path, title: str) -> str:
        """Move a closed draft onto the shelf, and return its name."""
        with self._naming:
            name = self.new_name(title)
            draft.rename(_file(self.folder, name))
            return name

    def remove(self, name: str) -> None:
        """Move a review to the removed ones, at a moment when nobody is at work on it."""
        place, deadline = self._place(name), time.monotonic() + REMOVAL_PATIENCE
        while time.monotonic() < deadline:
            with place.lock:
                if not place.busy:
                    return self._set_aside(name, place)
            time.sleep(0.01)
        raise TopsiftError("Topsift is still at work on this review. Try again in a moment.")

    def restore(self, name: str) -> str:
        """Bring a removed review back. Returns its name, a new one if the old one is taken."""
        if name not in self.removed():
            raise TopsiftError("That review is not among the removed ones.")
        return self._move(_file(self.folder / REMOVED, name), name, self.folder)

    def close(self) -> None:
        for place in list(self._places.values()):
            with place.lock:
                place.close()

    def _place(self, name: str) -> _Place:
        return self._places.get(name) or self._places.setdefault(
            name, _Place(_file(self.folder, name))
        )

    def _open(self, place: _Place) -> Review:
        if place.review is None:
            place.review = Review.open(place.path, combine_refits=self._combine_refits)
        return place.review

    def _set_aside(self, name: str, place: _Place) -> None:
        if not self.holds(name):
            raise TopsiftError("That review has been removed already.")
        # The last program to close a review folds the side files into it, even those of a crash.
        with suppress(FileError):  # a damaged file can be removed too
            self._open(place)
        place.close()
        if Path(f"{place.path}-wal").exists():
            raise TopsiftError("Another program has this review open. Close that, and try again.")
        self._move(place.path, name, self.folder / REMOVED)
        self._adopted.discard(name)
        place.path, place.jobs = _file(self.folder, name), {}

    def _move(self, file: Path, name: str, folder: Path) -> str:
        with self._naming:
            if _folded(name) in map(_folded, names_in(folder)):
                name = self.new_name(name)
            folder.mkdir(exist_ok=True)
            file.rename(_file(folder, name))
            return name


def names_in(folder: Path) -> list[str]:
    files = folder.glob(f"[!.]*{SUFFIX}")
    return sorted((file.stem for file in files if file.is_file()), key=str.casefold)


def _file(folder: Path, name: str) -> Path:
    return folder / f"{name}{SUFFIX}"


def _folded(name: str) -> str:
    """Names that Windows or macOS takes for the same file come out alike."""
    return unicodedata.normalize("NFC", name).casefold()
