from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import nbinom

from topsift.arrays import EXCLUDED, INCLUDED, MAYBE
from topsift.recipes import served_by
from topsift.stopping import TARGETS, History, Served, advise, first_stop, remainder
from topsift.stopping.rule import ranked_curve, says_stop


def history(total, found_at, served=Served.RANKED):
    labels = np.zeros(total, np.int8)
    labels[np.asarray(found_at, int)] = INCLUDED
    return History(total, labels, np.full(total, served, np.int8))


def ranked(total=2000, relevant=100, seed=0, served=Served.RANKED, scale=0.05):
    """A review whose finds thin out, as they do when the ranking works."""
    weights = np.exp(-np.arange(total) / (scale * total))
    rng = np.random.default_rng(seed)
    return history(total, rng.choice(total, relevant, False, weights / weights.sum()), served)


def recall_at_stop(whole, target=0.95):
    return whole.until(first_stop(whole, target)).found / whole.found


def test_a_working_ranking_stops_early_with_its_range_around_the_truth():
    whole = ranked()
    stop = first_stop(whole)
    advice = advise(whole.until(stop))
    assert stop < whole.total / 2
    assert advice.can_stop
    assert advice.left[0] <= whole.found - advice.found <= advice.left[1]
    assert advice.recall[0] >= 0.95
    assert "not a guarantee" in advice.basis

    earlier = advise(whole.until(stop - 100))
    assert not earlier.can_stop
    assert 30 <= earlier.more <= 400


def test_higher_targets_stop_later_and_only_the_highest_is_unverified():
    whole = ranked()
    stops = [first_stop(whole, target) for target in TARGETS]
    assert stops == sorted(set(stops))
    verified = [advise(whole.until(stops[0]), target).verified for target in TARGETS]
    assert verified == [True, True, True, False]


@pytest.mark.parametrize("seed", range(4))
def test_the_quick_search_finds_what_asking_after_every_decision_does(seed):
    whole = ranked(400, 15 + 10 * seed, seed, scale=0.08)
    asked = next(count for count in range(401) if says_stop(whole.until(count), 0.95))
    assert first_stop(whole) == asked


@pytest.mark.parametrize("relevant", [3, 12, 40, 120])
def test_a_random_order_rarely_misses_and_never_by_much(relevant):
    rng = np.random.default_rng(relevant)
    orders = [history(1000, rng.choice(1000, relevant, replace=False)) for _ in range(40)]
    recalls = np.array([recall_at_stop(order) for order in orders])
    assert (recalls < 0.95).mean() <= 0.05
    assert recalls.min() >= 0.85


@pytest.mark.parametrize("found", [0, 1, 9])
def test_none_or_very_few_finds_mean_reading_nearly_everything(found):
    assert first_stop(history(3000, range(found))) > 0.99 * 3000


def test_an_early_burst_does_not_end_a_large_review_at_once():
    assert first_stop(history(50_000, range(25))) > 0.15 * 50_000


def test_other_orders_get_the_strict_test_or_nothing():
    assert served_by("default", "likeliest") == Served.RANKED
    other = ranked(served=served_by("rf-bow", "likeliest"))
    assert first_stop(other) > 1.5 * first_stop(ranked())
    assert "hypergeometric" in advise(other.until(first_stop(other))).rule
    assert first_stop(ranked(served=served_by("default", "uncertainty"))) > 1990


def test_dual_screening_stops_later():
    assert first_stop(replace(ranked(), dual=True)) > first_stop(ranked())


def test_chosen_records_count_as_found_but_not_as_a_dry_ranking():
    whole = ranked()
    whole.served[200:] = Served.CHOSEN
    advice = advise(whole.until(1500))
    assert advice.found == whole.until(1500).found
    assert not advice.can_stop
    assert not advise(ranked(served=Served.CHOSEN).until(1900)).can_stop


def test_relevant_records_picked_by_hand_after_the_stop_take_it_back():
    whole = ranked()
    stop = first_stop(whole)
    whole.labels[stop : stop + 5], whole.served[stop : stop + 5] = INCLUDED, Served.CHOSEN
    assert not advise(whole.until(stop + 5)).can_stop


@given(st.integers(0, 99), st.integers(200, 900), st.integers(1, 20))
def test_open_maybes_never_make_a_stop_look_safer(seed, screened, count):
    so_far = ranked(1000, 60, seed).until(screened)
    rng = np.random.default_rng(seed)
    rows = rng.choice(screened, count, replace=False)
    so_far.labels[rows] = MAYBE
    with_maybes = says_stop(so_far, 0.95)
    so_far.labels[rows] = rng.choice([INCLUDED, EXCLUDED], count)
    assert says_stop(so_far, 0.95) or not with_maybes


@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 0, 1, 2]), st.sampled_from(Served)), max_size=60),
    st.integers(0, 50),
    st.sampled_from(TARGETS),
)
def test_advice_on_any_history_is_consistent(decisions, unread, target):
    labels, served = np.array(decisions, np.int8).reshape(-1, 2).T
    advice = advise(History(len(labels) + unread, labels, served), target)
    assert 0 <= advice.left[0] <= advice.left[1] <= unread
    assert 0 <= advice.recall[0] <= advice.recall[1] <= 1
    assert advice.can_stop == (advice.more == 0)
    assert advice.recall[0] >= target - 1e-9 or not advice.can_stop


def test_the_estimates_quantiles_are_scipys():
    constants, curve = remainder.shipped(), ranked_curve(ranked().until(350))
    values = remainder.predictors(curve)
    mean, size = (
        np.exp(sum(weight * values[name] for name, weight in table.items()))
        for table in (constants.log_mean, constants.log_size)
    )
    for level in (0.08, 0.5, 0.92, 0.995):
        assert constants.quantile(curve, level) == nbinom.ppf(level, size, size / (size + mean))
