import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.team import (
    PASSWORD,
    Client,
    add_member,
    contents,
    invitation,
    join,
    moved,
    row_action,
    serve,
    shown_link,
    sign_in,
    signed_in,
    topsift,
    upload,
)


def in_store(team, statement, *values):
    with closing(sqlite3.connect(team.folder / "accounts.sqlite3", timeout=30)) as store, store:
        return store.execute(statement, values).fetchall()


def administer(team, name, action, **fields):
    change = row_action(team.root.get("/people/"), name)
    return team.root.post(change.replace("change", action), fields)


def test_the_first_start_prints_a_link_that_makes_one_administrator(tmp_path):
    with serve(tmp_path) as first:
        assert first.origin.startswith("http://127.0.0.1:")
        unused = first.link.removeprefix(first.origin)
    with serve(tmp_path) as server:
        assert Client(server.origin + unused).first.status == 404
        late = Client(server.link)
        admin = join(server.link, "Root")
        assert admin.get("/people/").status == 200
        second = {"username": "eve", "password1": PASSWORD, "password2": PASSWORD}
        assert late.post(server.link, second).status == 404


def test_an_invitation_works_once_and_is_not_stored(team):
    link = invitation(team.olive, "pain", "viewer")
    assert link.split("/")[-2] not in str(in_store(team, "SELECT * FROM team_link"))
    page = Client(link).first
    assert "as viewer" in page.text
    assert page.headers["Referrer-Policy"] == "strict-origin"
    guest = join(link, "guest")
    assert guest.get("/r/pain/team/").status == 200
    assert guest.get("/people/").status == 403
    assert Client(link).first.status == 404


def test_an_invitation_expires_or_is_withdrawn(team):
    link = invitation(team.otto, "other")
    in_store(team, "UPDATE team_link SET expires = '2020-01-01 00:00:00' WHERE review = 'other'")
    assert Client(link).first.status == 404

    link = invitation(team.otto, "other")
    withdraw = re.search(r'"(/r/other/team/withdraw/\d+)"', team.otto.get("/r/other/team/").text)[1]
    team.olive.post(withdraw.replace("other", "pain"))
    assert Client(link).first.status == 200, "another review's owner withdrew it"
    team.otto.post(withdraw)
    assert Client(link).first.status == 404


@pytest.mark.parametrize(
    ("username", "password", "complaint"),
    [
        ("ANA", PASSWORD, "already has that username"),
        ("<b>", PASSWORD, "Use letters, digits"),
        ("=sum", PASSWORD, "Use letters, digits"),
        ("newcomer", "short", "too short"),
        ("newcomer", "qwertyuiop", "too common"),
    ],
)
def test_a_refused_form_does_not_use_the_invitation_up(team, username, password, complaint):
    link = invitation(team.olive, "pain")
    answers = {"username": username, "password1": password, "password2": password}
    assert complaint in Client(link).post(link, answers).text
    assert Client(link).first.status == 200


def test_a_member_who_opens_an_invitation_keeps_their_role_and_the_link(team):
    link = invitation(team.olive, "pain", "viewer")
    assert "joined already" in team.olive.post(link).text
    assert team.olive.post("/r/pain/team/invite", {"role": "viewer"}).status == 200
    assert Client(link).first.status == 200


def test_changes_of_role_take_effect_at_once(team, solo_file):
    name = upload(team.olive, solo_file, "roles.topsift")
    page = f"/r/{name}/team/"
    add_member(team.olive, name, team.ana, "owner")
    anas_link = invitation(team.ana, name, "owner")
    olive, ana = (row_action(team.olive.get(page), person) for person in ("olive", "ana"))
    assert team.otto.post(ana.replace(name, "other"), {"remove": ""}).status == 404

    team.olive.post(ana, {"role": "viewer"})
    assert team.ana.post(f"{page}invite", {"role": "owner"}).status == 403
    assert Client(anas_link).first.status == 404
    assert "needs an owner" in team.olive.post(olive, {"remove": ""}).text
    team.olive.post(ana, {"remove": ""})
    assert team.ana.get(page).status == 404
    assert f"/r/{name}/" not in team.ana.get("/").text


def test_failed_logins_lock_until_a_reset_link_is_used(team):
    elsewhere = join(shown_link(team.root.post("/people/invite")), "dora")
    attempts = [sign_in(team.origin, name, "wrong")[1] for name in ["dora", "Dora"] * 2 + ["DORA"]]
    assert [answer.status for answer in attempts] == [200, 200, 200, 200, 429]
    assert sign_in(team.origin, "dora")[1].status == 429
    assert signed_in(elsewhere)
    assert "wrong" not in str(in_store(team, "SELECT * FROM axes_accessattempt"))

    link = shown_link(administer(team, "dora", "reset"))
    dora, password = Client(link), "a brand new phrase"
    dora.post(link, {"new_password1": password, "new_password2": password})
    assert signed_in(dora)
    assert not signed_in(elsewhere)
    assert Client(link).first.status == 404
    assert sign_in(team.origin, "Dora", password)[1].status == 302


