import shutil
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.web import Server, launch_browser
from topsift.review.demo import create_demo

PATIENCE = 120_000  # milliseconds; the first ranking on a busy machine includes compiling


@pytest.fixture
def start_server():
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(Server(*args, **options))


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, launch_browser(playwright) as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens pages, each with cookies of its own. A script error or CSP breach fails the test."""
    faults = []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with ExitStack() as contexts:

        def open_page(**options):
            options.setdefault("viewport", {"width": 1366, "height": 768})
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on("console", note)
            return context.new_page()

        yield open_page
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    return create_demo(tmp_path_factory.mktemp("demo") / "demo.topsift")


@pytest.fixture(scope="session")
def solo(tmp_path_factory):
    """One person's server on a folder, shared by tests that each use a review of their own."""
    folder = tmp_path_factory.mktemp("mes revues à faire")
    with Server("screen", "--no-browser", cwd=folder) as server:
        server.folder = folder
        yield server
        assert "Traceback" not in server.errors


@pytest.fixture
def demo(solo, demo_file):
    """A fresh copy of the demo review on that server: its file, its address and its link."""
    path = solo.folder / f"{uuid4().hex}.topsift"
    shutil.copy(demo_file, path)
    url = f"{solo.origin}/r/{path.stem}/"
    return SimpleNamespace(path=path, url=url, link=f"{url}?{urlsplit(solo.link).query}")
