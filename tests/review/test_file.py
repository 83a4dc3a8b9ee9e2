import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.reviews import counts, papers, screen
from topsift import Review
from topsift.errors import FileError
from topsift.review import copy_review
from topsift.review.storage import schema, store


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def closed(review):
    review.decide(1, "include")
    review.close()
    return review.path


def test_a_closed_review_is_one_file_that_resumes(closed):
    assert list(closed.parent.iterdir()) == [closed]
    with Review.open(closed) as review:
        assert counts(review) == (1, 0, 0, 29)


def test_a_closed_review_says_so(review):
    review.close()
    with pytest.raises(FileError, match="closed"):
        review.status()


def test_creating_never_replaces_a_file(closed):
    with pytest.raises(FileError, match="already exists"):
        Review.create(closed)
    with pytest.raises(FileError, match="cannot be written"):
        Review.create(closed.parent / "missing" / "a.topsift")


def scribble(path):
    content = bytearray(path.read_bytes())
    content[20_000:120_000] = b"\xff" * 100_000
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "it is empty"),
        (lambda path: path.write_bytes(b"%PDF-1.7" * 100), "not a Topsift review"),
        (lambda path: path.write_bytes(path.read_bytes()[:100_000]), "damaged"),
        (scribble, "damaged"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a Topsift review"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Topsift"),
    ],
)
def test_a_bad_file_gets_one_line_and_is_left_alone(closed, spoil, message):
    spoil(closed)
    before = closed.read_bytes()
    with pytest.raises(FileError, match=message) as error, Review.open_or_create(closed):
        pass
    assert "\n" not in str(error.value)
    assert closed.read_bytes() == before
    assert list(closed.parent.iterdir()) == [closed]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM decisions",
        "UPDATE decisions SET verdict = 'exclude'",
        "INSERT OR REPLACE INTO decisions SELECT * FROM decisions",
        "DELETE FROM events",
    ],
)
def test_the_logs_are_append_only(closed, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(closed, statement)


def test_a_migration_runs_whole_or_not_at_all(closed, tmp_path, monkeypatch):
    script = tmp_path / "2.sql"
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, script])
    script.write_text("CREATE TABLE later (x);\nINSERT INTO missing VALUES (1);\n")
    before = closed.read_bytes()
    with pytest.raises(FileError):
        Review.open(closed)
    assert closed.read_bytes() == before
    script.write_text("CREATE TABLE later (x);\n")
    with Review.open(closed) as review:
        assert counts(review) == (1, 0, 0, 29)
    with closing(sqlite3.connect(closed)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)


def test_a_full_disk_changes_nothing_and_can_be_retried(review, monkeypatch):
    review.close()
    connect = store._connect

    def cramped(address):
        db = connect(address)
        db.execute("PRAGMA max_page_count = 1")  # SQLite reads this as "no larger than now"
        return db

    with monkeypatch.context() as patch:
        patch.setattr(store, "_connect", cramped)
        with Review.open(review.path) as full:
            with pytest.raises(FileError, match="disk is full"):
                full.add_records(papers(100, start=30))
            with pytest.raises(FileError, match="disk is full"):
                full.decide(1, "include", note="n" * 20_000, key="once")
            assert counts(full) == (0, 0, 0, 30)
    with Review.open(review.path) as again:
        again.decide(1, "include", key="once")
        assert counts(again) == (1, 0, 0, 29)


def test_another_process_is_followed_and_its_decisions_outlive_it(review):
    review.prepare()
    script = (
        "import os, sys, topsift; review = topsift.Review.open(sys.argv[1]);"
        "review.decide(1, 'include'); review.decide(2, 'exclude'); review.status();"
        "heavy = {'numba', 'scipy', 'sklearn', 'topsift.features'} & set(sys.modules);"
        "os._exit(len(heavy))"
    )
    subprocess.run([sys.executable, "-c", script, review.path], check=True)
    assert {record.id for record in screen(review, 5)} == {6, 11, 16, 21, 26}


@pytest.mark.parametrize("combine", [False, True])
def test_threads_share_out_the_records(review, combine):
    review.add_records(papers(120, start=30))
    with Review.open(review.path, combine_refits=combine) as shared, ThreadPoolExecutor(6) as pool:
        shares = list(pool.map(lambda name: screen(shared.acting_as(name)), "abcdef"))
        assert shared.model_lag() < 1
    assert sorted(record.id for share in shares for record in share) == list(range(1, 151))
    assert len(list(review.log())) == 150


def test_a_copy_of_an_open_review_is_whole(review, tmp_path):
    review.decide(1, "include")
    review.snapshot(tmp_path / "copy.topsift")
    with Review.open(tmp_path / "copy.topsift") as copy:
        assert counts(copy) == (1, 0, 0, 29)
        with pytest.raises(FileError, match="in use"):
            copy_review(review.path, copy.path)
    with pytest.raises(FileError, match="review itself"):
        copy_review(review.path, review.path)


@pytest.mark.parametrize("script", ["DROP TRIGGER decisions_stay", "CREATE VIEW v AS SELECT 1"])
def test_an_altered_file_is_not_copied(closed, tmp_path, script):
    run_sql(closed, script)
    with pytest.raises(FileError, match="changed by another program"):
        copy_review(closed, tmp_path / "copy.topsift")
    assert list(tmp_path.iterdir()) == [closed]


def test_a_read_only_review_can_be_read(closed, monkeypatch):
    # Permissions do not bind an administrator, so the answer is given here.
    monkeypatch.setattr(store.os, "access", lambda path, mode: False)
    with Review.open(closed) as review:
        assert counts(review) == (1, 0, 0, 29)
        assert list(closed.parent.iterdir()) == [closed]
        with pytest.raises(FileError, match="read-only"):
            review.decide(2, "exclude")


def test_the_main_file_alone_keeps_up_with_a_reviewer(review, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "CHECKPOINT_SECONDS", -1)
    review.close()
    with Review.open(review.path) as screening:
        screening.decide(1, "include")
        # From another process: opening the file in this one would drop SQLite's locks.
        script = "import shutil, sys; shutil.copy(*sys.argv[1:])"
        subprocess.run([sys.executable, "-c", script, review.path, tmp_path / "copy"], check=True)
    with Review.open(tmp_path / "copy") as copy:
        assert counts(copy) == (1, 0, 0, 29)
