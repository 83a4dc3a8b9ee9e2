import numpy as np
import pytest

import topsift
from tests.support.themes import themed
from topsift import recipes
from topsift.features import mo
from topsift.loop import Learner, screen
from topsift.records import Record

NAMES = ["svm-tfidf", "svm-topics", "svm-term-topics"]


@pytest.mark.parametrize("name", NAMES)
def test_the_recipes_rank_a_theme_first(name):
    records, themes = themed(120)
    recipe, truth = recipes.get(name), themes == 0
    learner = Learner.from_recipe(recipe, recipe.features(records))
    order = np.concatenate(list(screen(learner, truth.__getitem__, np.array([0, 1]))))
    assert truth[order[:40]].sum() >= 29


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("titles", [[""], ["", "12", "the"], ["One title", "Another", "Third"]])
def test_the_recipes_cope_with_next_to_no_text(name, titles):
    recipe = recipes.get(name)
    assert recipe.features([]).matrix.shape[0] == 0
    learner = Learner.from_recipe(recipe, recipe.features(Record(title) for title in titles))
    learner.teach(np.arange(len(titles))[:2], [1, 0][: len(titles)])
    assert np.isfinite(learner.scores()).sum() == len(titles)


def test_tfidf_rows_have_unit_length_and_favour_rare_words():
    matrix = mo.tfidf([Record("asthma cough"), Record("asthma cough"), Record("asthma")]).matrix
    rows = matrix.toarray()
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert rows[0, 1] > rows[0, 0]


def test_topics_depend_on_the_seed_and_are_cached_under_their_settings():
    records, _ = themed(40)
    first = mo.topics(records, "forty", count=4).matrix
    assert first.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(mo.topics([], "forty", count=4).matrix, first)
    assert np.array_equal(mo.topics(records, "same again", count=4).matrix, first)
    assert not np.array_equal(mo.topics(records, "forty", count=4, seed=1).matrix, first)
    assert not np.array_equal(mo.term_topics(records, "forty", count=4).matrix, first)


def test_topics_from_a_sample_apply_to_every_record(monkeypatch):
    monkeypatch.setattr(mo, "MOST_FITTED", 80)
    records, themes = themed(300, noise=0)
    main = mo.term_topics(records, count=4).matrix.argmax(axis=1)
    assert len(set(zip(main, themes, strict=True))) == len(set(main)) == 4


@pytest.mark.parametrize("name", NAMES)
def test_the_recipes_serve_a_live_review(name, tmp_path):
    records, themes = themed(120)
    path = tmp_path / "search.csv"
    lines = [f"{record.title} ({row}),{record.abstract}" for row, record in enumerate(records)]
    path.write_text("\n".join(["title,abstract", *lines]))
    relevant = {f"{records[row].title} ({row})" for row in np.flatnonzero(themes == 0)}
    with topsift.Review.create(tmp_path / "eyes.topsift") as review:
        review.add(path)
        review.configure(recipe=name)
        for _ in range(45):
            record = review.next()
            review.decide(record.id, "include" if record.title in relevant else "exclude")
        assert review.status().included >= 28
