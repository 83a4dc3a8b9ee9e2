"""What every query and every start must do, and then what sets each apart."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topsift import recipes
from topsift.strategies import Pool
from topsift.strategies.starts import fuzzy_memberships

STRATEGIES = recipes.QUERIES | {f"{name} start": start for name, start in recipes.STARTS.items()}


def no_scores():
    raise AssertionError("This would have cost a refit.")


def choose(name, pool, count, seed=0):
    return STRATEGIES[name](pool, count, np.random.default_rng(seed)).tolist()


@pytest.mark.parametrize("name", STRATEGIES)
@given(
    seed=st.integers(0, 1000),
    size=st.integers(1, 30),
    width=st.integers(1, 12),
    alike=st.booleans(),
    form=st.sampled_from([sparse.csr_array, np.asarray]),
)
def test_picks_distinct_pool_rows_repeatably(name, seed, size, width, alike, form):
    rng = np.random.default_rng(seed)
    values = rng.poisson(0 if alike else 1, (size, width)).astype(np.float32)
    unseen = rng.permutation(size) <= rng.integers(size)
    rows, scores = np.flatnonzero(unseen), rng.random(unseen.sum()).round(1) * (not alike)
    pool = Pool(rows, np.flatnonzero(~unseen), form(values.copy()), lambda: scores)
    count, given_scores = int(rng.integers(len(rows))) + 1, scores.copy()

    chosen = choose(name, pool, count)

    assert len(set(chosen)) == len(chosen) == count
    assert set(chosen) <= set(np.flatnonzero(unseen))
    assert chosen == choose(name, pool, count)
    assert np.array_equal(pool.rows, np.flatnonzero(unseen))
    assert np.array_equal(scores, given_scores)
    assert np.array_equal(sparse.csr_array(pool.matrix).toarray(), values)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("uncertainty", [13, 12]), ("threshold", [12, 11]), ("minority", [14, 13])],
)
def test_probability_queries(name, expected):
    scores = np.array([0.0, 0.2, 0.33, 0.55, 0.9])
    assert choose(name, Pool(np.arange(10, 15), np.arange(10), None, lambda: scores), 2) == expected


def test_diversity_measures_to_the_nearest_labelled_record():
    line = np.array([[0.0], [10], [9], [4], [13]])
    assert choose("diversity", Pool(np.arange(2, 5), np.arange(2), line, no_scores), 3) == [3, 4, 2]


def test_ties_do_not_follow_the_order_of_the_file():
    pool = Pool(np.arange(100), np.arange(0), None, lambda: np.zeros(100))
    assert choose("uncertainty", pool, 5, seed=0) != choose("uncertainty", pool, 5, seed=1)


def test_cluster_start_takes_two_border_records_for_each_central_one():
    points = np.random.default_rng(0).normal(0, 0.3, (66, 20))
    points[:30, 0] += 10
    points[30:60, 0] -= 10
    chosen = choose("cluster start", Pool(np.arange(66), np.arange(0), points, no_scores), 9)
    assert sorted(chosen[:6]) == list(range(60, 66))
    assert max(chosen[6:]) < 60


def test_fuzzy_memberships():
    points = np.array([[-1.0], [-1], [0], [1], [1]])
    membership = fuzzy_memberships(points, 2, np.random.default_rng(0))
    assert membership.sum(axis=1) == pytest.approx(1)
    assert membership[2] == pytest.approx(0.5, abs=1e-3)
    assert abs(membership[0, 0] - membership[4, 0]) > 0.9
