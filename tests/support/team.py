"""A team server with people on it, set up through its own pages."""

import html
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urljoin

from tests.support import web
from tests.support.web import SCRIPT, Server

ROOT = Path(__file__).parents[2]
PASSWORD = "plum kettle orbit"


class Client(web.Client):
    def post(self, *args, headers=None, **options):
        # Over HTTPS, Django wants to be told where a form came from, as browsers tell it.
        origin = {"Origin": urljoin(self.link, "/").rstrip("/")}
        return super().post(*args, headers=origin | (headers or {}), **options)


def serve(folder, *options, **popen_options):
    return Server("serve", folder, "--port", 0, *options, **popen_options)


def join(link, username, password=PASSWORD):
    """Follow a one-time link to a new account. Returns its client, signed in."""
    client = Client(link)
    answers = {"username": username, "password1": password, "password2": password}
    answer = client.post(link, answers, follow=False)
    assert answer.status == 302, answer.text
    return client


def sign_in(origin, username, password=PASSWORD):
    """Returns a new client, and the answer to its attempt."""
    client = Client(f"{origin}/login/")
    answer = client.post("/login/", {"username": username, "password": password}, follow=False)
    return client, answer


def signed_in(client):
    return client.get("/account/", follow=False).status == 200


def moved(client, origin):
    """The same person's browser, with a copy of its cookies, pointed at another port."""
    copy = Client(f"{origin}/login/")
    copy.cookies = CookieJar()
    for cookie in client.cookies:
        copy.cookies.set_cookie(cookie)
    return copy


def shown_link(answer):
    return html.unescape(re.search(r'<input id="link" readonly value="([^"]+)"', answer.text)[1])


def invitation(owner, review, role="reviewer"):
    return shown_link(owner.post(f"/r/{review}/team/invite", {"role": role}))


def add_member(owner, review, client, role="reviewer"):
    assert client.post(invitation(owner, review, role), follow=False).status == 302


def upload(owner, file, name=None):
    """Put a review file on the server. Returns its name there."""
    files = [("review", name or file.name, file.read_bytes())]
    answer = owner.post("/upload-review", files=files, follow=False)
    assert answer.status == 302, answer.text
    return answer.headers["Location"].split("/")[2]


def set_mode(owner, review, mode, stage="abstract", **fields):
    answer = owner.post(f"/r/{review}/team/mode", {"mode": mode, "stage": stage, **fields})
    assert answer.status == 200, answer.text


def row_action(answer, name):
    """The address of the form in the table row that is about `name`."""
    row = re.search(rf'<th scope="row">{re.escape(name)}\b.*?</tr>', answer.text, re.DOTALL)[0]
    return re.search(r'action="([^"]+)"', row)[1]


def first_record(client, review):
    """The screening page's hidden fields, once the ranking is ready."""
    return client.settled(f"/r/{review}/").hidden("decision")


def decide(client, review, form, verdict, **fields):
    """Send a decision as the screening page does."""
    answers = {**form, "verdict": verdict, **fields}
    return client.post(f"/r/{review}/decide", answers, headers=SCRIPT)


def logged(file):
    """(reviewer, record, verdict) of every decision in a review file, hidden or not."""
    with closing(sqlite3.connect(file, timeout=30)) as database:
        return database.execute(
            """SELECT name, record, verdict FROM decisions
            JOIN reviewers ON reviewers.id = reviewer WHERE action = 'decide'"""
        ).fetchall()


def contents(file):
    with closing(sqlite3.connect(file, timeout=30)) as database:
        return list(database.iterdump())


def topsift(*args):
    command = [sys.executable, "-m", "topsift", *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def routes(folder):
    """Every route of a team server, as {name: (pattern, methods)}, from a process of its own."""
    command = [sys.executable, "-m", __name__, folder]
    listing = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert listing.returncode == 0, listing.stderr
    listed = json.loads(listing.stdout)
    assert len(dict(listed)) == len(listed), "two routes share a name"
    return dict(listed)


def address(pattern, **values):
    """Fill in a route's pattern. An id that is not given names nothing."""
    return "/" + re.sub(r"<\w+:(\w+)>", lambda part: str(values.get(part[1], 999_999)), pattern)


if __name__ == "__main__":
    from django.urls import get_resolver

    from topsift.web.team.address import Address
    from topsift.web.team.folder import ServerFolder
    from topsift.web.team.server import set_up

    set_up(ServerFolder(Path(sys.argv[1])), Address.direct("127.0.0.1", 0))
    # A route that was added without a rule has no methods, and an included list has no name.
    patterns = get_resolver().url_patterns
    print(json.dumps([(url.name, (str(url.pattern), url.callback.methods)) for url in patterns]))
