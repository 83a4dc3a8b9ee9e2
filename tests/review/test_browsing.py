import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.reviews import ids
from tests.support.themes import themed
from topsift.records import Record


@pytest.fixture
def shelf(empty):
    records = [
        Record("Yoga for low back pain", "A randomised trial.", ["Müller, K."], year=2010),
        Record("Back to school", "Pain in low spirits.", doi="10.1000/xyz.1", year=2020),
        Record("Knee ache in adults", "A randomized study.", keywords=["Osteoarthritis"]),
        Record("针灸治疗偏头痛", "随机对照试验"),
    ]
    empty.add_records(records)
    return empty


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("BACK pain", [1, 2]),
        ('"back pain"', [1]),
        ("“back pain", [1]),
        ("randomi*", [1, 3]),
        ("pain OR ache adults", [3]),
        ("pain -yoga", [2]),
        ("NOT pain", [3, 4]),
        ("muller 2010", [1]),
        ("osteoarthritis", [3]),
        ("https://doi.org/10.1000/xyz.1", [2]),
        ("偏头痛 OR yoga", [1, 4]),
        ("(knee OR yoga) AND (trial OR study)", [1, 3]),
        ("(knee trial) OR school", [2]),
        ("pain NOT (yoga OR knee)", [2]),
        ("(pain", [1, 2]),
        ("* ( - ", [1, 2, 3, 4]),
    ],
)
def test_search_text(shelf, text, found):
    assert sorted(ids(shelf.browse(text))) == found


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*"\"'*-():^+\0痛a", "NEAR", " OR ", " NOT ", " ", "title:"])))
def test_no_search_text_is_an_error(shelf, pieces):
    assert 0 <= shelf.browse("".join(pieces)).total <= 4


def test_filters_orders_and_pages(shelf):
    shelf.decide(3, "maybe", tags=["knee", " knee ", ""])
    shelf.decide(1, "include")
    shelf.add_records([Record("Another search")])
    assert shelf.tags() == {"knee": 1}
    assert ids(shelf.browse("randomi*", tag="knee", decision="maybe")) == [3]
    assert ids(shelf.browse(search=2)) == [5]
    assert ids(shelf.browse(order="recent"))[:2] == [1, 3]
    assert ids(shelf.browse(order="year"))[:2] == [2, 1]
    assert ids(shelf.browse(order="title"))[0] == 5
    last = shelf.browse(page=9, size=2)
    assert (ids(last), last.page, last.pages, last.total) == ([5], 3, 3, 5)


def test_topics_count_what_is_screened_and_go_with_an_import(empty):
    empty.add_records(themed(120)[0])
    empty.topics.build()
    topic = empty.topics.all()[0]
    members = empty.browse(topic=topic.id)
    assert members.total == topic.publications > 0
    empty.decide(members.entries[0].id, "include")
    assert (empty.topics.all()[0].screened, empty.topics.all()[0].included) == (1, 1)
    empty.add_records([Record("Something new")])
    assert not empty.topics.built


def test_the_index_catches_up_whenever_searches_come_and_go(empty, monkeypatch):
    monkeypatch.setattr("topsift.review.storage.search_index.CHUNK", 2)

    def add(word):
        records = [Record(f"{word} eel {place}") for place in ("fjord", "reef", "lagoon")]
        return empty.add_records(records, name=word).files[0].search_id

    first = add("silver")
    assert not empty.searchable
    assert empty.browse("eel").total == 3
    assert empty.searchable
    empty.searches.remove(add("golden"))  # never indexed
    last = add("copper")
    assert empty.browse("eel").total == 6
    empty.searches.remove(last)
    add("bronze")
    empty.searches.remove(first)
    empty.prepare()
    assert empty.searchable
    words = ("eel", "bronze", "silver", "golden", "copper")
    assert [empty.browse(word).total for word in words] == [3, 3, 0, 0, 0]
