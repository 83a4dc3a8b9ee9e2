import csv
import json

import pytest
from click.testing import CliRunner

from tests.support.reviews import counts, papers, saved, truth
from topsift import Review
from topsift.cli import main
from topsift.formats import read_file


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "a.ris", papers(20))
    saved(tmp_path / "b.csv", papers(10, start=15))
    summary = run("import", "r.topsift", "a.ris", "b.csv", "--database", "Embase", "--json")
    assert (summary["read"], summary["duplicates"], summary["problems"]) == (30, 5, [])
    with Review.open("r.topsift") as review:
        review.decide(1, "include", note="=1+1", tags=["rct"])
        review.decide(1, "exclude", "Too small", stage="full_text")
        review.decide(2, "exclude", "=Wrong topic")
        review.decide(3, "maybe")
    return tmp_path


def test_status(folder):
    expected = {"records": 30, "publications": 25, "included": 1, "excluded": 1, "maybe": 1}
    expected |= {"unscreened": 22, "can_stop": False}
    assert run("status", "r.topsift", "--json").items() >= expected.items()
    assert "Keep screening" in run("status", "r.topsift", "--compare")


@pytest.mark.parametrize("name", ["out.ris", "out.csv", "out.xlsx", "out.bib", "out.jsonl"])
def test_an_export_rebuilds_the_review(folder, name):
    run("export", "r.topsift", name)
    reading = read_file(name)
    by_rank = sorted(range(25), key=lambda row: reading.screenings[row].rank)
    assert by_rank[:3] == [0, 1, 2]
    assert truth(reading.records[by_rank[3]]) == "include"
    run("import", "again.topsift", name)
    with Review.open("again.topsift") as again:
        assert counts(again) == (1, 1, 1, 22)
        entry = again.entry(1)
        assert (entry.note, entry.tags, entry.full_text.reason) == ("=1+1", ["rct"], "Too small")


@pytest.mark.parametrize(
    ("group", "count"), [("included", 1), ("unscreened", 22), ("full-text", 2), ("final", 0)]
)
def test_groups(folder, group, count):
    assert run("export", "r.topsift", "out.csv", "--group", group, "--json")["written"] == count


def test_the_log_is_safe_csv(folder):
    run("export", "r.topsift", "log.csv", "--log")
    with (folder / "log.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    assert [line["verdict"] for line in lines] == ["include", "exclude", "exclude", "maybe"]
    assert lines[2]["reason"] == "'=Wrong topic"


def test_rank_adds_nothing(folder):
    saved(folder / "new.ris", papers(12, start=23))
    assert run("rank", "r.topsift", "new.ris", "--out", "ranked.csv", "--json")["known"] == 2
    ranked = read_file("ranked.csv").records
    assert [truth(record) for record in ranked] == ["include"] * 2 + ["exclude"] * 10
    assert run("status", "r.topsift", "--json")["records"] == 30


def test_configure(folder):
    run("configure", "r.topsift", "--target", 0.9, "--reason", "Animals", "--reason", "Children")
    assert run("configure", "r.topsift", "--json")["reasons"] == ["Animals", "Children"]
    assert run("status", "r.topsift", "--json")["advice"]["target"] == 0.9


@pytest.mark.parametrize(
    "command",
    [
        "export r.topsift r.topsift",
        "export r.topsift a.ris",
        "export r.topsift moved.csv",
        "export r.topsift moved.csv --log",
        "export r.topsift out.doc",
        "export r.topsift out.csv --group best",
        "rank r.topsift a.ris --out moved.csv",
        "import a.ris moved.csv",
        "import new.topsift missing.ris",
        "import new.topsift a.ris --arm left",
        "status missing.topsift",
        "status .",
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(folder, command):
    (folder / "b.csv").rename("moved.csv")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert run(*command.split(), code=1).count("\n") == 1
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
