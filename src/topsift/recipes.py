"""Named combinations of features and a classifier, and named queries and starts."""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from topsift.checks import one_of
from topsift.classifiers import MakeClassifier
from topsift.extras import import_extra
from topsift.features import MakeFeatures
from topsift.stopping import Served
from topsift.strategies import Query, likeliest, queries, starts


@dataclass(frozen=True)
class Recipe:
    name: str
    features: MakeFeatures
    classifier: MakeClassifier
    # The share of the records screened between refits; 0 refits after every decision.
    batch: float = 0.0
    # Modules from the `papers` extra.
    needs: tuple[str, ...] = ()

    def check_installed(self) -> None:
        for module in self.needs:
            import_extra(module, "papers")


@dataclass(frozen=True)
class _Lazy:
    """A function or class that is imported when it is first called."""

    name: str

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return resolve_name(f"topsift.{self.name}")(*arguments, **options)


def _from_paper(name: str, features: str, classifier: str, *needs: str) -> Recipe:
    parts = _Lazy(f"features.{features}"), _Lazy(f"classifiers.{classifier}")
    return Recipe(name, *parts, batch=0.01, needs=needs)


_BOW, _VECTORS = "cichosz.bag_of_words:bag_of_words", "cichosz.word_vectors:word_vectors"
RECIPES = {
    recipe.name: recipe
    for recipe in [
        Recipe(
            "default",
            _Lazy("features.default:default_features"),
            _Lazy("classifiers.warm_svm:WarmSvm"),
        ),
        # Cichosz (2024)
        _from_paper("svm-bow", _BOW, "rbf_svm:RbfSvm", "spacy"),
        _from_paper("svm-fasttext", _VECTORS, "rbf_svm:RbfSvm", "spacy", "fasttext"),
        _from_paper("rf-bow", _BOW, "forest:Forest", "spacy"),
        _from_paper("rf-fasttext", _VECTORS, "forest:Forest", "spacy", "fasttext"),
        # Mo et al. (2015)
        _from_paper("svm-tfidf", "mo:tfidf", "weighted_svm:WeightedSVM"),
        _from_paper("svm-topics", "mo:topics", "weighted_svm:WeightedSVM"),
        _from_paper("svm-term-topics", "mo:term_topics", "weighted_svm:WeightedSVM"),
    ]
}
QUERIES: dict[str, Query] = {
    "likeliest": likeliest,
    "uncertainty": queries.uncertainty,
    "diversity": queries.diversity,
    # Cichosz's name for the same query: the relevant records are the minority.
    "minority": likeliest,
    "threshold": queries.threshold,
    "random": queries.random,
}
STARTS: dict[str, Query] = {"random": queries.random, "cluster": starts.cluster}


def get(name: str) -> Recipe:
    return RECIPES[one_of("recipe", name, RECIPES)]


def query(name: str) -> Query:
    return QUERIES[one_of("query", name, QUERIES)]


def start(name: str) -> Query:
    return STARTS[one_of("start", name, STARTS)]


def served_by(recipe: str, query_name: str) -> Served:
    """How the records that this combination offers count for stopping."""
    if query(query_name) is likeliest:
        return Served.RANKED if recipe == "default" else Served.OTHER
    return Served.RANDOM if query(query_name) is queries.random else Served.PROBED
