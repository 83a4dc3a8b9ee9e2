"""Named combinations of features and a classifier, and named queries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from numpy.random import Generator

from topsift.arrays import Matrix
from topsift.classifiers import Classifier, MakeClassifier
from topsift.errors import TopsiftError
from topsift.features import Features, MakeFeatures
from topsift.records import Record
from topsift.strategies import Query, likeliest

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    name: str
    features: MakeFeatures
    classifier: MakeClassifier
    # The share of the records screened between refits; 0 refits after every decision.
    batch: float = 0.0


def _text_features(records: Iterable[Record], key: str | None = None) -> Features:
    from topsift.features.text import text_features

    return text_features(records, key)


def _warm_svm(matrix: Matrix, rng: Generator) -> Classifier:
    from topsift.classifiers.linear import WarmSvm

    return WarmSvm(matrix, rng)


RECIPES = {recipe.name: recipe for recipe in [Recipe("default", _text_features, _warm_svm)]}
QUERIES: dict[str, Query] = {"likeliest": likeliest}


def get(name: str) -> Recipe:
    return _named("recipe", name, RECIPES)


def query(name: str) -> Query:
    return _named("query", name, QUERIES)


def _named(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise TopsiftError(f"There is no {kind} {name!r}. Choose from: {', '.join(known)}.")
    return known[name]
