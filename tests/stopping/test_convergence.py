import numpy as np
import pytest

from topsift.stopping.convergence import Convergence, first_met


def test_signals_cover_only_the_watched_rows():
    convergence = Convergence()
    convergence.observe(np.array([0.5, 0.1, 0.2, 0.7]), np.array([True, True, True, True]))
    convergence.observe(np.array([0.5, 0.05, 0.1, 0.35]), np.array([False, True, True, True]))
    convergence.observe(np.zeros(4), np.array([False, False, True, True]))
    convergence.observe(np.zeros(4), np.zeros(4, bool))
    nan = np.nan
    assert convergence.signals["confidence"] == pytest.approx([0.5, 0.65, 1, nan], nan_ok=True)
    assert convergence.signals["stability"] == pytest.approx([nan, 1, nan, nan], nan_ok=True)


def test_a_criterion_must_hold_three_times_in_a_row():
    assert first_met([0.9, 0.9, 0.7, 0.9, 0.9, 0.9, 0.9], 0.8) == 5
    assert first_met([0.9, 0.9, np.nan, 0.9, 0.8, 0.9], 0.8) is None
    assert first_met([0.7, 0.9], 0.8, in_a_row=1) == 1
