"""Screening that comes in with a file."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from topsift.errors import FileError
from topsift.formats import read_file, read_labelled, write
from topsift.records import Record, Screening

TABLE = "title,Included,Open access\nA,yes,yes\nB,No,no\nC,,no\nD,maybe,no\n"


def verdicts(reading):
    return {row: screening.verdict for row, screening in reading.screenings.items()}


def test_a_column_is_offered_but_taken_only_when_named(load):
    reading = load(TABLE)
    assert (reading.screenings, reading.decision_columns) == ({}, ["Included"])
    reading = load(TABLE, decisions="included")
    assert verdicts(reading) == {0: "include", 1: "exclude", 3: "maybe"}
    assert reading.decision_columns == []


def test_an_odd_decision_stops_the_import(load):
    with pytest.raises(FileError, match='line 3: "Later" under "Included"'):
        load(TABLE.replace("No", "Later"), decisions="Included")


def test_older_asreview_exports(load):
    text = "record_id,title,included,exported_notes_1,asreview_ranking\n4,A,1,Ask,1\n2,B,-1,,2\n"
    assert load(text).screenings == {0: Screening("include", note="Ask")}


def test_asreview_notes_that_went_through_a_reference_manager(load):
    text = (
        "TY  - JOUR\nTI  - A\nN1  - <p>ASReview_irrelevant</p>\nER  -\n"
        "TY  - JOUR\nTI  - B\nN1  - Mine\nASReview_relevant\nER  -\n"
    )
    reading = load(text)
    assert verdicts(reading) == {0: "exclude", 1: "include"}
    assert reading.records[1].extra == {"N1": ["Mine"]}


def test_rayyan_reasons_labels_notes_and_conflicts(load):
    reading = load(
        'TY  - JOUR\nTI  - A\nN1  - Cited by 2 | RAYYAN-INCLUSION: {"Ann"=>"Excluded"} | '
        "RAYYAN-LABELS: mice,old | RAYYAN-EXCLUSION-REASONS: wrong population | "
        'USER-NOTES: {"Ann"=>["see \\"p. 3\\"", "later"]}\nER  -\n'
        'TY  - JOUR\nTI  - B\nN1  - RAYYAN-INCLUSION: {"A"=>"Excluded", "B"=>"Included"}\nER  -\n'
    )
    expected = Screening("exclude", "wrong population", 'see "p. 3"\nlater', ["mice", "old"])
    assert reading.screenings[0] == expected
    assert reading.screenings[1].verdict == "maybe"
    assert "disagreed" in reading.problems[0].cause


def test_rayyan_bibtex(load):
    text = '@article{r1, title={A}, note={RAYYAN-INCLUSION: {"Ann"=>"Included"}}}'
    assert verdicts(load(text)) == {0: "include"}


def test_the_last_tool_to_touch_an_export_decides(load):
    assert verdicts(load("title,topsift_decision,asreview_label\nA,Include,0\n")) == {0: "include"}
    text = "title,topsift_decision,asreview_label,asreview_time\nA,unread,0,noon\nB,maybe,,\n"
    assert verdicts(load(text)) == {0: "exclude", 1: "maybe"}


def test_labelled_rows_are_all_kept_without_their_truth(save):
    records, truth = read_labelled(save("title,abstract,Label\nA,x,1\n,,0\nA,x,1.0\n"))
    assert truth == [True, False, True]
    assert records == [Record("A", "x"), Record(), Record("A", "x")]
    records, _ = read_labelled(save("title,keywords\nA,1\n"), "keywords")
    assert records == [Record("A")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title,truth\nA,1\n", 'no column "label" among "title", "truth"'),
        ("title,label\nA,1\nB,\n", 'line 3: this record has no "label"'),
        ("title,label\nA,maybe\n", 'line 2: this record has no "label"'),
        ("title,label\nA,2\n", 'line 2: "2" under "label"'),
    ],
)
def test_missing_and_odd_labels(save, text, message):
    with pytest.raises(FileError, match=message):
        read_labelled(save(text))


@pytest.mark.parametrize("suffix", [".csv", ".ris"])
def test_a_finished_review_serves_as_labelled_data(tmp_path, suffix):
    path = tmp_path / f"done{suffix}"
    write(path, [(Record("A"), Screening("exclude")), (Record("B"), Screening("include"))])
    assert read_labelled(path)[1] == [False, True]


def project(
    folder, dataset, results="TABLE results AS SELECT 1 record_id, 1 label, '' note, 0 tags"
):
    with closing(sqlite3.connect(folder / "results.db")) as database:
        database.executescript(
            f"""CREATE {results};
            CREATE TABLE record (record_id, dataset_row, included, title, abstract, authors,
                keywords, year, doi, url);
            INSERT INTO record (record_id, dataset_row, title, authors)
            VALUES (0, 0, 'Eels', '["Fisk, T"]'), (1, 1, 'Moss', '[]')"""
        )
    with zipfile.ZipFile(folder / "old.asreview", "w") as archive:
        archive.writestr("project.json", json.dumps({"version": "3.0.8"}))
        archive.write(folder / "results.db", "results.db")
        archive.writestr("data/../../escaped.csv", dataset)
    return folder / "old.asreview"


@pytest.mark.parametrize(
    ("dataset", "journal"),
    [("title,journal\nEels,J\nMoss,K\n", "K"), ("title,journal\nMoss,K\nEels,J\n", "")],
)
def test_project_decisions_never_land_on_another_record(tmp_path, dataset, journal):
    reading = read_file(project(tmp_path, dataset))
    assert verdicts(reading) == {1: "include"}
    assert (reading.records[1].title, reading.records[1].journal) == ("Moss", journal)
    assert bool(reading.problems) != bool(journal)
    assert not list(tmp_path.parent.glob("**/escaped.csv"))


def test_a_project_cannot_make_the_reader_run_forever(tmp_path):
    endless = "VIEW results AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT * FROM n"
    with pytest.raises(FileError, match="not laid out"):
        read_file(project(tmp_path, "title\nEels\n", endless))