def test_one_address_cannot_try_every_username(team):
    sign_in(team.origin, "nobody", "wrong")
    in_store(team, "UPDATE axes_accessattempt SET failures_since_start = 50")
    try:
        assert sign_in(team.origin, "ben")[1].status == 429
    finally:
        in_store(team, "DELETE FROM axes_accessattempt")


def test_logins_can_be_revoked(team):
    laptop = join(shown_link(team.root.post("/people/invite")), "rita")
    stolen = moved(laptop, team.origin)
    laptop.post("/account/logout")
    assert signed_in(laptop)
    assert not signed_in(stolen)

    administer(team, "rita", "sign-out")
    assert not signed_in(laptop)

    laptop, _ = sign_in(team.origin, "rita")
    stolen = moved(laptop, team.origin)
    laptop.post("/logout")
    assert not signed_in(stolen)


def test_changing_a_password_needs_the_old_one_and_ends_other_ways_in(team):
    laptop = join(shown_link(team.root.post("/people/invite")), "paula")
    phone, reset = moved(laptop, team.origin), shown_link(administer(team, "paula", "reset"))
    new = dict.fromkeys(["new_password1", "new_password2"], "a brand new phrase")
    assert "incorrectly" in laptop.post("/account/", new | {"old_password": "wrong"}).text
    assert "is changed" in laptop.post("/account/", new | {"old_password": PASSWORD}).text
    assert not signed_in(phone)
    assert Client(reset).first.status == 404


def test_a_disabled_owners_review_can_be_handed_on(team, solo_file):
    gone = join(shown_link(team.root.post("/people/invite")), "gone")
    name = upload(gone, solo_file, "orphan.topsift")
    link = invitation(gone, name)
    appointment = {"review": name, "username": "ben"}
    assert team.root.post("/people/appoint-owner", appointment).status == 422

    administer(team, "gone", "change", change="disable")
    assert not signed_in(gone)
    assert sign_in(team.origin, "gone")[1].status == 200
    assert Client(link).first.status == 404
    team.root.post("/people/appoint-owner", appointment)
    assert team.ben.get(f"/r/{name}/team/download").status == 200


def test_the_last_administrator_stays(team):
    assert "needs an administrator" in administer(team, "root", "change", change="disable").text
    assert signed_in(team.root)


def test_a_login_leads_only_to_this_server(team):
    client = Client(f"{team.origin}/login/")
    answers = {"username": "ana", "password": PASSWORD, "next": "https://elsewhere.invalid/"}
    assert client.post("/login/", answers, follow=False).headers["Location"] == "/"


def test_the_command_line_resets_a_password_while_the_server_runs(team):
    printed = topsift("serve", team.folder, "--port", team.server.port, "--reset", "Root")
    assert "Choose a new password" in Client(printed.stdout.strip()).first.text


def test_an_account_store_of_format_1_opens(tmp_path, solo_file):
    with closing(sqlite3.connect(tmp_path / "accounts.sqlite3")) as store:
        store.executescript(Path(__file__).with_name("accounts_v1.sql").read_text("utf-8"))
    (tmp_path / "reviews").mkdir()
    (tmp_path / "reviews" / "pain.topsift").write_bytes(solo_file.read_bytes())
    with serve(tmp_path) as server:
        assert server.link == f"{server.origin}/", "it offered to make another administrator"
        root, _ = sign_in(server.origin, "root")
        assert "disabled" in root.get("/people/").text
        assert "zoë" in root.get("/r/pain/team/").text


def test_the_tables_of_format_1_change_only_with_the_format(founded):
    def tables(store):
        query = "SELECT sql FROM sqlite_schema WHERE tbl_name LIKE 'team%' AND sql NOT NULL"
        return store.execute("PRAGMA user_version").fetchone(), set(store.execute(query))

    with closing(sqlite3.connect(":memory:")) as frozen:
        frozen.executescript(Path(__file__).with_name("accounts_v1.sql").read_text("utf-8"))
        with closing(sqlite3.connect(founded[0] / "accounts.sqlite3")) as new:
            assert tables(new) == tables(frozen) or tables(new)[0] > (1,)


def test_a_failed_login_does_not_record_the_invitation_that_it_leads_to(team):
    link = invitation(team.olive, "pain")
    form = {"username": "mistyped", "password": "wrong", "next": link}
    assert "do not match" in Client(link).post(f"/login/?next={link}", form).text
    assert link.split("/")[-2] not in "".join(contents(team.folder / "accounts.sqlite3"))


def test_an_account_store_from_a_newer_version_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "accounts.sqlite3")) as store:
        store.execute("PRAGMA user_version = 99")
    before = (tmp_path / "accounts.sqlite3").read_bytes()
    for command in (("serve", tmp_path, "--port", 0), ("backup", tmp_path, tmp_path / "out")):
        refusal = topsift(*command)
        assert refusal.returncode == 1
        assert "accounts.sqlite3: was written by a newer Topsift" in refusal.stderr
    assert (tmp_path / "accounts.sqlite3").read_bytes() == before
