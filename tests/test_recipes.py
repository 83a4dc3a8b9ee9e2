"""Cichosz's recipes outside a study."""

import pytest

import topsift
from tests.support.studies import search_csv
from topsift.formats import read_labelled

SIZE = 80


@pytest.fixture
def search(tmp_path):
    path = tmp_path / "search.csv"
    path.write_bytes(search_csv(SIZE))
    return path


@pytest.mark.parametrize("recipe", ["svm-bow", "rf-bow", "svm-fasttext", "rf-fasttext"])
def test_a_simulation_beats_chance_and_is_repeatable(search, recipe):
    first, again = (topsift.simulate(*read_labelled(search), recipe, batch=5) for _ in range(2))
    assert first.loss < 0.35
    assert first.order == again.order


@pytest.mark.parametrize(("recipe", "query"), [("rf-bow", "likeliest"), ("svm-bow", "uncertainty")])
def test_a_live_review_serves_every_record_once(tmp_path, search, recipe, query):
    truth = {record.title: label for record, label in zip(*read_labelled(search), strict=True)}
    served = []
    with topsift.Review.create(tmp_path / "review.topsift") as review:
        review.configure(recipe=recipe, query=query)
        review.add(search)
        while record := review.next():
            served.append(record.title)
            review.decide(record.id, "include" if truth[record.title] else "exclude")
    assert sorted(served) == sorted(truth)
    assert sum(truth[title] for title in served[: SIZE // 2]) > sum(truth.values()) / 2
