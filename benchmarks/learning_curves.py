"""One learning curve of Cichosz (2024): Topsift against the paper's plain scikit-learn loop.

    python -m benchmarks.learning_curves [--set Estrogens] [--seeds N]

Both get the same word counts, fold and start, and run on one core: 5% to start, then 1% at a time
by uncertainty, with the test fold scored at every iteration. Features are not timed.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.peers import data_folder
from topsift.features.cichosz.bag_of_words import bag_of_words
from topsift.formats import read_labelled
from topsift.records import Record
from topsift.studies.active.curves import POOL, TEST, learning_curve
from topsift.studies.running.tasks import task_rng

TARGET = 5


def plain_model(recipe, seed, weights):
    if recipe == "rf-bow":
        return RandomForestClassifier(500, class_weight=weights, random_state=seed)
    svm = SVC(class_weight="balanced", probability=True, random_state=seed)
    return make_pipeline(StandardScaler(), svm)


def plain_curve(recipe, matrix, truth, roles, counts, seed, weights):
    dense = matrix.toarray()
    pool, test = np.flatnonzero(roles == POOL), np.flatnonzero(roles == TEST)
    train = task_rng(seed, "random").choice(pool, counts[0], replace=False)
    curve = []
    for batch in [*np.diff(counts), 0]:
        pool = np.setdiff1d(pool, train)
        rows = np.concatenate([test, pool])
        scores = np.zeros(len(rows))
        if truth[train].any():
            model = plain_model(recipe, seed, weights).fit(dense[train], truth[train])
            scores = model.predict_proba(dense[rows])[:, 1]
        curve.append(scores[: len(test)])
        train = np.append(train, pool[np.argsort(abs(scores[len(test) :] - 0.5))[:batch]])
    return curve


def own_curve(recipe, matrix, truth, roles, counts, seed, weights=None):
    options = {"keep_order": False} if recipe == "svm-bow" else {}
    settings = {"start": "random", "query": "uncertainty", "stream": [seed], "options": options}
    return learning_curve(
        matrix, truth, roles, recipe=recipe, counts=counts, measured=counts, watch=True, **settings
    )["test"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--set", default="Estrogens", help="one of the Cohen sets")
    parser.add_argument("--seeds", type=int, help="5 for the SVM and 1 for the forest by default")
    parser.add_argument("--recipes", nargs="+", default=["svm-bow", "rf-bow"])
    # In scikit-learn 1.9, "balanced" no longer draws rows uniformly, as it did for the paper.
    parser.add_argument("--weights", default="balanced_subsample", help="the plain forest's")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "The `probability` parameter")

    records, labels = read_labelled(data_folder() / "reviews" / f"Cohen_{options.set}.csv.gz")
    truth = np.array([label for label, r in zip(labels, records, strict=True) if r.abstract])
    matrix = bag_of_words([Record(abstract=r.abstract) for r in records if r.abstract]).matrix
    roles = np.full(len(truth), POOL)
    roles[np.argsort(truth, kind="stable")[::10]] = TEST
    pool = int((roles == POOL).sum())
    counts = [*range(round(0.05 * len(truth)), pool, round(0.01 * len(truth))), pool]
    print(f"{options.set}: {len(truth)} records, {matrix.shape[1]} words, {len(counts)} iterations")

    for recipe in options.recipes:
        own_curve(recipe, matrix, truth, roles, [pool // 2], 0)  # Compiles, on the first run only.
        # A seed moves the SVM's curve by about 0.05, through Platt's folds.
        seconds, seeds = {}, options.seeds or (5 if recipe == "svm-bow" else 1)
        for name, curve in {"Topsift": own_curve, "scikit-learn": plain_curve}.items():
            began = time.process_time()
            with threadpool_limits(1):
                curves = [
                    curve(recipe, matrix, truth, roles, counts, seed, options.weights)
                    for seed in range(seeds)
                ]
            seconds[name] = (time.process_time() - began) / seeds
            means = [
                np.mean([average_precision_score(truth[roles == TEST], scores) for scores in one])
                for one in curves
            ]
            shown = " ".join(f"{mean:.3f}" for mean in means)
            print(f"{recipe:8} {name:13} {seconds[name]:7.2f} CPU s   mean PR AUC by seed: {shown}")
        ratio = seconds["scikit-learn"] / seconds["Topsift"]
        print(f"{recipe:8} {ratio:.1f} times as fast (target: {TARGET})", flush=True)


if __name__ == "__main__":
    main()
