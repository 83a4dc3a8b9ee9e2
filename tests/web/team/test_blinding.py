"""Two copies of a review differ only in what Ben decided. Nobody else can tell them apart."""

import io
import re
import shutil
import time
import zipfile
from itertools import product

import pytest

from tests.support.team import SCRIPT, add_member, address, upload
from topsift import Review
from topsift.review.demo import is_relevant

DECISIONS = ("include", "exclude", "maybe", "unscreened", "conflict")
GROUPS = ("included", "excluded", "maybe", "unscreened", "full-text", "final")
QUERIES = {
    "records": [
        *(f"decision={decision}" for decision in DECISIONS),
        *(f"order={order}" for order in ("rank", "recent", "year", "title")),
        *("q=promising", "q=hopeless", "q=population", "q=pain", "tag=keep", "tag=drop"),
        *("search=1", "topic=1", "page=2"),
    ],
    "export": [
        *(f"format={suffix}" for suffix in ("ris", "xlsx", "bib", "jsonl")),
        *(f"group={group}" for group in GROUPS),
    ],
    "full_text": [f"status={status}" for status in (*DECISIONS, "sought", "not_retrieved")],
    "conflicts": ["stage=full_text"],
}
# What differs between any two requests: tokens, the time, and the numbers of memberships.
NOISE = re.compile(
    r"(?<=/member/)\d+|"
    r'(?<=name="csrfmiddlewaretoken" value=")\w+|(?<=name="key" value=")\w+|\b[a-zA-Z0-9]{64}\b'
    r"|\d{4}-\d\d-\d\d(T[\d:.]+)?|\d+ \w+ \d{4}(, \d\d:\d\d)?"
)


def common_ground(path, mode):
    """Screen some records in the open. Returns the ids that Ben alone will go on to decide."""
    with Review.open(path) as review:
        olive, ana, ben = team = [review.acting_as(name) for name in ("olive", "ana", "ben")]
        olive.team.set_members(["olive", "ana", "ben"])
        olive.team.set_mode("dual", "full_text")
        olive.team.set_mode("dual")
        records = [entry.record for entry in review.browse(size=120).entries]
        relevant = [record.id for record in records if is_relevant(record)][:3]
        others = [record.id for record in records if not is_relevant(record)][:8]
        for record, person in product(relevant + others, (olive, ben)):
            person.decide(record, "include" if record in relevant else "exclude")
        ben.decide(others[0], "include")

        olive.team.set_mode(mode, size=12)
        hidden = []
        for _ in range(8):
            hidden.append(ben.next().id)
            ben.decide(hidden[-1], "maybe")
        if mode == "pilot":  # Having decided a record does not show Ana it, while Olive has not.
            for record in hidden[:4]:
                ana.decide(record, "exclude")
        # The order is a known indirect signal, so everyone has their next record already.
        for person in team:
            person.next()
    return hidden, relevant[0]


def twins(team, solo_file, folder, mode):
    hidden, sought = common_ground(shutil.copy(solo_file, folder / "base"), mode)
    views = [
        ("include", "", "promising", "keep"),
        ("exclude", "Wrong population", "hopeless", "drop"),
    ]
    names = []
    for verdict, reason, note, tag in views:
        name = upload(team.olive, folder / "base", f"{mode}-twin-{'ab'[len(names)]}.topsift")
        for person, role in ((team.ana, "reviewer"), (team.ben, "reviewer"), (team.vic, "viewer")):
            add_member(team.olive, name, person, role)
        with Review.open(team.folder / "reviews" / f"{name}.topsift", "ben") as ben:
            for record in hidden:
                ben.decide(record, verdict, reason, note=note, tags=[tag])
            ben.decide(sought, verdict, reason, stage="full_text")
        names.append(name)
    return names, [hidden[0], hidden[-1], sought]


def read(client, review, path, headers=None):
    while b"/jobs/" in (answer := client.get(f"/r/{review}/{path}", headers)).body:
        time.sleep(0.05)
    body = answer.body
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as workbook:
            body = b"".join(map(workbook.read, workbook.namelist()))
    return answer.status, NOISE.sub("", body.decode(errors="replace")).replace(review, "").split(
        "\n"
    )


def pages(every_route, records):
    """Every address in a review that can be read, also with each of its filters."""
    for name, (pattern, methods) in every_route.items():
        if "GET" in methods and pattern.startswith("r/") and name != "model_lag":
            for path in {address(pattern, review="-", record=record) for record in records}:
                for query in ["", *QUERIES.get(name, [])]:
                    yield f"{path.removeprefix('/r/-/')}?{query}", None
                if name in ("second_look", "topics"):
                    yield path.removeprefix("/r/-/"), SCRIPT


@pytest.mark.parametrize(("mode", "readers"), [("dual", ["olive", "vic"]), ("pilot", ["ana"])])
def test_nothing_shows_what_a_colleague_decided(
    team, solo_file, tmp_path, every_route, mode, readers
):
    (one, other), records = twins(team, solo_file, tmp_path, mode)
    for reader in readers:
        client = getattr(team, reader)
        for page in pages(every_route, records):
            seen = read(client, one, *page)
            assert seen == read(client, other, *page), (reader, page)
            assert seen[0] < 500
        cards = re.findall(
            rf"<li[^>]*>(?:(?!<li).)*?/r/{mode}-twin-.*?</li>", client.get("/").text, re.S
        )
        assert len(cards) == 2
        assert NOISE.sub("", cards[0]).replace(one, other) == NOISE.sub("", cards[1])
    assert read(team.olive, one, "team/download")[0] == 422

    # The comparison can fail: once Olive unblinds herself, she alone sees the difference.
    for name in (one, other):
        log = team.olive.post(f"/r/{name}/team/blinding", {"change": "me"}).text
        assert re.search(r"olive</td><td>Unblind", log)
    for page in (f"records/{records[0]}/", "records/?tag=keep", "decisions.csv", "team/download"):
        assert read(team.olive, one, page) != read(team.olive, other, page), page
        assert read(team.ana, one, page) == read(team.ana, other, page), page
    assert "Blinding was first lifted" in team.vic.get(f"/r/{one}/report/preview").text


def test_a_change_of_mode_that_would_unblind_asks_first(team):
    team.ben.post("/r/pain/records/1/decide", {"verdict": "exclude", "reason": "Ben's reason"})
    single = {"stage": "abstract", "mode": "single"}
    assert "This would unblind" in team.olive.post("/r/pain/team/mode", single).text
    assert "s reason" not in team.olive.get("/r/pain/records/1/").text
    assert (
        "Showed the decisions" in team.olive.post("/r/pain/team/mode", single | {"reveal": ""}).text
    )
    assert "s reason" in team.olive.get("/r/pain/records/1/").text
