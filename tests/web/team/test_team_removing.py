"""An owner removes a review while colleagues are screening it."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.support.team import (
    Client,
    add_member,
    decide,
    first_record,
    invitation,
    logged,
    topsift,
    upload,
)
from topsift.web.shelf import REMOVED


def test_no_acknowledged_decision_is_lost_and_the_team_comes_back(team, solo_file, tmp_path):
    name = upload(team.olive, solo_file, "busy.topsift")
    add_member(team.olive, name, team.ana)
    link, acknowledged, under_way = invitation(team.olive, name), [], Event()

    def screen(form):
        while (answer := decide(team.ana, name, form, "exclude")).status == 200:
            acknowledged.append(("ana", int(form["record"]), "exclude"))
            if 'id="decision"' in answer.text:  # or else retry the last, until it is refused
                form = answer.hidden("decision")
            under_way.set()
        return answer

    with ThreadPoolExecutor() as pool:
        screening = pool.submit(screen, first_record(team.ana, name))
        assert under_way.wait(60)
        assert "The review was removed" in team.olive.post(f"/r/{name}/remove").text
    assert "has been removed" in screening.result().text
    assert set(logged(team.folder / "reviews" / REMOVED / "busy.topsift")) == set(acknowledged)
    assert name not in team.ana.get("/").text
    assert Client(link).first.status == 404
    assert upload(team.otto, solo_file, "busy.topsift") == "busy-2"
    backup = json.loads(topsift("backup", team.folder, tmp_path / "out", "--json").stdout)
    assert f"{REMOVED}/busy" in backup["reviews"]

    assert f"/r/{name}/restore" in team.olive.get("/").text
    team.olive.post(f"/r/{name}/restore")
    assert decide(team.ana, name, first_record(team.ana, name), "include").status == 200
    assert Client(link).first.status == 200


def test_a_new_review_never_inherits_the_team_of_a_deleted_file(team, solo_file):
    name = upload(team.ben, solo_file, "deleted.topsift")
    team.ben.post(f"/r/{name}/remove")
    (team.folder / "reviews" / REMOVED / "deleted.topsift").unlink()
    namesake = upload(team.otto, solo_file, "deleted.topsift")
    assert team.ben.get(f"/r/{namesake}/team/").status == 404
