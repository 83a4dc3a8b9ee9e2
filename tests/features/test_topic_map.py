from itertools import combinations
from math import dist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.themes import THEMES, themed
from topsift.features import topic_map
from topsift.features.topic_map import NO_TOPIC, map_topics
from topsift.features.topic_map.bubbles import place_bubbles
from topsift.features.topic_map.names import name_topics
from topsift.records import Record


def test_each_theme_becomes_a_named_topic():
    records, themes = themed(100, noise=0.1)
    found = map_topics([*records, Record("1999")])
    assert found.main[-1] == NO_TOPIC
    assert [topic.number for topic in found.topics] == [0, 1, 2, 3]
    for topic in found.topics:
        (theme,) = set(themes[found.main[:-1] == topic.number])
        assert topic.size == 25
        assert set(topic.name.split(", ")) <= set(THEMES[theme])
        assert set(THEMES[theme][:2]) <= set(topic.terms)


def test_a_large_search_is_fitted_on_a_sample_and_read_once(monkeypatch):
    monkeypatch.setattr(topic_map, "MOST_FITTED", 200)
    records, themes = themed(6_000, noise=0)
    reports = []
    found = map_topics(
        iter(records), total=6_000, key="large", progress=lambda *report: reports.append(report)
    )
    sizes = [topic.size for topic in found.topics]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == 6_000
    assert len(set(zip(found.main, themes, strict=True))) == len(sizes)
    shares = [done / total for done, total in reports]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    again = map_topics([], key="large")
    assert again.topics == found.topics
    assert np.array_equal(again.main, found.main)


@pytest.mark.parametrize(
    "titles", [[], ["Asthma"], [""] * 50, ["Asthma in children"] * 50, ["哮喘", "12", "of the"]]
)
def test_a_search_without_themes_has_no_topics(titles):
    found = map_topics([Record(title) for title in titles])
    assert found.topics == []
    assert found.main.tolist() == [NO_TOPIC] * len(titles)


@given(
    st.lists(
        st.lists(st.sampled_from([*THEMES[0], "<b>", "é\0", "\ud800"]), max_size=4), min_size=20
    )
)
def test_every_record_is_in_one_listed_topic_or_none(titles):
    found = map_topics([Record(" ".join(title)) for title in titles])
    assert len(found.main) == len(titles)
    assert sum(topic.size for topic in found.topics) == np.count_nonzero(found.main != NO_TOPIC)
    assert all(topic.name and topic.size and topic.radius > 0 for topic in found.topics)


def test_names_skip_repeated_words_and_differ():
    terms = ["lung cancer", "cancers", "stage", "surgery", "smoking"]
    assert name_topics([terms, terms]) == [
        "lung cancer, stage, surgery",
        "lung cancer, stage, surgery, smoking",
    ]


@given(st.lists(st.integers(1, 100_000), min_size=1, max_size=30))
def test_bubbles_stay_inside_and_apart(sizes):
    sizes = np.array(sizes)
    centres, radii = place_bubbles(np.random.default_rng(0).random((len(sizes), 5)), sizes)
    assert (np.abs(centres - 0.5).max(axis=1) + radii <= 0.5 + 1e-9).all()
    assert radii**2 / sizes == pytest.approx(radii[0] ** 2 / sizes[0])
    assert np.pi * (radii**2).sum() > 0.15
    for one, other in combinations(range(len(sizes)), 2):
        assert dist(centres[one], centres[other]) >= radii[one] + radii[other]


def test_similar_bubbles_are_near_each_other():
    family = np.arange(12) % 3
    vectors = np.eye(3)[family] + np.random.default_rng(0).normal(0, 0.05, (12, 3))
    centres, _ = place_bubbles(vectors, np.ones(12))
    distances = np.linalg.norm(centres[:, None] - centres, axis=-1)
    alike = family[:, None] == family
    assert distances[alike & (distances > 0)].mean() < 0.7 * distances[~alike].mean()


def test_a_lazy_search_without_a_key_gives_the_same_map():
    records, _ = themed(60)
    assert map_topics(iter(records)).topics == map_topics(records).topics != []
