import pytest

from tests.support.crashes import on_small_disk, survive_kills


def test_kills_lose_nothing(tmp_path):
    trial = survive_kills(tmp_path, kills=3)
    assert len(trial.decisions) >= 3
    assert trial.interrupted["imports"]
    assert trial.interrupted["decisions"]


def test_a_full_disk_is_reported_and_loses_nothing(tmp_path):
    result = on_small_disk(tmp_path)
    if result is None:
        pytest.skip("this system cannot mount a small disk")
    assert result.returncode == 0, result.stderr
