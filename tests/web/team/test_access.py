"""Every route, asked for by every kind of person, against rules written apart from the app's."""

import pytest

from tests.support.team import SCRIPT, Client, address, contents, first_record

# A new route fails these tests until it is named here.
RULES = {
    "anyone": "login link",
    "account": """home create starting answer_start own_job upload_review account logout_elsewhere
        logout""",
    "administrator": """people invite_to_server withdraw_any appoint_owner change_account
        reset_password sign_out""",
    "viewer": """job screen records record why second_look topics setup known progress advice curve
        full_text searches duplicates merged similar report report_preview report_document flow
        export decision_log team model_lag conflicts download""",
    "reviewer": """decide undo change undo_change annotate decide_full_text link_study unlink_study
        merge keep_apart unmerge resolve""",
    "owner": """save_setup hold_back release set_target finish reopen start_audit stop_audit upload
        importing answer_import save_search remove_search invite withdraw member mode blinding
        download_review remove_review restore_review""",
}
RULE_OF = {name: rule for rule, names in RULES.items() for name in names.split()}
# Otto owns another review, and Root administers the server. Neither is on this review's team.
ALLOWED = {
    "anyone": ["nobody", "root", "otto", "vic", "ana", "olive"],
    "account": ["root", "otto", "vic", "ana", "olive"],
    "administrator": ["root"],
    "viewer": ["vic", "ana", "olive"],
    "reviewer": ["ana", "olive"],
    "owner": ["olive"],
}


@pytest.fixture(scope="module")
def requests(every_route):
    return [
        (name, method, address(pattern, review="pain", record=1, search=1))
        for name, (pattern, methods) in every_route.items()
        for method in methods
    ]


def send(team, person, method, path, **options):
    client = Client(f"{team.origin}/login/") if person == "nobody" else getattr(team, person)
    return (client.get if method == "GET" else client.post)(path, follow=False, **options)


def everything_stored(team):
    return [contents(team.folder / file) for file in ("accounts.sqlite3", "reviews/pain.topsift")]


def test_every_route_has_a_rule(every_route):
    assert every_route.keys() == RULE_OF.keys()
    for name, (pattern, methods) in every_route.items():
        assert ("<str:review>" in pattern) == (RULE_OF[name] in ("viewer", "reviewer", "owner"))
        assert set(methods) <= ({"GET"} if RULE_OF[name] == "viewer" else {"GET", "POST"})


def test_everyone_else_is_refused_and_changes_nothing(team, requests):
    before = everything_stored(team)
    for name, method, path in requests:
        for person in set(ALLOWED["anyone"]) - set(ALLOWED[RULE_OF[name]]):
            answer = send(team, person, method, path)
            if person == "nobody" and method == "GET":
                assert answer.headers["Location"].startswith("/login/?next="), name
            elif person in ("root", "otto") and path.startswith("/r/"):
                assert answer.status == 404, (name, person)
            else:
                assert answer.status == 403, (name, person)
    assert everything_stored(team) == before


def test_another_teams_review_looks_like_none_at_all(team):
    assert "/r/pain/" not in team.otto.get("/").text
    real, unreal = (team.otto.get(f"/r/{name}/", SCRIPT) for name in ("pain", "none"))
    assert (real.status, real.body) == (unreal.status, unreal.body)
    for disguise in ("PAIN", "other/../pain", "..%2Freviews%2Fpain", "pain.topsift"):
        assert team.otto.get(f"/r/{disguise}/team/").status == 404


def test_nothing_is_written_without_a_csrf_token_or_from_another_site(team, requests):
    before = everything_stored(team)
    for name, method, path in requests:
        if method == "POST":
            person = ALLOWED[RULE_OF[name]][-1]
            for forgery in ({"csrf": False}, {"headers": {"Origin": "http://elsewhere.invalid"}}):
                answer = send(team, person, "POST", path, **forgery)
                assert (answer.status, "another site" in answer.text) == (403, True), name
            if (name, "GET", path) not in requests:
                assert send(team, person, "GET", path).status == 405, name
    assert everything_stored(team) == before


def test_a_viewer_reads_every_page_and_changes_nothing(team, requests):
    first_record(team.ana, "pain")
    team.ana.settled("/r/pain/topics/")  # The map is worked out once, for whoever opens it first.
    before = everything_stored(team)
    for name, _, path in requests:
        if RULE_OF[name] == "viewer":
            assert team.vic.get(path).status == (422 if name == "download" else 200), name
    assert everything_stored(team) == before


def test_those_who_are_allowed_get_through(start_team, requests):
    # The forms are empty, so this also shows that no view trusts its input.
    with start_team() as team:
        last = {"remove_review": 1, "restore_review": 2, "logout": 3}
        for name, method, path in sorted(requests, key=lambda request: last.get(request[0], 0)):
            # Of the three roles, the least is enough. Those above it are tried on the Team page.
            people = ALLOWED[RULE_OF[name]]
            for person in people if method == "POST" or name == "team" else people[:1]:
                answer = send(team, person, method, path)
                missing = answer.status == 404 and "999999" in path
                assert missing or answer.status in (200, 302, 400, 422), (name, person)
                assert "next=" not in answer.headers.get("Location", ""), (name, person)
