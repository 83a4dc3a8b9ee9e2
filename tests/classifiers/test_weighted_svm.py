import numpy as np
import pytest
from scipy import sparse
from scipy.special import logit
from sklearn.svm import SVC

from topsift.classifiers import sampling
from topsift.classifiers.weighted_svm import WeightedSVM, weight

RNG = np.random.default_rng(0)
TRUTH = np.arange(150) % 7 == 0
MATRIX = (RNG.poisson(0.6, (150, 12)) + np.outer(TRUTH, np.arange(12) < 3)).astype(np.float32)
TRAIN, TEST = np.arange(100), np.arange(100, 150)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("gamma", "theirs"), [("libsvm", "auto"), ("scale", "scale")])
def test_it_is_libsvm_with_a_weight(form, kernel, gamma, theirs, monkeypatch):
    monkeypatch.setattr("topsift.classifiers.weighted_svm._KERNEL_ROWS_AT_ONCE", 32)
    svm = WeightedSVM(form(MATRIX), RNG, kernel, gamma)
    svm.fit(TRAIN, TRUTH[TRAIN])
    plain = SVC(kernel=kernel, gamma=theirs, class_weight={True: 5})  # 85 to 15
    expected = plain.fit(MATRIX[TRAIN], TRUTH[TRAIN]).decision_function(MATRIX[TEST])
    assert logit(svm.score(TEST)) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("heavier", [False, True])
def test_a_flat_kernel_gives_every_record_to_the_heavier_class(heavier):
    svm = WeightedSVM(MATRIX / 100, RNG, "rbf", round_up=heavier)
    svm.fit(TRAIN, TRUTH[TRAIN])
    assert set(svm.score(TEST) > 0.5) == {heavier}


def test_a_relevant_majority_keeps_a_weight():
    assert weight(np.array([True, True, True, True, False])) == 0.25


@pytest.mark.parametrize(("labels", "score"), [([], 0), ([False, False], 0), ([True], 1)])
def test_one_class_or_none_gives_even_scores(labels, score):
    svm = WeightedSVM(MATRIX, RNG)
    svm.fit(TRAIN, TRUTH[TRAIN])
    svm.fit(np.arange(len(labels)), np.array(labels, bool))
    assert set(svm.score(TEST)) == {score}


def test_a_large_training_set_is_thinned_and_keeps_its_relevant_rows():
    relevant = np.arange(30_000) % 100 == 0
    rows, kept = sampling.thin(np.arange(30_000), relevant, np.random.default_rng(0))
    assert len(set(rows)) == sampling.MOST_ROWS
    assert kept.tolist() == relevant[rows].tolist()
    assert kept.sum() == relevant.sum()
