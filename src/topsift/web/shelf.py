"""A folder of review files, each opened once and shared by all requests."""

from __future__ import annotations

import re
import threading
import unicodedata
from itertools import count
from pathlib import Path

from topsift.review import SUFFIX, Review
from topsift.web.jobs import Jobs

NAME_LENGTH = 60


class Shelf:
    def __init__(self, folder: Path, combine_refits: bool = False) -> None:
        self.folder = Path(folder)
        self._combine_refits = combine_refits
        self._paths: dict[str, Path] = {}
        self._reviews: dict[str, Review] = {}
        self._jobs: dict[tuple[str, str], Jobs] = {}
        self._lock = threading.RLock()

    def names(self) -> list[str]:
        stored = {path.stem for path in self.folder.glob(f"[!.]*{SUFFIX}") if path.is_file()}
        return sorted(stored | self._paths.keys(), key=str.casefold)

    def path(self, name: str) -> Path:
        return self._paths.get(name) or self.folder / f"{name}{SUFFIX}"

    def holds(self, name: str) -> bool:
        return name in self._reviews or name in self.names()

    def open(self, name: str) -> Review:
        if review := self._reviews.get(name):
            return review
        with self._lock:
            if name not in self._reviews:
                self._reviews[name] = Review.open(
                    self.path(name), combine_refits=self._combine_refits
                )
            return self._reviews[name]

    def adopt(self, path: Path, review: Review) -> str:
        """Shelve a review that is already open, whatever its file is called."""
        name = path.stem if path.suffix == SUFFIX else self.new_name(path.stem)
        self._paths[name], self._reviews[name] = path, review
        return name

    def new_name(self, title: str) -> str:
        """An unused name that is safe in a URL and on any file system."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower())
        stem = "-".join(words)[:NAME_LENGTH].strip("-") or "review"
        if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):  # devices, on Windows
            stem += "-review"
        taken = {name.casefold() for name in self.names()}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def create(self, title: str) -> str:
        with self._lock:
            name = self.new_name(title)
            with Review.create(self.path(name)) as review:
                review.configure(title=title)
            return name

    def receive(self, file: Path, title: str) -> str:
        """Move a review file that lies in the folder under another name onto the shelf."""
        with self._lock:
            name = self.new_name(title)
            file.rename(self.path(name))
            return name

    def jobs(self, name: str, reviewer: str) -> Jobs:
        return self._jobs.setdefault((name, reviewer), Jobs())

    def close(self) -> None:
        with self._lock:
            while self._reviews:
                self._reviews.popitem()[1].close()
