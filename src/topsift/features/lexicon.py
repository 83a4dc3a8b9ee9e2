"""Hashed terms, and the columns that they fill."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topsift.arrays import Scores
from topsift.records import Record

COLUMNS = 2**18


def columns(text: str) -> dict[str, int]:
    return {w: zlib.crc32(w.encode()) % COLUMNS for w in re.findall(r"\w\w+", text.lower())}


@dataclass(frozen=True)
class Lexicon:
    idf: NDArray[np.float32]

    def embed(self, text: str) -> Scores:
        vector = np.zeros(COLUMNS, np.float32)
        found = list(columns(text).values())
        vector[found] = self.idf[found]
        return vector / (np.linalg.norm(vector) or 1)

    def explain(self, record: Record, weights: Scores, count: int = 8) -> list[tuple[str, float]]:
        found = columns(f"{record.title} {record.abstract}")
        pulls = [(word, float(weights[at] * self.idf[at])) for word, at in found.items()]
        return sorted(pulls, key=lambda pull: -abs(pull[1]))[:count]
