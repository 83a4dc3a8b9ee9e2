import csv
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_svmlight_files
from sklearn.svm import SVC

from tests.support.themes import themed
from topsift.errors import TopsiftError
from topsift.reports.studies.run import run_study
from topsift.studies.inputs.datasets import Dataset
from topsift.studies.inputs.study_file import load_study
from topsift.studies.passive import measures as passive_measures
from topsift.studies.passive import study as passive
from topsift.studies.passive import tasks as passive_tasks
from topsift.studies.running.runner import Runner

STUDY = """
design = "passive"
repeats = 2
topic_counts = [2, 6]
sweeps = 20
folds = 3
recipes = ["default"]
datasets = [{file = "one.csv", name = "eyes/$1$"}, {file = "two.csv"}]
"""


def write_search(path, records, truth):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [(r.title, r.abstract, int(label)) for r, label in zip(records, truth, strict=True)]
        csv.writer(file).writerows([("title", "abstract", "label"), *rows])


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passive")
    for seed, name in enumerate(["one.csv", "two.csv"]):
        records, themes = themed(90 + 20 * seed, seed, noise=0.8)
        write_search(folder / name, records, themes == 0)
    (folder / "study.toml").write_text(STUDY)
    return run_study(folder / "study.toml", folder / "out", jobs=1)


def test_every_table_and_figure_is_written(finished):
    out = finished.report.parent
    figures = ["sweep", *(f"figure-{number}" for number in range(2, 8))]
    tables = ["findings", "best", "settings", *(f"table-{number}" for number in range(3, 9))]
    assert all(read_table(out / f"{name}.csv") for name in tables + figures)
    assert all((out / f"{name}.svg").exists() for name in figures)
    means = {
        row["Set-up"]: row for row in read_table(out / "best.csv") if row["Data set"] == "Mean"
    }
    assert len(means) == 4
    assert float(means["Recipe default"]["ROC AUC"]) > 0.8
    assert float(means["Recipe default"]["Accuracy"]) > 0.5
    assert all(float(row["ROC AUC"]) > 0.7 for row in means.values())


def test_libsvm_on_the_exported_files_gives_the_studys_scores(finished):
    folder = finished.report.parent / "svmlight"
    outcome = finished.results.outcomes[1]
    for name, kind in [("tfidf", "BOW"), ("topics", "TPC"), ("term-topics", "TE")]:
        paths = [folder / f"two-{name}.{part}" for part in ("train", "test")]
        train, labels, test, test_labels = load_svmlight_files(paths, zero_based=False)
        svm = SVC(kernel="linear", class_weight={1: (labels < 0).sum() // (labels > 0).sum()})
        margins = svm.fit(train.toarray(), labels).decision_function(test.toarray())
        truth, scores = outcome.tested(kind, "linear")[0]
        assert (test_labels > 0).tolist() == truth.tolist()
        assert 1 / (1 + np.exp(-margins)) == pytest.approx(scores, abs=0.005)

    words = (folder / "two-words.txt").read_text(encoding="utf-8").split()
    label, *cells = (folder / "two-counts.train").read_text().splitlines()[0].split()
    row = np.flatnonzero(outcome.trains[0])[0]
    record = outcome.dataset.records[row]
    text = f"{record.title} {record.abstract}".rstrip(".").split()
    assert int(label) == (1 if outcome.dataset.truth[row] else -1)
    assert all(text.count(words[int(n) - 1]) == int(c) for n, c in (x.split(":") for x in cells))


def test_a_second_run_computes_nothing_and_more_repeats_only_the_rest(finished):
    protocol = replace(finished.results.protocol, svmlight=False)
    datasets = [outcome.dataset for outcome in finished.results.outcomes]
    with Runner(finished.report.parent, jobs=1) as runner:
        passive.run(protocol, datasets, runner)
        assert runner.computed == 0
        passive.run(replace(protocol, repeats=3), datasets, runner)
        assert runner.computed == 2 * (2 + 2 * 2)


def test_test_labels_reach_neither_the_scores_nor_the_choice_of_topics(finished):
    outcome = finished.results.outcomes[0]
    train = outcome.trains[0]
    flipped = np.where(train, outcome.dataset.truth, ~outcome.dataset.truth)
    settings = {"topics": 6, "sweeps": 20, "seed": 0, "repeat": 0, "folds": 3}
    again = passive_tasks.try_topics(outcome.counts["TE"], flipped, train, **settings)
    assert all(np.array_equal(again[key], outcome.runs["TE", 6, 0][key]) for key in again)
    best = max([2, 6], key=lambda topics: outcome.training_f1("TE", topics, 0))
    assert outcome.chosen["TE"][0] == best


def test_the_split_keeps_the_share_of_each_class():
    truth = np.arange(200) < 20
    train = passive_tasks.split(truth, 0.3, np.random.default_rng(0))
    assert (train[truth].sum(), train[~truth].sum()) == (6, 54)
    assert passive_tasks.split(truth[17:], 0.99, np.random.default_rng(0))[:3].sum() == 2


def test_too_few_relevant_records_are_refused_by_name(tmp_path):
    protocol = passive.read_protocol(load_study("mo-2015"))
    dataset = Dataset("Tiny", themed(20)[0], np.arange(20) < 2)
    with Runner(tmp_path) as runner, pytest.raises(TopsiftError, match=r"Tiny: .* 3 relevant"):
        passive.run(protocol, [dataset], runner)


def test_the_reduced_protocol_is_part_of_the_full_one():
    full, reduced = (passive.read_protocol(load_study(n)) for n in ("mo-2015", "mo-2015-reduced"))
    assert set(reduced.topic_counts) < set(full.topic_counts)
    assert (full.topic_counts[0], full.topic_counts[-1]) == (2, 500)


def test_measures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.2
    for scores in (0.3 * truth + 0.7 * rng.random(200), np.zeros(200)):
        expected = metrics.precision_recall_fscore_support(
            truth, scores > 0.5, average="binary", zero_division=0
        )[:3]
        found = passive_measures.measure(truth, scores)
        assert found[:4] == pytest.approx([*expected, metrics.accuracy_score(truth, scores > 0.5)])


def test_curves_of_a_known_ranking():
    tested = [(np.array([True, False, True, False]), np.array([0.9, 0.8, 0.7, 0.1]))]
    assert passive_measures.pr_curve(tested)[[0, 50, 51, 100]] == pytest.approx(
        [1, 1, 2 / 3, 2 / 3]
    )
    assert passive_measures.roc_curve(tested)[[25, 75]] == pytest.approx([0.5, 1])


def test_friedman_on_full_agreement_and_on_ties():
    ranks, statistic, p = passive_measures.friedman(np.tile([0.2, 0.9, 0.5], (5, 1)))
    assert (ranks.tolist(), statistic, p) == (
        [3, 1, 2],
        pytest.approx(10),
        pytest.approx(np.exp(-5)),
    )
    assert passive_measures.friedman(np.zeros((5, 3)))[1:] == (None, None)


def test_a_ranking_shows_ties():
    assert passive_measures.ranking({"A": 0.0, "B": 0.7, "C": 0.0}) == "B > A = C"
