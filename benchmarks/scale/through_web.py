"""Each feature through the pages' HTTP requests, to a real `topsift screen`."""

import re
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.scale.bench import SEARCHES, TIMED_DECISIONS, verdict
from tests.support.web import SCRIPT, Client, Server


class Pages:
    def __init__(self, link, review):
        self.client = Client(link)
        self.home = f"/r/{Path(review).stem}/"

    def get(self, page=""):
        return self.settled(self.client.get(self.home + page))

    def settled(self, answer):
        """Wait out a progress bar as its page does."""
        assert answer.status == 200, answer.status
        while "text/html" in answer.headers["Content-Type"] and (job := _job(answer)):
            while not (poll := self.client.get(job, SCRIPT)).headers["HX-Refresh"]:
                assert _job(poll), poll.text
                time.sleep(0.15)
            answer = self.client.get(answer.url)
        return answer

    def decide(self, page):
        form = page.hidden("decision") | {"verdict": verdict(page.text)}
        return self.client.post(self.home + "decide", form, headers=SCRIPT)


def _job(answer):
    found = re.search(r'hx-get="([^"]*/jobs/[^"]*)"', answer.text)
    return found and found[1]


@contextmanager
def serving(review, *files):
    with Server("screen", review, *files, "--port", 0, "--no-browser") as server:
        yield Pages(server.link, review)


def import_(bench, kind):
    path = bench.search(kind)
    with serving(bench.scratch / "new.topsift") as pages:
        files = [("files", path.name, path.read_bytes())]
        with bench.lap():
            page = pages.settled(pages.client.post(pages.home + "searches/upload", files=files))
        assert re.search(rf"\b({bench.size:,}|{bench.size})\b", page.text)


def first_ranking(bench):
    _until_first_record(bench, bench.review(cached=False))


def first_screen(bench):
    """Import, features and first ranking in one process, as `topsift screen REVIEW FILE` does."""
    _until_first_record(bench, bench.scratch / "new.topsift", bench.search())


def reopen(bench):
    _until_first_record(bench, bench.review())


def _until_first_record(bench, review, *files):
    with ExitStack() as stack, bench.lap():
        stack.enter_context(serving(review, *files)).get().hidden("decision")


def decision(bench):
    with serving(bench.review()) as pages:
        page = pages.get()
        for _ in range(TIMED_DECISIONS):
            bench.read()
            with bench.lap():
                page = pages.decide(page)


def advice(bench):
    with serving(bench.review()) as pages:
        page = pages.get()
        for _ in range(5):
            page = pages.decide(page)
            with bench.lap():
                pages.get("progress/")


def search(bench):
    _time_pages(bench, bench.review(), *(f"records/?{urlencode({'q': q})}" for q in SEARCHES))


def topics(bench):
    _time_pages(bench, bench.review(cached=False), "topics/")


def export(bench, kind):
    _time_pages(bench, bench.review(), f"export?format={kind}")


def report(bench):
    _time_pages(bench, bench.review(), "report/report.html")


def _time_pages(bench, review, *addresses):
    with serving(review) as pages:
        pages.get()
        for address in addresses:
            with bench.lap():
                pages.get(address)
