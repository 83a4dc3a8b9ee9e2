import pytest

from tests.support.reviews import bare_copy, papers, screen, truth
from topsift import Review, TopsiftError
from topsift.records import Screening
from topsift.review.screening import status


def screen_to_the_stop(review):
    while not review.status().can_stop:
        screen(review, 1)
    return review.status()


@pytest.fixture
def large(empty):
    empty.add_records(papers(300), "first")
    empty.decide(1, "include")
    return empty


def test_an_update_starts_afresh_and_serves_only_what_is_new(large):
    stopped = screen_to_the_stop(large)
    assert stopped.included == 60
    assert stopped.unscreened > 0
    large.progress.finish()
    assert large.next() is None

    large.add_records(papers(20, start=290), "update")
    status = large.status()
    assert not status.finished
    assert not status.can_stop
    assert (status.advice.screened, status.advice.unread) == (0, 10)
    served = screen(large)
    assert sorted(record.id for record in served) == list(range(311, 321))
    assert large.status().can_stop
    assert large.prisma().databases.unread == stopped.unscreened
    large.progress.finish()
    assert [finish.can_stop for finish in large.methods().finishes] == [True, True]

    large.progress.reopen()
    assert large.next() is None
    large.progress.reopen(everything=True)
    assert large.next().id <= 300


def test_a_late_search_is_read_before_the_rest_of_a_round_that_can_stop(large):
    screen_to_the_stop(large)
    large.add_records([bare_copy(record) for record in papers(3)], "nothing new")
    assert large.status().can_stop
    large.add_records(papers(3, start=301), "late")
    assert not large.status().can_stop
    assert {record.id for record in screen(large, 3)} == {304, 305, 306}
    assert large.status().can_stop
    assert large.next().id <= 300


def test_imported_labels_are_no_evidence_for_a_stop(empty):
    records = papers(300)
    order = sorted(range(280), key=lambda row: truth(records[row]) == "exclude")
    labels = {row: Screening(truth(records[row]), rank=at) for at, row in enumerate(order, 1)}
    empty.add_records(records, screenings=labels)
    assert empty.status().included == 56
    assert not empty.status().can_stop
    assert empty.methods().stages["abstract"].reviewers == []


def test_a_held_back_paper_that_is_missed_holds_up_the_stop(large):
    large.progress.hold_back(6)
    screen_to_the_stop(large)
    (found,) = large.progress.held_back()
    assert 1 < found.found_at <= 60
    unread = large.browse(decision="unscreened").entries[0].id
    large.progress.hold_back(unread)
    assert not large.status().can_stop
    assert (large.methods().held_back, large.methods().held_back_found) == (2, 1)
    large.progress.release(unread)
    assert large.status().can_stop
    with pytest.raises(TopsiftError, match="has been screened"):
        large.progress.hold_back(6)


def test_the_audit_takes_as_long_as_it_said(large):
    screen(large, 59)
    size = large.audit.size()
    assert large.audit.result() is None
    large.audit.start()
    screen(large, 5)
    large.audit.stop()
    large.audit.start()
    screen(large, size - 6)
    assert not large.audit.result().passed
    screen(large, 1)
    assert large.audit.result().passed
    assert large.status().advice.rule == "audit"
    facts = large.methods()
    assert (facts.audits, facts.served["random"]) == (1, size)

    large.undo()
    assert not large.audit.result().passed
    large.add_records(papers(1, start=300))
    assert not large.audit.active
    assert large.audit.result() is None


def test_the_curve_follows_changed_decisions(review):
    for record_id in (1, 2, 3):
        review.decide(record_id, "exclude")
    review.decide(2, "include")
    review.progress.finish()
    curve = review.progress.curve()
    assert (curve.found_at, curve.screened, curve.total, curve.stop) == ([2], 3, 30, 3)
    assert review.status().excluded == 2


def test_full_texts_and_studies(review):
    for record_id in range(1, 7):
        review.decide(record_id, "maybe" if record_id == 2 else "include")
    assert review.next("full_text").id == 1
    for bad in [(7, "include"), (1, "exclude"), (1, "maybe")]:
        with pytest.raises(TopsiftError):
            review.decide(*bad, stage="full_text")
    verdicts = ["include", "include", "include", "not_retrieved", "exclude"]
    for record_id, verdict in enumerate(verdicts, 1):
        review.decide(record_id, verdict, "Children" * (verdict == "exclude"), stage="full_text")
    review.full_text.link([1, 2], "NEEDLE")
    flow = review.prisma()
    arm = flow.databases
    assert (arm.sought, arm.not_retrieved, arm.awaiting, arm.assessed) == (6, 1, 1, 4)
    assert (arm.excluded_reasons, flow.reports, flow.studies) == ({"Children": 1}, 3, 2)
    review.full_text.link([3], "NEEDLE")
    assert review.prisma().studies == 1
    review.full_text.link([2, 3])
    assert [(s.name, len(s.reports)) for s in review.full_text.studies()] == [("NEEDLE", 3)]
    review.full_text.unlink(1)
    review.decide(3, "exclude")
    assert review.prisma().studies == 2
    assert review.full_text.counts()["include"] == 2
    assert review.full_text.browse("sought").entries[0].id == 6


def test_the_methods_name_every_query_that_served_records(review):
    review.configure(query="random")
    screen(review, 1)
    review.configure(query="likeliest")
    assert review.methods().queries == ["random", "likeliest"]


def test_quick_status_has_exact_counts_and_never_an_old_stop(review, monkeypatch):
    monkeypatch.setattr(status, "FAR_OFF", -1)
    clock = [0.0]
    monkeypatch.setattr(status, "monotonic", lambda: clock[0])
    with Review.open(review.path, combine_refits=True) as shared:
        shared.status(quick=True)
        screen(shared)
        soon = shared.status(quick=True)
        assert (soon.screened, soon.advice.screened, soon.can_stop) == (30, 0, False)
        clock[0] += 1
        assert shared.status(quick=True).can_stop
        shared.add_records(papers(5, start=30))
        assert not shared.status(quick=True).can_stop
