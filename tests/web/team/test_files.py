"""Uploads, downloads, backups and the command line, all on a running server."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.team import (
    Client,
    contents,
    decide,
    first_record,
    invitation,
    logged,
    moved,
    serve,
    sign_in,
    signed_in,
    topsift,
    upload,
)
from topsift import Review
from topsift.errors import FileError
from topsift.web.team.folder import ServerFolder


def test_a_solo_review_goes_up_and_comes_down_whole(team, solo_file, tmp_path):
    mine = shutil.copy(solo_file, tmp_path / "Étude 1.topsift")
    with Review.open(mine) as review:
        review.decide(1, "include", note="Check the dose", tags=["rct"])
        review.decide(2, "exclude", "Wrong design")
        review.export(tmp_path / "before.jsonl")
    name = upload(team.ana, tmp_path / "Étude 1.topsift")
    assert upload(team.ben, tmp_path / "Étude 1.topsift") != name
    assert team.ben.get(f"/r/{name}/team/").status == 404
    assert "Check the dose" in team.ana.get(f"/r/{name}/records/1/").text

    (tmp_path / "back.topsift").write_bytes(team.ana.get(f"/r/{name}/team/download").body)
    assert logged(tmp_path / "back.topsift") == [("ana", 1, "include"), ("ana", 2, "exclude")]
    with Review.open(tmp_path / "back.topsift") as review:
        review.export(tmp_path / "after.jsonl")
        assert review.next().id not in (1, 2)
    assert (tmp_path / "after.jsonl").read_text("utf-8") == (tmp_path / "before.jsonl").read_text(
        "utf-8"
    )


def test_an_unusable_upload_is_named_and_leaves_nothing(team, solo_file, tmp_path):
    rigged = shutil.copy(solo_file, tmp_path / "rigged")
    with closing(sqlite3.connect(rigged)) as database:
        database.execute("CREATE TRIGGER t AFTER INSERT ON decisions BEGIN DELETE FROM notes; END")
    whole = solo_file.read_bytes()
    before = set((team.folder / "reviews").glob("*"))
    for content in (
        b"",
        b"TY  - JOUR",
        whole[: len(whole) // 2],
        (tmp_path / "rigged").read_bytes(),
    ):
        answer = team.ana.post("/upload-review", files=[("review", "mine.topsift", content)])
        assert answer.status == 422
        assert "mine.topsift: this" in answer.text
        assert team.folder.name not in answer.text
    assert set((team.folder / "reviews").glob("*")) == before


def test_the_command_line_works_on_a_review_that_the_server_has_open(team, solo_file, tmp_path):
    name = upload(team.olive, solo_file, "shared.topsift")
    file = team.folder / "reviews" / f"{name}.topsift"
    form = decide(team.olive, name, first_record(team.olive, name), "include").hidden("decision")
    assert json.loads(topsift("status", file, "--json").stdout)["included"] == 1

    (tmp_path / "late.csv").write_text("title,abstract\nXylophone therapy for pain,A trial.\n")
    assert topsift("import", file, tmp_path / "late.csv").returncode == 0
    assert "A trial." in team.olive.get(f"/r/{name}/records/121/").text
    assert decide(team.olive, name, form, "exclude").status == 200
    with Review.open(file) as review:
        for entry in review.browse(decision="unscreened", size=200).entries[:-1]:
            review.decide(entry.id, "exclude")
    assert first_record(team.olive, name)["record"] == "121"


def test_a_backup_taken_during_screening_can_be_restored(team, tmp_path):
    backup, acknowledged = tmp_path / "backups" / "monday", []
    link = invitation(team.olive, "pain").removeprefix(team.origin)

    def screen(form):
        answer = decide(team.ana, "pain", form, "exclude")
        assert answer.status == 200
        acknowledged.append(("ana", int(form["record"]), "exclude"))
        return answer.hidden("decision")

    form = screen(first_record(team.ana, "pain"))
    with ThreadPoolExecutor() as pool:
        copying = pool.submit(topsift, "backup", team.folder, backup, "--json")
        while not copying.done() and len(acknowledged) < 100:
            form = screen(form)
    assert "pain" in json.loads(copying.result().stdout)["reviews"]
    saved = logged(backup / "reviews" / "pain.topsift")
    assert saved
    assert saved == acknowledged[: len(saved)]
    assert contents(backup / "accounts.sqlite3") == contents(team.folder / "accounts.sqlite3")

    with serve(shutil.copytree(backup, tmp_path / "restored")) as restored:
        assert not signed_in(moved(team.ana, restored.origin))
        assert Client(restored.origin + link).first.status == 404
        ana, _ = sign_in(restored.origin, "ana")
        assert ana.get("/r/other/team/").status == 404
        assert ana.get("/r/pain/decisions.csv").text.count("exclude") == len(saved)
        assert decide(ana, "pain", first_record(ana, "pain"), "include").status == 200


def test_a_backup_overwrites_nothing_and_is_never_half_made(founded, tmp_path):
    server = ServerFolder(shutil.copytree(founded[0], tmp_path / "server"))
    with pytest.raises(FileError, match="already exists"):
        server.back_up(server.path)
    with pytest.raises(FileError, match="not a team server's folder"):
        ServerFolder(tmp_path).back_up(tmp_path / "out")
    server.accounts.write_text("not a database")
    with pytest.raises(FileError, match=r"accounts\.sqlite3: cannot be copied"):
        server.back_up(tmp_path / "out")
    assert list(tmp_path.iterdir()) == [server.path]


def test_a_damaged_review_fails_the_backup_but_the_others_are_copied(founded, tmp_path):
    folder = shutil.copytree(founded[0], tmp_path / "server")
    (folder / "reviews" / "broken.topsift").write_text("not a review")
    result = topsift("backup", folder, tmp_path / "out")
    assert result.returncode == 1
    assert "broken.topsift: this is not a Topsift review" in result.stderr
    assert sorted(file.stem for file in (tmp_path / "out/reviews").iterdir()) == ["other", "pain"]
