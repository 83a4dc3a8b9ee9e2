from topsift.reports.report import methods_text
from topsift.review import Review
from topsift.review.demo import create_demo, is_relevant, labelled_records, searches


def test_the_records_are_varied_and_plainly_invented():
    records, truth = labelled_records()
    assert len({record.title for record in records}) == len(records) > 300
    assert 0.05 < sum(truth) / len(truth) < 0.15
    assert [is_relevant(record) for record in records] == truth
    assert sum(not record.abstract for record in records) > 10
    assert 50 < sum("Methods:" in record.abstract for record in records) < len(records) / 2
    for record in (record for search in searches() for record in search.records):
        assert record.journal.startswith(("Invented", "Imaginary", "Fictional", "Make-Believe"))
        assert record.doi == "" or record.doi.startswith("10.0000/")
        assert not record.pmid
        assert not set("{}[]|#") & set(record.title + record.abstract)


def test_changing_the_records_does_not_change_the_demo():
    labelled_records()[0][0].authors.clear()
    assert labelled_records()[0][0].authors


def test_a_careful_reviewer_is_advised_to_stop_well_before_the_end(tmp_path):
    records, truth = labelled_records()
    with Review.open(create_demo(tmp_path / "demo.topsift")) as review:
        assert "invented" in review.protocol.title
        assert review.status().duplicates == 46
        assert review.duplicates.doubtful().total == 1
        while not review.progress.advice().can_stop:
            record = review.next()
            review.decide(record.id, "include" if is_relevant(record) else "exclude")
        status = review.status()
        assert status.included >= 0.95 * sum(truth)
        assert status.unscreened > len(records) / 5

        review.progress.finish()
        text = methods_text(review)
    assert "on the advice of" in text
    assert f"{status.unscreened} records unread" in text
