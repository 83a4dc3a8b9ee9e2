import numpy as np
import pytest
from sklearn.svm import LinearSVC

from topsift.classifiers import warm_svm
from topsift.features.default import default_features
from topsift.review.demo import labelled_records


@pytest.fixture(scope="module")
def problem():
    records, truth = labelled_records()
    # scikit-learn has no offset, so the word prior is left empty.
    return default_features(records, prior={}).matrix, np.array(truth)


def cold_margins(matrix, rows, relevant):
    ratio = warm_svm.INCLUSION_WEIGHT * (~relevant).sum() / relevant.sum()
    cold = LinearSVC(C=warm_svm.COST, fit_intercept=False, tol=1e-8, dual=False)
    cold.fit(matrix[rows], relevant, sample_weight=np.where(relevant, ratio, 1.0))
    return cold.decision_function(matrix)


@pytest.mark.parametrize(
    "limit",
    [{}, {"KERNEL_MOST_RECORDS": 0}, {"KERNEL_MOST_BYTES": 60_000}],
    ids=["kernel rows", "weights", "kernel rows until they no longer fit"],
)
@pytest.mark.parametrize(("tolerance", "gap"), [(1e-5, 1e-3), (warm_svm.TOLERANCE, 0.04)])
def test_warm_start_agrees_with_scikit_learn(problem, monkeypatch, limit, tolerance, gap):
    for name, value in limit.items():
        monkeypatch.setattr(warm_svm, name, value)
    matrix, truth = problem
    everything = np.arange(len(truth))
    order = np.random.default_rng(0).permutation(everything)[:150]
    svm = warm_svm.WarmSvm(matrix, np.random.default_rng(0), tolerance)
    for count in range(1, len(order) + 1):
        svm.fit(order[:count], truth[order[:count]])
    assert svm.margins(everything) == pytest.approx(
        cold_margins(matrix, order, truth[order]), abs=gap
    )

    # Undone and changed decisions leave no trace.
    kept, changed = order[20:], truth[order[20:]].copy()
    changed[:5] = ~changed[:5]
    svm.fit(kept, changed)
    expected = cold_margins(matrix, kept, changed)
    assert svm.margins(everything) == pytest.approx(expected, abs=gap)
    assert matrix @ svm.weights == pytest.approx(expected, abs=gap)
