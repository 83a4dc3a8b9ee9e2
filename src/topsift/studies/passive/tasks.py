"""The units of work of a passive-learning study. Each depends only on its arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from topsift import recipes
from topsift.arrays import Mask, Matrix
from topsift.classifiers import MakeClassifier
from topsift.classifiers.weighted_svm import Kernel, WeightedSVM
from topsift.features import Features
from topsift.features.mo import weigh
from topsift.features.topics.lda import fit_topics, topic_shares
from topsift.loop import Learner
from topsift.records import Record
from topsift.studies.running.tasks import Result, task_rng

KERNELS: tuple[Kernel, ...] = ("linear", "rbf", "poly")
# The paper's three, then the same with one setting changed.
SVMS: dict[str, Callable[..., WeightedSVM]] = {
    **{kernel: partial(WeightedSVM, kernel=kernel) for kernel in KERNELS},
    **{f"{k} scale": partial(WeightedSVM, kernel=k, gamma="scale") for k in KERNELS[1:]},
    **{f"{k} heavier": partial(WeightedSVM, kernel=k, round_up=True) for k in KERNELS},
}
TOP_WORDS = 10


def split(truth: Mask, train_share: float, rng: np.random.Generator) -> Mask:
    """The training rows: the same share of each class, but two or more, and never all."""
    train = np.zeros(len(truth), dtype=bool)
    for members in (np.flatnonzero(truth), np.flatnonzero(~truth)):
        count = np.clip(round(train_share * len(members)), 2, len(members) - 1)
        train[rng.choice(members, count, replace=False)] = True
    return train


def try_tfidf(counts: Matrix, truth: Mask, train: Mask, *, seed: int) -> Result:
    return _test_scores(Features(weigh(counts)), truth, train, seed)


def try_topics(counts: Matrix, truth: Mask, train: Mask, *, folds: int, **lda: Any) -> Result:
    """Each SVM's scores on the test rows, and the linear one's held-out scores in training."""
    features = Features(describe_topics(counts, **lda)["shares"])
    learner = _taught(features, SVMS["linear"], truth, train, lda["seed"])
    held_out = learner.held_out_scores(folds)[train]
    return _test_scores(features, truth, train, lda["seed"]) | {"held out": held_out}


def describe_topics(counts: Matrix, *, topics: int, sweeps: int, seed: int, repeat: int) -> Result:
    """Each record's topic shares, and each topic's likeliest columns."""
    word_topics = fit_topics(counts, topics, sweeps, task_rng(seed, "lda", topics, repeat))
    top = np.argsort(-word_topics.T, axis=1, kind="stable")[:, :TOP_WORDS]
    return {"shares": topic_shares(counts, word_topics), "top": top}


def try_recipe(records: list[Record], truth: Mask, train: Mask, *, name: str, seed: int) -> Result:
    recipe = recipes.get(name)
    learner = _taught(recipe.features(records), recipe.classifier, truth, train, seed)
    return {name: learner.predict(np.flatnonzero(~train))}


def _test_scores(features: Features, truth: Mask, train: Mask, seed: int) -> Result:
    test = np.flatnonzero(~train)
    return {
        name: _taught(features, svm, truth, train, seed).predict(test) for name, svm in SVMS.items()
    }


def _taught(
    features: Features, classifier: MakeClassifier, truth: Mask, train: Mask, seed: int
) -> Learner:
    learner = Learner(features, classifier, task_rng(seed, "learner"))
    learner.teach(np.flatnonzero(train), truth[train])
    return learner
