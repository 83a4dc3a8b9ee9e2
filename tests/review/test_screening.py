import numpy as np
import pytest

from tests.support.reviews import counts, papers, saved, screen, truth
from topsift import Review, TopsiftError
from topsift.review import AlreadyDecidedError, NotFoundError
from topsift.review.ranking import ranker
from topsift.review.storage import catalogue


def test_an_empty_review_has_nothing_to_serve(empty):
    assert empty.ready
    assert empty.next() is None
    assert empty.undo() is None
    assert not empty.status().can_stop


def test_every_record_is_served_once_and_the_relevant_ones_first(review):
    review.decide(1, "include")
    served = screen(review)
    assert [truth(record) for record in served[:5]] == ["include"] * 5
    assert sorted(record.id for record in served) == list(range(2, 31))
    assert counts(review) == (6, 24, 0, 0)
    assert review.status().can_stop


def test_the_question_ranks_at_once(review):
    review.next()
    for question, verdict in [("acupuncture for migraine", "include"), ("steel", "exclude")]:
        review.configure(question=question)
        assert truth(review.next()) == verdict


def test_how_a_record_was_served_survives_closing(review):
    offered = review.next()
    review.close()
    with Review.open(review.path) as again:
        assert again.next().id == offered.id
        assert again.decide(offered.id, "exclude").served == "ranked"
        other = next(n for n in range(1, 4) if n not in (offered.id, again.next().id))
        assert again.decide(other, "include").served == "chosen"
        again.configure(batch=5)
        assert again.decide(again.next().id, "exclude").served == "other"


def test_reopening_reads_no_records_for_features(review, monkeypatch):
    review.prepare()
    review.close()
    monkeypatch.setattr(catalogue, "stream", None)
    with Review.open(review.path) as again:
        assert not again.ready
        again.prepare()
        assert again.ready


def test_undo_shows_the_record_again_and_keeps_the_log(review):
    first, second = screen(review, 2)
    review.next()
    assert review.undo().record_id == second.id
    assert review.next().id == second.id
    assert review.undo().record_id == first.id
    assert review.undo() is None
    assert counts(review) == (0, 0, 0, 30)
    assert [line.action for line in review.log()] == ["decide", "decide", "undo", "undo"]
    assert review.decide(first.id, "maybe").served == "ranked"


def test_undoing_a_change_restores_the_earlier_decision(review):
    review.decide(3, "exclude", "Wrong design")
    review.decide(3, "include")
    review.undo()
    entry = review.entry(3)
    assert (entry.verdict, entry.reason) == ("exclude", "Wrong design")


def test_retries_log_nothing(review):
    made = review.decide(1, "include", key="a")
    assert review.decide(1, "include") == made
    review.decide(2, "exclude", key="")
    review.decide(3, "exclude", key="")
    assert review.undo(key="b") == review.undo(key="b")
    assert review.undo(made.id) == review.undo(made.id) == made
    assert review.decide(1, "include", key="a") == made
    assert counts(review) == (0, 1, 0, 29)
    assert len(list(review.log())) == 5


def test_a_stale_page_overwrites_nothing(review):
    review.decide(1, "include", key="a")
    with pytest.raises(AlreadyDecidedError):
        review.decide(1, "exclude", first=True)
    with pytest.raises(AlreadyDecidedError):
        review.decide(1, "exclude", key="a")
    assert review.entry(1).verdict == "include"


@pytest.mark.parametrize("record_id", [0, 31, -1, 2**70, "1", 1.5, None])
def test_an_unknown_record_is_named(review, record_id):
    with pytest.raises(NotFoundError):
        review.decide(record_id, "include")


@pytest.mark.parametrize(
    "options",
    [
        {"verdict": "yes"},
        {"verdict": "not_retrieved"},
        {"stage": "third"},
        {"note": "n" * 20_001},
        {"note": "\ud800"},
        {"tags": "one"},
    ],
)
def test_a_bad_decision_changes_nothing(review, options):
    with pytest.raises(TopsiftError):
        review.decide(np.int64(1), **{"verdict": "include"} | options)
    assert not list(review.log())


@pytest.mark.parametrize(
    "change", [{"target": 95}, {"recipe": "x"}, {"query": "x"}, {"batch": 0}, {"colour": "red"}]
)
def test_a_bad_setting_changes_nothing(review, change):
    with pytest.raises(TopsiftError):
        review.configure(title="Pain", **change)
    assert review.protocol.title == ""


def test_a_maybe_is_not_learned_as_an_exclusion(review):
    for record_id, verdict in [(1, "include"), (2, "exclude"), (6, "maybe"), (11, "maybe")]:
        review.decide(record_id, verdict)
    assert {record.id for record in screen(review, 3)} == {16, 21, 26}


def test_a_file_added_later_is_ranked_by_the_decisions_so_far(review):
    screen(review)
    review.add_records(papers(10, start=30))
    assert [truth(record) for record in screen(review)] == ["include"] * 2 + ["exclude"] * 8


def test_a_large_review_refits_in_the_background(review, monkeypatch):
    monkeypatch.setattr(ranker, "BACKGROUND_RECORDS", 10)
    review.decide(1, "include")
    review.decide(2, "exclude")
    served = screen(review)
    assert sorted(record.id for record in served) == list(range(3, 31))
    assert [truth(record) for record in served[:5]] == ["include"] * 5
    review.close()
    assert list(review.path.parent.iterdir()) == [review.path]


def test_ranking_files_sets_a_large_reviews_features_aside(review, monkeypatch, tmp_path):
    monkeypatch.setattr(ranker, "BACKGROUND_RECORDS", 10)
    screen(review, 3)
    assert len(review.rank(saved(tmp_path / "new.ris", papers(4, start=30)))) == 4
    assert not review.ready
    assert len(screen(review)) == 27


def test_second_look_and_explanation(review):
    screen(review)
    review.decide(11, "exclude")
    assert review.second_look(3)[0].id == 11
    assert any(weight > 0 for _, weight in review.explain(1))


@pytest.mark.parametrize(
    "criteria",
    [
        "Include migraine. Exclude steel, concrete, tunnel, bridge and railway.",
        "Migraine; exclude steel, concrete, tunnel, bridge and railway",
        "Exclusion criteria:\n- steel, concrete\n- tunnel, bridge, railway\nInclusion\n- migraine",
    ],
)
def test_exclusion_criteria_draw_no_records_up(review, criteria):
    review.configure(criteria=criteria)
    assert truth(review.next()) == "include"
