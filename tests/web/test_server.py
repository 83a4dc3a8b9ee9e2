"""The commands that start one person's server, and who that server answers."""

import os
import signal
import socket

import pytest
from click.testing import CliRunner

from tests.support.team import topsift
from tests.support.web import SCRIPT, Client
from topsift.cli import main
from topsift.review import Review

RIS = "TY  - JOUR\nTI  - Balance training after stroke\nER  - \n"


def refusal(*args):
    result = CliRunner().invoke(main, ["screen", *map(str, args), "--no-browser"])
    assert result.exit_code == 1
    assert isinstance(result.exception, SystemExit)
    (line,) = result.output.splitlines()
    return line


def test_a_busy_port_gets_one_line_and_changes_nothing(tmp_path):
    search = tmp_path / "search.ris"
    search.write_text(RIS)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is in use" in refusal(tmp_path / "a.topsift", search, "--port", port)
    assert list(tmp_path.iterdir()) == [search]


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7\n\x00\x01", b"name,size\nx,1\n"])
def test_a_bad_search_or_review_gets_one_line_and_changes_nothing(tmp_path, content):
    bad = tmp_path / "bad.csv"
    bad.write_bytes(content)
    assert "bad.csv" in refusal(tmp_path / "new.topsift", bad)
    assert "bad.csv" in refusal(bad)
    assert list(tmp_path.iterdir()) == [bad]
    assert bad.read_bytes() == content


def test_a_forgotten_review_or_column_is_pointed_out(tmp_path):
    table = tmp_path / "odd.csv"
    table.write_text("Was,Worum\nTai chi in old age,Fewer falls\n")
    assert "name a review before it" in refusal(table)
    assert "--column title=NAME" in CliRunner().invoke(main, ["dedup", str(table)]).output
    assert CliRunner().invoke(main, ["dedup", str(table), "--column", "title=Was"]).exit_code == 0


def test_output_survives_an_encoding_that_lacks_its_letters(demo, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = topsift("configure", demo.path, "--title", "Tai chi 太极")
    assert (result.returncode, "Tai chi \\u592a" in result.stdout) == (0, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
def test_closing_the_terminal_leaves_one_whole_file(start_server, tmp_path):
    def hear_hangups():  # even if the tests run under nohup
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    server = start_server("screen", tmp_path, "--no-browser", preexec_fn=hear_hangups)
    Client(server.link).post("/new", {"title": "Pain"})
    server.process.send_signal(signal.SIGHUP)
    server.process.wait(60)
    assert [file.name for file in tmp_path.iterdir()] == ["pain.topsift"]


def test_nothing_is_shown_or_changed_without_the_secret(solo, demo):
    stranger = Client(f"{demo.url}?token=wrong")
    assert stranger.first.status == 403
    for path in ("/", "records/", "export", "report/report.html", "/r/absent/"):
        assert stranger.get(path).status == 403
    assert stranger.post("decide", {"record": 1, "verdict": "include"}).status == 403
    owner = Client(demo.link)
    assert owner.get("records/").status == 200
    assert owner.get("/r/absent/").status == 404
    assert owner.get("records/", {"Host": "topsift.invalid"}).status == 400


def test_a_write_needs_a_post_with_the_token_from_the_app_itself(demo):
    client, form = Client(demo.link), {"record": 1, "verdict": "include"}
    page = client.get("criteria/")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert client.post("decide", form, csrf=False).status == 403
    assert client.post("decide", form, headers={"Origin": "http://topsift.invalid"}).status == 403
    assert client.get("decide?record=1&verdict=include").status == 405
    with Review.open(demo.path) as review:
        assert review.status().screened == 0
        assert client.post("decide", form).status == 200
        assert review.status().included == 1


def test_mistyped_addresses_and_forms_get_a_refusal_and_no_error(demo):
    client = Client(demo.link)
    client.get("criteria/")
    odd = "records/?page=0&search=x&topic=99&order=x&decision=x&q=%22a+OR+(*"
    assert client.get(odd).status == 200
    assert client.get(f"records/?page={10**30}").status == 200
    for path in ("records/99999/", f"records/{10**30}/", "records/99999/why"):
        assert client.get(path).status == 404
    for path, form, status in [
        ("decide", {"verdict": "include"}, 400),
        ("decide", {"record": 1, "verdict": "perhaps"}, 422),
        ("undo", {"last": 7}, 404),
        ("progress/target", {"target": 7}, 422),
        ("full-text/1/decide", {"verdict": "include"}, 422),
        ("searches/upload", {}, 422),
    ]:
        assert client.post(path, form, headers=SCRIPT).status == status, path


def test_a_damaged_review_is_named_and_hides_no_other(solo, demo):
    (solo.folder / "damaged.topsift").write_bytes(b"not a review" * 100)
    client = Client(solo.link)
    assert "damaged.topsift" in client.first.text
    assert demo.path.stem in client.first.text
    refusal = client.get("/r/damaged/")
    assert refusal.status == 422
    assert str(solo.folder / "damaged") not in refusal.text + client.first.text


def test_the_demo_is_invented_and_leaves_nothing_behind(start_server, tmp_path):
    server = start_server("demo", "--no-browser", cwd=tmp_path)
    client = Client(server.link)
    page = client.settled("./")
    assert "invented" in page.text.lower()
    assert client.post("decide", page.hidden("decision") | {"verdict": "maybe"}).status == 200
    server.stop()
    assert "Traceback" not in server.errors
    assert list(tmp_path.iterdir()) == []


def test_a_file_screened_under_a_name_carries_on_under_it(demo):
    with Review.open(demo.path, "amina") as review:
        review.decide(1, "exclude")
        client = Client(demo.link)
        client.get("records/1/")
        client.post("records/1/decide", {"verdict": "include"})
        assert (review.entry(1).state, review.entry(1).mine) == ("settled", "include")


def test_a_review_without_records_has_every_page(solo):
    client = Client(solo.link)
    start = client.post("/new", {"title": "../Ça va? <b>"})
    assert start.url.endswith("/r/%C3%A7a-va-b/searches/")
    client.link = start.url.removesuffix("searches/")
    pages = ("./", "records/?order=rank", "second-look/", "topics/", "progress/", "full-text/")
    for path in (*pages, "known/?q=a", "duplicates/", "report/preview", "progress/curve"):
        answer = client.settled(path)
        assert answer.status == 200, path
        assert "notice bad" not in answer.text, path
