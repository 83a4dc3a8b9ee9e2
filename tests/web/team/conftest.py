import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support.team import invitation, join, moved, routes, serve, set_mode, shown_link, upload
from topsift import Review
from topsift.review.demo import labelled_records

ROLES = {"ana": "reviewer", "ben": "reviewer", "vic": "viewer"}


@pytest.fixture(scope="session")
def solo_file(tmp_path_factory):
    """A small review that nobody has screened."""
    path = tmp_path_factory.mktemp("solo") / "pain.topsift"
    with Review.create(path) as review:
        review.add_records(labelled_records()[0][:120], name="search")
        review.configure(title="Pain", reasons=["Wrong design", "Wrong population"])
    return path


@pytest.fixture(scope="session")
def founded(tmp_path_factory, solo_file):
    """A stopped server's folder and its people. Made once, as hashing passwords is slow.

    Olive owns the review "pain", with Ana, Ben and Vic. Otto owns "other". Root is in neither.
    """
    folder = tmp_path_factory.mktemp("founded") / "server"
    with serve(folder) as server:
        people = {"root": join(server.link, "root")}
        for name in ("olive", "otto"):
            people[name] = join(shown_link(people["root"].post("/people/invite")), name)
        upload(people["otto"], solo_file, "other.topsift")
        upload(people["olive"], solo_file)
        set_mode(people["olive"], "pain", "dual")
        for name, role in ROLES.items():
            people[name] = join(invitation(people["olive"], "pain", role), name)
    return folder, people


@pytest.fixture(scope="session")
def start_team(founded, tmp_path_factory):
    """Serves a copy of that folder, with everyone signed in."""

    @contextmanager
    def start(prepare=None):
        folder = tmp_path_factory.mktemp("team") / "équipe server"
        shutil.copytree(founded[0], folder)
        if prepare:
            prepare(folder)
        with serve(folder) as server:
            people = {name: moved(client, server.origin) for name, client in founded[1].items()}
            yield SimpleNamespace(server=server, origin=server.origin, folder=folder, **people)
            assert "Traceback" not in server.errors

    return start


@pytest.fixture(scope="module")
def team(start_team):
    """One server for a whole file of tests, which must not depend on each other's changes."""
    with start_team() as team:
        yield team


@pytest.fixture(scope="session")
def every_route(founded):
    return routes(founded[0])
