import numpy as np
import pytest

from topsift.stopping.audit import assess_audit, audit_size


def test_the_size_told_beforehand_is_what_a_dry_audit_takes():
    size = audit_size(100, 1000)
    assert not assess_audit(100, 1000, np.zeros(size - 1, bool)).passed
    audit = assess_audit(100, 1000, np.zeros(size, bool))
    assert audit.passed
    assert audit.recall_at_least >= 0.95


def test_a_find_lengthens_it_and_reading_everything_ends_it():
    sample = np.arange(1000) == 5
    assert assess_audit(100, 1000, sample[:200]).more > audit_size(100, 1000) - 200
    whole = assess_audit(100, 1000, sample)
    assert (whole.passed, whole.most_left) == (True, 0)


@pytest.mark.parametrize("left", [1, 4, 12])
def test_the_bound_holds_however_often_it_is_consulted(left):
    rng, unread, trials, broken = np.random.default_rng(left), 120, 120, 0
    for _ in range(trials):
        sample = rng.permutation(unread) < left
        # The bound only tightens between finds, so it breaks just before one or not at all.
        broken += any(
            assess_audit(60, unread, sample[:read]).most_left < left - hits
            for hits, read in enumerate(np.flatnonzero(sample))
        )
    assert broken / trials <= 0.05 + 2 * (0.05 * 0.95 / trials) ** 0.5


def test_too_few_unread_to_miss_the_target_need_no_reading():
    assert audit_size(found=200, unread=10) == 0
    assert audit_size(found=200, unread=11) > 0
