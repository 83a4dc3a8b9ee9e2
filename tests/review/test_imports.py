import gzip
from dataclasses import replace

import pytest

from tests.support.reviews import bare_copy, counts, ids, papers, saved, screen
from topsift import Review, TopsiftError
from topsift.errors import FileError
from topsift.records import Record, Screening
from topsift.review.collection import imports


def test_a_record_comes_back_whole(empty):
    record = Record(
        "Tîtle 標題", "A\nB", ["Ng, A."], ['k"1'], 2001, "10.1/x", "J", "1", "2", "3-4", "5",
        "https://example.org", "eng", ["Trial"], {"N2": ["x", "y"]},
    )  # fmt: skip
    empty.add_records([record])
    assert empty.record(1) == record


def test_the_same_file_adds_nothing_under_any_name(empty, tmp_path):
    file = saved(tmp_path / "a.ris", [*papers(5), Record(abstract="No title to match by")])
    packed = tmp_path / "b.ris.gz"
    packed.write_bytes(gzip.compress(file.read_bytes()))
    assert empty.add(file, file).added == 6
    summary = empty.add(packed)
    assert (summary.read, summary.duplicates, summary.added) == (6, 6, 0)
    assert summary.files[0].already_imported
    assert empty.status().records == 6


def test_one_bad_file_fails_the_whole_import(review, tmp_path):
    good, bad = saved(tmp_path / "a.ris", papers(5, start=30)), tmp_path / "b.ris"
    bad.write_bytes(b"")
    for second in (bad, review.path):
        with pytest.raises(FileError):
            review.add(good, second)
    assert review.status().records == 30
    with pytest.raises(FileError), Review.open_or_create(tmp_path / "new.topsift") as new:
        new.add(bad)
    assert not list(tmp_path.glob("new*"))


def test_too_many_records_are_refused(review, monkeypatch):
    monkeypatch.setattr(imports, "MOST_RECORDS", 31)
    with pytest.raises(TopsiftError, match="limit is 31"):
        review.add_records(papers(2, start=30))


def test_an_import_that_is_overtaken_matches_again(review):
    new, tasks = papers(1, start=30), []

    def overtake(done, total, task):
        tasks.append(task)
        if tasks.count("Saving") == 1 and task == "Saving":
            review.add_records([bare_copy(new[0])])

    assert review.add_records(new, progress=overtake).duplicates == 1


def test_a_fuller_copy_takes_over_with_the_decision(empty):
    full = papers(2)
    empty.add_records([bare_copy(record) for record in full], "poor")
    empty.decide(1, "include", note="Seen", tags=["rct"])
    assert empty.add_records(full, "rich").duplicates == 2
    entry = empty.entry(1)
    assert (entry.id, entry.verdict, entry.note, entry.tags) == (3, "include", "Seen", ["rct"])
    assert (entry.record.abstract, entry.record.keywords) == (full[0].abstract, ["From elsewhere"])
    assert entry.searches == ["poor", "rich"]
    assert [record.id for record in screen(empty)] == [4]


def test_a_column_becomes_decisions_only_when_asked(empty, tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("Titel,label\nOne thing,1\nAnother matter,0\nA third,\n")
    columns = {"title": "Titel"}
    assert empty.add(file, columns=columns).files[0].decision_columns == ["label"]
    assert counts(empty) == (0, 0, 0, 3)
    assert empty.add(file, columns=columns, decisions="label").decisions == 2
    empty.decide(1, "exclude")
    assert empty.add(file, columns=columns, decisions="label").decisions == 0
    assert counts(empty) == (0, 2, 0, 1)


def test_an_imported_decision_never_overwrites_one_made_here(review):
    review.decide(1, "include")
    review.add_records(papers(30), screenings={0: Screening("exclude", note="Elsewhere")})
    entry = review.entry(1)
    assert (entry.state, entry.note) == ("conflict", "Elsewhere")
    assert review.undo().verdict == "include"


def test_merging_shows_a_conflict_and_unmerging_gives_decisions_back(review):
    review.decide(1, "include")
    review.decide(2, "exclude")
    review.duplicates.merge(1, 2)
    assert counts(review) == (0, 0, 1, 28)
    assert {vote.verdict for vote in review.team.conflicts().entries[0].votes} == {
        "include",
        "exclude",
    }
    head = review.entry(1).id
    review.decide(head, "maybe")
    assert review.status().conflicts == 0
    review.duplicates.unmerge(2)
    expected = {1: "include", 2: "exclude", head: "maybe"}
    assert {n: review.entry(n).verdict for n in (1, 2)} == expected


def test_an_unmerged_record_that_nobody_read_is_served(review):
    review.add_records([bare_copy(papers(1)[0])])
    screen(review)
    review.duplicates.unmerge(31)
    assert review.next().id == 31
    review.add_records([replace(papers(1)[0], url="https://example.org")])
    assert review.entry(1).id != review.entry(31).id


def test_taking_out_the_middle_record_keeps_the_others_together(review):
    review.duplicates.merge(1, 2)
    review.duplicates.merge(2, 3)
    review.duplicates.unmerge(2)
    assert [record.id for record in review.duplicates.copies(1).records] == [1, 3]
    assert review.duplicates.merged().total == 1


def test_keeping_apart_undoes_a_merge_of_two_groups(review):
    for pair in [(1, 2), (3, 4), (1, 3)]:
        review.duplicates.merge(*pair)
    review.duplicates.keep_apart(1, 3)
    groups = review.duplicates.merged().entries
    assert [[record.id for record in group.records] for group in groups] == [[1, 2], [3, 4]]


def test_doubtful_pairs_wait_for_a_person(review):
    near = [replace(r, year=r.year + 1, journal="Abstracts", doi="") for r in papers(2)]
    assert review.add_records(near).possible == 2
    first, second = review.duplicates.doubtful().entries
    assert "Same title" in first.why
    assert review.duplicates.similar(1)[0].id == 31
    review.duplicates.merge(first.left.id, first.right.id)
    review.duplicates.keep_apart(second.left.id, second.right.id)
    assert review.duplicates.doubtful().total == 0
    assert review.status().publications == 31


def test_a_search_added_by_mistake_can_be_removed(empty):
    empty.add_records([bare_copy(record) for record in papers(2)], "poor")
    empty.decide(1, "include")
    empty.add_records(papers(6), "wrong", database="Embase", arm="citations")
    empty.next()
    with pytest.raises(TopsiftError, match="cannot be removed"):
        empty.searches.remove(1)
    empty.searches.remove(2)
    assert counts(empty) == (1, 0, 0, 1)
    assert ids(empty.browse("acupuncture")) == [1]
    assert empty.next().id == 2
    empty.searches.update(1, date="2026-01-05")
    assert [(s.name, s.date) for s in empty.searches.all()] == [("poor", "2026-01-05")]
    assert empty.add_records(papers(6)).added == 4


def test_real_asreview_work_is_kept(empty, data):
    empty.add(data / "asreview" / "project_v3.asreview")
    assert counts(empty)[:2] == (20, 10)
    assert "design/rct" in empty.tags()
