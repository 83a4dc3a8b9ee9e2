"""Records as rows of numbers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from topsift.arrays import Matrix, Rows, Scores
from topsift.records import Record

if TYPE_CHECKING:
    from topsift.features.default.lexicon import Lexicon


@dataclass(frozen=True)
class Features:
    matrix: Matrix
    # What the columns stand for. Only the default features have one.
    lexicon: Lexicon | None = None
    # Likewise, each row's group of similar records, numbered from 0.
    neighbourhoods: Rows | None = None

    def match(self, text: str) -> Scores:
        """How closely each record's wording matches the text; all zero without a lexicon."""
        if self.lexicon is None or not text.strip():
            return np.zeros(self.matrix.shape[0], np.float32)
        return self.matrix @ self.lexicon.embed(text)


class MakeFeatures(Protocol):
    def __call__(self, records: Iterable[Record], key: str | None = None) -> Features:
        """`key` stands for the records' content, so that a cached result need not read them."""
