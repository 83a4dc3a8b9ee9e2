"""Finished tasks' results, in one SQLite file, so that a killed study goes on where it was."""

from __future__ import annotations

import io
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from topsift.errors import FileError
from topsift.studies.running.tasks import Result


class ResultStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS result (key TEXT PRIMARY KEY, arrays BLOB NOT NULL)"
            )

    def get(self, key: str) -> Result | None:
        with self._explained():
            query = "SELECT arrays FROM result WHERE key = ?"
            row = self._database.execute(query, [key]).fetchone()
        if row is None:
            return None
        with np.load(io.BytesIO(row[0]), allow_pickle=False) as arrays:
            return dict(arrays)

    def put(self, key: str, result: dict[str, Any]) -> None:
        packed = io.BytesIO()
        for value in result.values():
            if np.asarray(value).dtype == object:
                raise TypeError("A result may hold only arrays of numbers or text.")
        np.savez(packed, **result)
        with self._explained():
            self._database.execute("REPLACE INTO result VALUES (?, ?)", [key, packed.getvalue()])

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise FileError(self._path, f"cannot keep the study's results here: {error}") from error
