"""The quick classifiers are the paper's scikit-learn models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from tests.support.studies import word_counts
from topsift.classifiers import batched
from topsift.classifiers.forest import Forest
from topsift.classifiers.rbf_svm import RbfSvm, fit_sigmoid
from topsift.classifiers.weighted_svm import WeightedSVM

COUNTS, TRUTH = word_counts(600)
MATRICES = {"sparse": COUNTS, "dense": np.log1p(COUNTS.toarray()) + 5}
TEST = np.arange(200, 600)
either_matrix = pytest.mark.parametrize("matrix", MATRICES.values(), ids=MATRICES)
either_model = pytest.mark.parametrize("model", [Forest, RbfSvm])


def scores(model, matrix, rows, seed=0, truth=TRUTH, **options):
    classifier = model(matrix, np.random.default_rng(seed), **options)
    classifier.fit(rows, truth[rows])
    return classifier.score(TEST)


def plain_svm(**options):
    return make_pipeline(StandardScaler(), SVC(class_weight="balanced", **options))


@pytest.mark.filterwarnings("ignore:The `probability` parameter")
@pytest.mark.parametrize("model", [Forest, RbfSvm])
def test_learning_curve_is_within_seed_noise_of_scikit_learn(model):
    dense, seeds = COUNTS.toarray(), range(3 if model is Forest else 10)
    options = {} if model is Forest else {"keep_order": False}

    def plain(rows, seed):
        # Since version 1.9, only "balanced_subsample" still draws rows as the paper's did.
        forest = RandomForestClassifier(500, class_weight="balanced_subsample", random_state=seed)
        peer = forest if model is Forest else plain_svm(probability=True, random_state=seed)
        return peer.fit(dense[rows], TRUTH[rows]).predict_proba(dense[TEST])[:, 1]

    for rows in (np.arange(80), np.arange(200)):
        ours = np.array([scores(model, COUNTS, rows, seed, **options) for seed in range(10)])
        theirs = np.array([plain(rows, seed) for seed in seeds])
        own, peer = ([average_precision_score(TRUTH[TEST], s) for s in x] for x in (ours, theirs))
        # Three standard errors of the difference, and a little for rounding.
        noise = (
            3
            * max(np.std(own, ddof=1), np.std(peer, ddof=1))
            * np.sqrt(1 / len(own) + 1 / len(peer))
        )
        assert abs(np.mean(own) - np.mean(peer)) <= noise + 0.001
        assert np.abs(ours.mean(axis=0) - theirs.mean(axis=0)).mean() < 0.03


@given(seed=st.integers(0, 10**6), size=st.integers(4, 200), as_counts=st.booleans())
def test_a_tree_on_one_feature_is_scikit_learns_tree(seed, size, as_counts):
    rng = np.random.default_rng(seed)
    column = rng.poisson(2, (size, 1)) if as_counts else rng.integers(-99, 99, (size, 1)) / 8
    column = column.astype(np.float32)
    truth = np.append([True, False], rng.random(size - 2) < 0.3)
    forest = Forest(sparse.csr_array(column) if as_counts else column, np.random.default_rng(1), 1)
    forest.fit(np.arange(size), truth)
    draws = np.bincount((np.random.default_rng(1).random(size) * size).astype(int), minlength=size)
    weights = draws * compute_sample_weight("balanced", truth)
    tree = DecisionTreeClassifier().fit(column, truth, sample_weight=weights)
    assert forest.score(np.arange(size)) == pytest.approx(
        tree.predict_proba(column)[:, 1], abs=1e-6
    )


@pytest.mark.parametrize("as_counts", [True, False])
def test_the_first_split_is_the_best_by_weighted_gini(as_counts):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        column = rng.poisson(4, (150, 1)).astype(np.float32)
        truth = rng.random(150) < 0.05 * column[:, 0]
        matrix = sparse.csr_array(column) if as_counts else column
        forest = Forest(matrix, np.random.default_rng(1), 1)
        forest.fit(np.arange(150), truth)
        draws = np.bincount((np.random.default_rng(1).random(150) * 150).astype(int), minlength=150)
        weights = draws * compute_sample_weight("balanced", truth)
        tree = DecisionTreeClassifier().fit(column, truth, sample_weight=weights)
        assert forest._nodes[1][0] == tree.tree_.threshold[0]


@either_matrix
def test_svm_log_odds_are_linear_in_libsvms_margins(matrix):
    rows = np.arange(150)
    dense = sparse.csr_array(matrix).toarray()
    margins = plain_svm().fit(dense[rows], TRUTH[rows]).decision_function(dense[TEST])
    probabilities = scores(RbfSvm, matrix, rows)
    assert np.corrcoef(np.log(probabilities / (1 - probabilities)), margins)[0, 1] > 0.9999


def test_sigmoid_recovers_a_known_curve():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=20_000)
    relevant = rng.random(len(margins)) < 1 / (1 + np.exp(1 - 2 * margins))
    assert fit_sigmoid(margins, relevant) == pytest.approx((2, -1), abs=0.1)


@either_model
@either_matrix
def test_one_class_or_none_gives_flat_probabilities(model, matrix):
    assert set(scores(model, matrix, np.flatnonzero(~TRUTH)[:20])) == {0}
    assert set(scores(model, matrix, np.flatnonzero(TRUTH)[:20])) == {1}
    assert set(scores(model, matrix, np.arange(0))) == {0}


@either_model
@pytest.mark.parametrize("irrelevant", [1, 30])
def test_one_relevant_record_already_ranks_the_right_way_up(model, irrelevant):
    counts, truth = word_counts(600, signal=20)
    rows = np.append(np.flatnonzero(truth)[0], np.flatnonzero(~truth)[:irrelevant])
    found = scores(model, counts, rows, truth=truth)
    assert ((found >= 0) & (found <= 1)).all()
    assert average_precision_score(truth[TEST], found) > 0.5


def test_plain_platt_turns_such_a_ranking_upside_down_as_libsvm_does():
    rows = np.append(np.flatnonzero(TRUTH)[0], np.flatnonzero(~TRUTH)[:1])
    kept, plain = (scores(RbfSvm, COUNTS, rows, keep_order=keep) for keep in (True, False))
    assert np.corrcoef(kept, plain)[0, 1] < -0.99


@either_model
@pytest.mark.parametrize("form", [sparse.csr_array, np.asarray])
@pytest.mark.parametrize("value", [0, 1000])
def test_identical_records_with_opposite_labels(model, form, value):
    found = scores(model, form(np.full((600, 3), value, np.float32)), np.arange(20))
    assert np.ptp(found) < 1e-6
    assert 0 < found[0] < 1


@pytest.mark.parametrize("model", [Forest, RbfSvm, WeightedSVM])
def test_a_row_is_scored_once_for_each_fit_and_never_by_an_old_one(model, monkeypatch):
    monkeypatch.setattr(batched, "ROWS_AT_ONCE", 64)
    classifier, asked = model(COUNTS, np.random.default_rng(0)), []
    predict = classifier._predict
    monkeypatch.setattr(classifier, "_predict", lambda rows: (asked.extend(rows), predict(rows))[1])
    rows = np.arange(200)
    classifier.fit(rows, TRUTH[rows])
    some, every = classifier.score(TEST[::3]), classifier.score(TEST[::-1])[::-1]
    assert sorted(asked) == TEST.tolist()
    assert np.array_equal(some, every[::3])
    assert average_precision_score(TRUTH[TEST], every) > 0.5

    classifier.fit(rows, ~TRUTH[rows])
    assert np.corrcoef(every, classifier.score(TEST))[0, 1] < -0.5
