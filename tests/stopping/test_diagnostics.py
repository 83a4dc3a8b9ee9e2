import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from topsift.stopping import History, Served, advise
from topsift.stopping.diagnostics import diagnose, first_stop_of, hypergeometric_p, in_a_row, knee


@given(st.lists(st.booleans(), min_size=1, max_size=40), st.integers(0, 80), st.integers(1, 60))
def test_the_hypergeometric_p_is_the_least_over_every_stretch(start, dry, unread):
    relevant = np.array(start + [False] * dry)
    hits, drawn = np.cumsum(relevant[::-1]), np.arange(1, len(relevant) + 1)
    missing = int(relevant.sum()) // 19 + 1
    expected = hypergeom.cdf(hits, unread + drawn, hits + missing, drawn).min()
    got = hypergeometric_p(relevant, len(relevant) + unread)
    assert got == pytest.approx(expected if missing <= unread else 0, abs=1e-8)


def test_it_stops_where_buscarpy_does(data):
    for run in json.loads((data / "asreview" / "simulations.json").read_text())[::3]:
        total, stop = run["records"], run["buscar_stop"]
        relevant = np.isin(np.arange(1, total + 1), run["found_at"])
        before, at = (hypergeometric_p(relevant[:read], total) for read in (stop - 1, stop))
        assert before > 0.05 - 1e-9, run["review"]
        assert at < 0.05 + 1e-9, run["review"]


def test_the_knee_needs_a_steep_enough_bend():
    relevant = np.arange(3000) < 100
    assert first_stop_of(knee, relevant) == 1000
    assert first_stop_of(lambda seen: knee(seen, at_least=1), relevant) == 100 + 56
    assert first_stop_of(knee, np.arange(3000) % 30 == 0) is None


def test_exclusions_in_a_row_never_set_can_stop():
    relevant = np.arange(55) < 5
    assert first_stop_of(in_a_row, relevant) == 55
    history = History(5000, relevant.astype(np.int8), np.full(55, Served.RANKED, np.int8))
    assert diagnose(history)["50 exclusions in a row"]
    assert not advise(history).can_stop
