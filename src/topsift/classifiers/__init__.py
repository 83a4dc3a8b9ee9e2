"""Classifiers. Each is bound to a whole matrix, so that it can keep work between fits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from numpy.random import Generator

from topsift.arrays import Mask, Matrix, Rows, Scores


class Classifier(Protocol):
    def fit(self, rows: Rows, relevant: Mask) -> None:
        """Learn from these rows alone, whatever was learned before."""

    def score(self, rows: Rows) -> Scores:
        """Higher is likelier to be relevant."""


MakeClassifier = Callable[[Matrix, Generator], Classifier]
